package cache

import (
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
)

// A Walker is the core on whose behalf a loop is walked.
type Walker interface {
	Below
	// Trips says that the loop has made that many more trips.
	Trips(n int)
}

// cursor is a stream's progress. A descending stream is walked in complemented
// addresses, where it ascends.
type cursor struct {
	at      int64 // first byte of the coming trip
	stride  int64
	size    int64
	flip    int64 // 0, or all ones for a descending stream
	entered int64 // the latest line that it has reached
	write   bool
	stream  int
	touches memory.Footprint
}

// Walk runs the streams of a loop through the cache together.
//
// While the streams' lines fit their sets, only the first touch of each line
// matters, so the walk goes a line's worth of trips at a time. Once a stream
// loses a line that it is still using, the rest of the loop goes trip by trip,
// which is how five aliased arrays come to thrash four ways.
func (c *Cache) Walk(streams []memory.Stream, trips int, w Walker) {
	step := c.begin(streams, trips)
	for trips > 0 {
		n := min(step, trips)
		fits := c.enterLines(n, w)
		w.Trips(n)
		trips -= n
		if !fits {
			break
		}
	}
	for ; trips > 0; trips-- {
		c.touchLines(w)
		w.Trips(1)
	}
}

// Walking tells a Walker which of the streams has just missed.
func (c *Cache) Walking() int { return c.walking }

// begin sets up the cursors, and returns the trips in which the fastest moves a line.
func (c *Cache) begin(streams []memory.Stream, trips int) int {
	c.cursors = slices.Grow(c.cursors[:0], len(streams))[:len(streams)]
	c.pass++ // so that no line counts as just entered because of an earlier loop
	n, fastest := 0, int64(0)
	for i := range streams {
		s := &streams[i]
		if s.Addr.InLDM() {
			continue
		}
		cur := &c.cursors[n]
		n++
		cur.stream = i
		cur.at, cur.stride, cur.size, cur.flip, cur.write = int64(s.Addr), s.Stride, s.Size, 0, s.Write
		if s.Stride < 0 {
			cur.at, cur.stride, cur.flip = ^(cur.at + s.Size - 1), -s.Stride, -1
		}
		if s.Write {
			cur.touches = s.Footprint(trips)
		}
		cur.entered = cur.at>>(c.shift&63) - 1
		fastest = max(fastest, cur.stride)
	}
	c.cursors = c.cursors[:n]
	if fastest == 0 {
		return trips
	}
	return int(max(1, uint32(c.LineBytes())/uint32(min(fastest, c.LineBytes()))))
}

// enterLines touches the lines that the streams reach in the next n trips. It
// reports whether every stream kept the line that it is in.
func (c *Cache) enterLines(n int, w Walker) (fits bool) {
	c.pass++
	fits = true
	shift := c.shift & 63
	for i := range c.cursors {
		cur := &c.cursors[i]
		line := max(cur.entered+1, cur.at>>shift)
		cur.at += int64(n) * cur.stride
		for last := (cur.at - cur.stride + cur.size - 1) >> shift; line <= last; line++ {
			cur.entered = line
			number := uint32(line ^ cur.flip)
			var dirty uint64
			if f := &cur.touches; cur.write && f.Count == 1 {
				dirty = c.words(number, f.Addr, f.Addr+memory.Addr(f.Size)-1)
			} else if cur.write {
				dirty = f.Words(c.addr(number), c.addr(number+1))
			}
			victim, hit := c.use(number, dirty)
			if hit {
				continue
			}
			c.walking = cur.stream
			w.Miss(c.addr(number), c.addr(victim.number), victim.Dirty)
			if fits && victim.number != 0 && (c.pass-victim.pass <= 1 || n == 1) {
				fits = !c.inUse(victim.number)
			}
		}
	}
	return fits
}

// inUse reports whether a stream that comes back to its lines is in this one.
func (c *Cache) inUse(number uint32) bool {
	for i := range c.cursors {
		cur := &c.cursors[i]
		if uint32(cur.entered^cur.flip) == number && cur.stride > 0 && cur.stride < c.LineBytes() {
			return true
		}
	}
	return false
}

// touchLines makes one trip, in which every moving stream touches its line again.
func (c *Cache) touchLines(w Walker) {
	for i := range c.cursors {
		cur := &c.cursors[i]
		if cur.stride == 0 {
			continue
		}
		// Bytes that earlier trips covered are in registers by now.
		end := cur.at + cur.size
		start := end - min(cur.size, cur.stride)
		if cur.flip != 0 {
			start, end = ^(end - 1), ^start+1
		}
		cur.at += cur.stride
		if cur.write || !c.Fresh(memory.Addr(start), end-start) {
			c.walking = cur.stream
			c.Access(memory.Addr(start), end-start, cur.write, w)
		}
	}
}
