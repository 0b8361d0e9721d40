package cesm

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/workload"
)

// rim lists the points that an element shares with its neighbours.
var rim = [rimPoints]int{0, 1, 2, 3, 4, 7, 8, 11, 12, 13, 14, 15}

const rimPoints = 4 * (np - 1)

// edges makes fields continuous: it gives every copy of a shared point the mean
// of the copies, weighted by area. A kernel packs each element's rim as it
// finishes it, the MPE sums the buffer, and another kernel unpacks the sums.
type edges struct {
	h        *workload.Host
	elements int
	buffer   *mem.Array[float64] // a slot for each rim point of each element, holding all its levels and fields
	share    *mem.Array[float64] // a slot's part of its point's area
	home     *mem.Array[int32]   // for each slot, the slot in which its point's sum is made
	guests   *mem.Array[int32]   // the slots that are not their own home, point by point

	neighbours *mem.Array[int32] // maxNeighbours for each element, filled up with itself
}

// pack copies the rim of element e's first count fields into the buffer.
func (x *edges) pack(t *gomp.Thread, f fields, e, count int) {
	depth := count * levels
	l := t.Loop(depth)
	from, share := planes(f.ReadN(l, f.start(e, 0), count*volume)), x.share.ReadN(l, e*rimPoints, rimPoints)
	slots := x.buffer.WriteN(l, e*rimPoints*depth, rimPoints*depth)
	for k := range l.Run() {
		packPlane(slots[k:], depth, from.at(k), share)
	}
}

// packPlane writes each rim point's share of f to the head of its slot, which is depth long.
func packPlane(slots []float64, depth int, f *plane, share []float64) {
	for r := range rimPoints {
		slots[r*depth] = share[r] * f[rim[r]]
	}
}

// join makes the first count fields of f continuous, once every element is packed.
func (x *edges) join(f fields, count int) {
	x.h.Serial("edge_sum", func(t *gomp.Thread) {
		for i := range x.guests.Len() {
			x.sendHome(t, int(x.guests.Get(t, i)), count*levels)
		}
	})
	x.h.Target("unpack", func(t *gomp.Thread) {
		t.For(0, x.elements, func(e int) { x.unpack(t, f, e, count) }, gomp.NoWait)
	})
}

func (x *edges) sendHome(t *gomp.Thread, guest, depth int) {
	home := int(x.home.Get(t, guest))
	l := t.Loop(depth)
	part, sum := x.buffer.Read(l, guest*depth), x.buffer.Update(l, home*depth)
	for k := range l.Run() {
		sum[k] += part[k]
	}
}

func (x *edges) unpack(t *gomp.Thread, f fields, e, count int) {
	depth := count * levels
	var homes [rimPoints]int
	for r := range rimPoints {
		homes[r] = int(x.home.Get(t, e*rimPoints+r))
	}
	l := t.Loop(depth)
	to := planes(f.UpdateN(l, f.start(e, 0), count*volume))
	var sums [rimPoints][]float64
	for r := range rimPoints {
		sums[r] = x.buffer.Read(l, homes[r]*depth)
	}
	for k := range l.Run() {
		for r := range rimPoints {
			to.at(k)[rim[r]] = sums[r][k]
		}
	}
}
