package alike

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"time"
)

const (
	chunkBytes = 1 << 20
	// reach is how many bytes on each side of a difference tell what kind of number it lies in.
	reach = 64
)

// File words how the baseline's file differs from the main run's, or is "". They may be text or binary.
func File(baseline, main *io.SectionReader) string {
	if isText(baseline) && isText(main) {
		return Text(baseline, main)
	}
	if baseline.Size() != main.Size() {
		return fmt.Sprintf("it has %d bytes there and %d here", baseline.Size(), main.Size())
	}
	var c comparison
	for start := int64(0); start < main.Size(); start += chunkBytes {
		from := max(0, start-2*reach)
		c.was, c.is = read(baseline, from, chunkBytes+4*reach), read(main, from, chunkBytes+4*reach)
		if len(c.was) != len(c.is) {
			return "it cannot be read to its end"
		}
		at := c.firstDifference(int(start-from), min(len(c.is), int(start-from)+chunkBytes))
		if at >= 0 {
			return fmt.Sprintf("they part at byte %d", from+int64(at))
		}
	}
	return ""
}

func read(file *io.SectionReader, from, most int64) []byte {
	buffer := make([]byte, min(most, file.Size()-from))
	n, _ := file.ReadAt(buffer, from) // a failure shows in the length
	return buffer[:n]
}

func isText(file *io.SectionReader) bool {
	isControl := func(r rune) bool { return r < ' ' && (r < '\t' || r > '\r') && r != '\x1b' }
	return !bytes.ContainsFunc(read(file, 0, 8<<10), isControl)
}

// comparison is the same stretch of two binary files, whose format is not known.
type comparison struct {
	was, is []byte
	view    view // the one that explained the latest difference
}

// view reads bytes as floating-point numbers that begin at some offset from a multiple of their size.
type view struct {
	size, offset int
	order        binary.ByteOrder
}

// firstDifference returns the first place that neither rounding nor a time stamp explains, or -1.
func (c *comparison) firstDifference(from, to int) int {
	if bytes.Equal(c.was, c.is) {
		return -1
	}
	for at := from; at < to; at++ {
		if c.was[at] == c.is[at] {
			continue
		}
		if c.view.size > 0 && (c.isRounding(at) || c.isNoise(at)) || c.findView(at) {
			at = c.view.start(at) + c.view.size - 1
		} else if !c.isStamp(at) {
			return at
		}
	}
	return -1
}

func (v view) start(at int) int { return at - (at-v.offset)&(v.size-1) }

// number is NaN where the bytes end.
func (v view) number(data []byte, start int) float64 {
	switch {
	case start < 0 || start+v.size > len(data):
		return math.NaN()
	case v.size == 4:
		return float64(math.Float32frombits(v.order.Uint32(data[start:])))
	}
	return math.Float64frombits(v.order.Uint64(data[start:]))
}

// isNormal is false of what whole numbers read as.
func (v view) isNormal(size float64) bool {
	return size >= 0x1p-126 || v.size == 8 && size >= 0x1p-1022
}

// isLikely is false for most of what text, whole numbers and the wrong bytes of a number read as.
func isLikely(x float64) bool { return math.Abs(x) > 1e-20 && math.Abs(x) < 1e20 }

// findView looks for a view that suits the bytes at a place, and in which they differ only by rounding.
// The bytes that follow decide, unless the numbers end there.
func (c *comparison) findView(at int) bool {
	directions := []int{1, -1}
	if left := len(c.is) - at; left < reach && left < at {
		directions = directions[1:]
	}
	for _, direction := range directions {
		views, score := c.likeliestViews(at, direction)
		for _, c.view = range views {
			if c.isRounding(at) {
				return true
			}
		}
		if score >= reach {
			break
		}
	}
	c.view = view{}
	return false
}

// likeliestViews returns the views of one size that suit the bytes on one side of a place best.
func (c *comparison) likeliestViews(at, direction int) (best []view, most int) {
	most = math.MinInt
	for _, size := range []int{4, 8} {
		for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
			for offset := range size {
				v := view{size, offset, order}
				score := c.score(v, at, direction)
				switch {
				case score > most:
					best, most = []view{v}, score
				case score == most && (size == best[0].size || score < reach):
					best = append(best, v) // pairs of singles read as likely doubles, so singles win a clear tie
				}
			}
		}
	}
	return best, most
}

// score counts the bytes of likely numbers, less those of other numbers than zero. It is reach if all are likely,
// and one more if most are round, as they are not in a view that has the bytes in the wrong order.
func (c *comparison) score(v view, at, direction int) (score int) {
	round := 0
	for i := range reach / v.size {
		start := v.start(at) + direction*i*v.size
		was, is := v.number(c.was, start), v.number(c.is, start)
		switch {
		case start < 0 || start+v.size > len(c.is):
		case isLikely(was) && isLikely(is):
			score += v.size
		case was != 0 || is != 0:
			score -= v.size
		}
		fraction, _ := math.Frexp(was)
		if was != 0 && math.Mod(math.Ldexp(fraction, 4*v.size), 1) == 0 {
			round += v.size
		}
	}
	if round > reach/2 {
		score++
	}
	return score
}

// isRounding reports whether the numbers at a place differ little, beside the largest around them.
func (c *comparison) isRounding(at int) bool {
	v, start := c.view, c.view.start(at)
	was, is := v.number(c.was, start), v.number(c.is, start)
	tolerance := doubleRounding
	if v.size == 4 {
		tolerance = singleRounding
	}
	difference, size := math.Abs(was-is), max(math.Abs(was), math.Abs(is))
	if difference != 0 && !v.isNormal(size) {
		return false
	}
	if difference <= tolerance*size || isLikely(size) && (size < noise || difference <= cancelled) {
		return true
	}
	for near := start - reach/2; near <= start+reach/2; near += v.size {
		x := v.number(c.is, near)
		if isLikely(x) && isLikely(size) && difference <= tolerance*tolerance*math.Abs(x) {
			return true
		}
	}
	return false
}

// isNoise is for a view that earlier numbers have shown. A field at rest holds products of rounding errors,
// which are too small to be likely.
func (c *comparison) isNoise(at int) bool {
	v, start := c.view, c.view.start(at)
	size := max(math.Abs(v.number(c.was, start)), math.Abs(v.number(c.is, start)))
	return size >= 0x1p-126 && size < noise
}

// isStamp reports whether a place lies in a date or a time of day, as text or as seconds since 1970.
func (c *comparison) isStamp(at int) bool {
	from := max(0, at-reach/2)
	for _, found := range stamp.FindAllIndex(c.is[from:min(len(c.is), at+reach/2)], -1) {
		if from+found[0] <= at && at < from+found[1] {
			return true
		}
	}
	for start := max(0, at-3); start <= min(at, len(c.is)-4); start++ {
		for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
			if isNow(float64(order.Uint32(c.was[start:]))) && isNow(float64(order.Uint32(c.is[start:]))) {
				return true
			}
		}
	}
	return false
}

// isNow reports whether a number is within a day of the present, in seconds since 1970.
func isNow(seconds float64) bool {
	return math.Abs(seconds-float64(time.Now().Unix())) < (24 * time.Hour).Seconds()
}
