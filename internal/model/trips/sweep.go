package trips

import (
	"math/bits"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
)

// Access is one load or store of a loop's body, over a series of trips.
type Access struct {
	memory.Stream
	// Uneven, if it is not nil, has what each trip adds to Addr, in place of a stride.
	Uneven []memory.Addr
	// Skipped has a bit for each of the first 64 trips that did not make it.
	Skipped uint64
}

// At returns the bytes that a trip of the series touched, if it made the access.
func (a *Access) At(trip int) (f memory.Footprint, made bool) {
	offset := memory.Addr(int64(trip) * a.Stride)
	if a.Uneven != nil {
		offset = a.Uneven[trip]
	}
	return memory.Range(a.Addr+offset, a.Size), a.Skipped>>trip&1 == 0
}

type bounds struct{ from, to memory.Addr }

func (a *Access) bounds(n int) bounds {
	if a.Uneven == nil {
		reach := memory.Addr(a.Stride * int64(n-1))
		return bounds{a.Addr + min(reach, 0), a.Addr + max(reach, 0) + memory.Addr(a.Size)}
	}
	b := bounds{memory.Limit, 0}
	for trip, offset := range a.Uneven[:n] {
		if a.Skipped>>trip&1 == 0 {
			b = bounds{min(b.from, a.Addr+offset), max(b.to, a.Addr+offset+memory.Addr(a.Size))}
		}
	}
	return b
}

// sweep is the room in which a series is sorted out.
type sweep struct {
	bounds  []bounds
	tangled []bool
}

// Apart reports whether the strides alone show that no two of n trips share a byte that one of them writes.
func (l *Loop) Apart(n int, accesses []Access) bool {
	s := &l.sweep
	s.bounds, s.tangled = s.bounds[:0], slices.Grow(s.tangled[:0], len(accesses))[:len(accesses)]
	clear(s.tangled)
	for i := range accesses {
		s.bounds = append(s.bounds, accesses[i].bounds(n))
	}
	apart := true
	for i := range accesses {
		if !accesses[i].Write {
			continue
		}
		for j, other := range s.bounds {
			if own := s.bounds[i]; own.from < other.to && other.from < own.to {
				s.tangled[i], s.tangled[j] = true, true
				apart = apart && inStep(&accesses[i], &accesses[j])
			}
		}
	}
	return apart || n == 1
}

// inStep reports whether two accesses move together, within one stride.
func inStep(a, b *Access) bool {
	width := max(a.Addr+memory.Addr(a.Size), b.Addr+memory.Addr(b.Size)) - min(a.Addr, b.Addr)
	return a.Uneven == nil && b.Uneven == nil && a.Stride == b.Stride && int64(width) <= max(a.Stride, -a.Stride)
}

// Sweep records n trips from first on, which have no other accesses than these, in the order of the body.
// It takes no time for each trip where the strides keep them apart.
func (l *Loop) Sweep(first int64, n int, accesses []Access) {
	apart := l.Apart(n, accesses)
	for i := range accesses {
		if apart || !l.sweep.tangled[i] {
			l.Whole(first, n, &accesses[i])
		}
	}
	for trip := 0; trip < n && !apart; trip++ {
		for i := range accesses {
			if f, made := accesses[i].At(trip); made && l.sweep.tangled[i] {
				l.Touch(first+int64(trip), accesses[i].Site, f, accesses[i].Write)
			}
		}
	}
}

// Whole records an access of an inner loop, whose n trips all lie within one trip of this loop.
func (l *Loop) Whole(trip int64, n int, a *Access) {
	for from := 0; from < n; {
		run := 1
		if rest := a.Skipped >> from; rest&1 != 0 {
			run = bits.TrailingZeros64(^rest)
		} else if a.Uneven == nil && rest == 0 {
			run = n - from
		} else if a.Uneven == nil {
			run = min(n-from, bits.TrailingZeros64(rest))
		}
		if f, made := a.At(from); made {
			part := memory.Stream{Addr: f.Addr, Stride: a.Stride, Size: a.Size}
			l.Touch(trip, a.Site, part.Footprint(run), a.Write)
		}
		from += run
	}
}
