package meter

import (
	"math/bits"
	"slices"

	"github.com/swrun/swrun/internal/native/layout"
	"github.com/swrun/swrun/sim/memory"
)

// unevenAccess is an access of a loop that cannot be a stream, with the trips that made it.
type unevenAccess struct {
	*access
	trips uint64
}

// replayLoop charges one record of a loop, and returns the number of words in its rows.
//
// An access that every trip made, at even steps, is a stream, whether or not the
// compiler could tell. The others are made singly, and only for their own trips.
func (t *trace) replayLoop(s *site, words []uint64) int {
	f := t.tariff(s)
	first, trips := int64(words[firstWord]), int(words[tripsWord])
	streams, n := slices.Grow(t.streams, len(f.accesses))[:f.plain], 0
	for i := range streams {
		a, stream := &f.accesses[i], &streams[n]
		host, stride := a.startIn(words, first)
		addr, ok := t.translate(host)
		if stream.Addr, stream.Stride, stream.Size, stream.Site, stream.Write = addr, stride, a.size, a.id, a.write; ok {
			n++
		}
	}
	t.streams = streams[:n]

	rows := words[s.words:]
	for i := f.plain; i < len(f.accesses) && trips > 0; i++ {
		t.sort(&f.accesses[i], words, rows, s.columns)
	}
	t.runStreams(t.priceLoop(s, f, words), trips)
	if len(t.uneven) > 0 {
		t.touchRows(rows, s.columns, trips)
	}
	if words[reachWord] != 0 {
		t.touchLastTrip(f, words, rows[trips*s.columns:])
		trips++
	}
	return trips * s.columns
}

// startIn is where a stream is on a given trip, and its stride.
func (a *access) startIn(words []uint64, trip int64) (host uint64, stride int64) {
	if stride = a.stride; a.strideWord != 0 {
		stride = int64(words[a.strideWord])
	}
	return words[a.word] + a.offset + uint64(trip*stride), stride
}

// sort decides how to make an access that is in an arm, or in the rows.
func (t *trace) sort(a *access, words, rows []uint64, width int) {
	trips := int(words[tripsWord])
	every := ^uint64(0) >> ((tripsPerRecord - trips) & 63)
	made := every
	if a.maskWord != 0 {
		made &= words[a.maskWord]
	}
	switch {
	case made == 0:
	case !a.inRow:
		if host, stride := a.startIn(words, int64(words[firstWord])); made == every {
			t.stream(a.id, host, stride, a.size, a.write)
		} else {
			t.touchRuns(a, host, stride, made)
		}
	case made == every && isEven(rows[a.word:], width, trips):
		t.stream(a.id, rows[a.word]+a.offset, int64(rows[a.word+width]-rows[a.word]), a.size, a.write)
	default:
		t.uneven = append(t.uneven, unevenAccess{a, made})
	}
}

// touchLastTrip makes the accesses of a trip that left the loop early.
func (t *trace) touchLastTrip(f *tariff, words, row []uint64) {
	trip := words[tripsWord]
	for i := range f.accesses {
		a := &f.accesses[i]
		switch {
		case a.stage >= int(words[reachWord]), a.maskWord != 0 && words[a.maskWord]>>trip&1 == 0:
		case a.inRow:
			t.touch(a.id, row[a.word]+a.offset, a.size, a.write)
		default:
			host, _ := a.startIn(words, int64(words[firstWord]+trip))
			t.touch(a.id, host, a.size, a.write)
		}
	}
}

func (t *trace) priceLoop(s *site, f *tariff, words []uint64) price {
	first, trips := int(words[firstWord]), int(words[tripsWord])
	p := price{f.cost.Cycles(first + trips), f.cost.Flops * int64(trips)}
	if first != 0 {
		p.cycles -= f.cost.Cycles(first)
	}
	for i, mask := range words[s.words-len(f.arms) : s.words] {
		taken := bits.OnesCount64(mask)
		p.cycles += f.arms[i].cycles * float64(taken)
		p.flops += f.arms[i].flops * int64(taken)
	}
	if reach := int(words[reachWord]); reach != 0 {
		part := f.partOfTrip(s, reach, t.core.Pipeline)
		p.cycles, p.flops = p.cycles+part.cycles, p.flops+part.flops
	}
	f.trips, f.cycles = f.trips+int64(trips), f.cycles+p.cycles
	return p
}

// isEven reports whether a column of the rows steps evenly. Two addresses are
// no evidence, for they may not even be in the same memory.
func isEven(column []uint64, width, trips int) bool {
	for at := 2 * width; at < trips*width; at += width {
		if column[at]-column[at-width] != column[width]-column[0] {
			return false
		}
	}
	return trips > 2
}

// touchRuns makes the accesses of a stream that only some trips followed.
func (t *trace) touchRuns(a *access, host uint64, stride int64, trips uint64) {
	dense := t.cached && max(stride, -stride) <= a.size
	for trips != 0 {
		from, run := bits.TrailingZeros64(trips), 1
		if dense {
			run = bits.TrailingZeros64(^(trips >> from))
		}
		trips &^= (1<<run - 1) << from
		span := stride * int64(run-1)
		t.touch(a.id, host+uint64(int64(from)*stride+min(span, 0)), a.size+max(span, -span), a.write)
	}
}

// touchRows makes the gathers and scatters, trip by trip.
func (t *trace) touchRows(rows []uint64, width, trips int) {
	uneven := t.uneven
	t.uneven = t.uneven[:0]
	if len(uneven) == 1 && t.gather(uneven[0], rows, width) {
		return
	}
	for trip := range trips {
		row := rows[trip*width:]
		for _, a := range uneven {
			if addr, ok := t.translate(row[a.word] + a.offset); ok && a.trips>>trip&1 != 0 {
				t.core.Access(a.id, addr, a.size, a.write)
			}
		}
	}
}

// gather is the quick way with loads that are all from main memory.
func (t *trace) gather(a unevenAccess, rows []uint64, width int) bool {
	column, offset, n := rows[a.word:], a.offset-layout.MainBase, 0
	for left := a.trips; left != 0; left &= left - 1 {
		addr := column[bits.TrailingZeros64(left)*width] + offset
		if a.write || addr >= layout.MainBytes {
			return false
		}
		t.gathered[n%tripsPerRecord] = memory.Addr(addr)
		n++
	}
	t.core.Gather(a.id, t.gathered[:n], a.size)
	return true
}
