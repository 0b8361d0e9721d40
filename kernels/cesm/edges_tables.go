package cesm

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/workload"
)

const maxNeighbours = 8

func newEdges(h *workload.Host, s *sphere) *edges {
	slots, shared := s.elements*rimPoints, sharedPoints(s)
	x := &edges{
		h:          h,
		elements:   s.elements,
		buffer:     mem.New[float64](h, "edge buffer", slots*levels*max(stateFields, tracerFields)),
		share:      mem.New[float64](h, "edge shares", slots),
		home:       mem.New[int32](h, "edge homes", slots),
		guests:     mem.New[int32](h, "edge guests", slots-len(shared)),
		neighbours: mem.New[int32](h, "neighbours", s.elements*maxNeighbours),
	}
	area := func(slot int32) float64 { return s.hostMetric(int(slot / rimPoints)).area[rim[slot%rimPoints]] }
	guests := x.guests.Host()
	for _, copies := range shared {
		total := 0.0
		for _, slot := range copies {
			total += area(slot)
		}
		for _, slot := range copies {
			x.share.Host()[slot], x.home.Host()[slot] = area(slot)/total, copies[0]
		}
		guests = guests[copy(guests, copies[1:]):]
	}
	x.listNeighbours(shared)
	return x
}

// sharedPoints groups the slots by the point that they are copies of.
func sharedPoints(s *sphere) (shared [][]int32) {
	seen := map[r3.Vec]int{}
	for slot := range int32(s.elements * rimPoints) {
		place := s.places[int(slot/rimPoints)*points+rim[slot%rimPoints]]
		if _, ok := seen[place]; !ok {
			seen[place] = len(shared)
			shared = append(shared, nil)
		}
		shared[seen[place]] = append(shared[seen[place]], slot)
	}
	return shared
}

func (x *edges) listNeighbours(shared [][]int32) {
	all := x.neighbours.Host()
	for i := range all {
		all[i] = int32(i / maxNeighbours)
	}
	for _, copies := range shared {
		for _, slot := range copies {
			e := slot / rimPoints
			list := all[e*maxNeighbours:][:maxNeighbours]
			for _, other := range copies {
				if near := other / rimPoints; near != e && !slices.Contains(list, near) {
					list[slices.Index(list, e)] = near
				}
			}
		}
	}
}
