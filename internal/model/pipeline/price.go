package pipeline

import (
	"math/bits"

	"github.com/swrun/swrun/sim/chip"
)

// Model prices blocks for one kind of core.
type Model struct {
	Core chip.Core
	Libm chip.Libm
}

// Cost is a block's price in cycles, with every memory access a hit.
type Cost struct {
	First   float64 // from an empty pipeline to the last result of one trip
	PerTrip float64 // when trips follow one another
	Flops   int64   // of one trip

	// A vector loop covers lanes trips at a time, and the rest as scalars.
	lanes                  int
	firstVector, perVector float64
}

// Cycles is the length of a loop of that many trips.
func (c *Cost) Cycles(trips int) float64 {
	switch {
	case trips <= 0:
		return 0
	case c.lanes == 0 || trips < c.lanes:
		return c.First + float64(trips-1)*c.PerTrip
	}
	vectors, rest := trips/c.lanes, trips%c.lanes
	return c.firstVector + float64(vectors-1)*c.perVector + float64(rest)*c.PerTrip
}

// Price returns the cost of a block as it stands.
func (m Model) Price(b Block) Cost {
	first, perTrip := m.execute(m.expand(m.schedule(b.Ops)))
	return Cost{First: first, PerTrip: perTrip, Flops: b.Flops()}
}

// PriceSIMD returns the cost of a scalar loop body once it is vectorised for
// this core. Trips still count elements.
func (m Model) PriceSIMD(b Block) Cost {
	cost, lanes := m.Price(b), m.Core.VectorLanes
	vector := m.Price(vectorise(b, lanes))
	cost.lanes, cost.firstVector, cost.perVector = lanes, vector.First, vector.PerTrip
	if b.reduces() {
		foldings := bits.Len(uint(lanes - 1))
		cost.firstVector += float64(foldings * (m.Core.IntCycles + m.Core.FloatCycles))
	}
	return cost
}

// reduces reports whether a value other than the loop's own counters crosses trips.
func (b Block) reduces() bool {
	for _, op := range b.Ops {
		for _, from := range op.Carried {
			if !b.Ops[from].Uniform {
				return true
			}
		}
	}
	return false
}

// vectorise widens a loop body. What has no vector form is done lane by lane,
// each with a shuffle to move its element.
func vectorise(b Block, lanes int) Block {
	var ops []Op
	moved := make([]int, len(b.Ops))
	for i, op := range b.Ops {
		op.Needs = renumber(op.Needs, moved)
		switch {
		case op.Uniform:
			ops = append(ops, op)
		case op.Scattered || op.Kind == IntDiv || op.Kind >= Call:
			for lane := range lanes {
				ops = append(ops, op)
				needs := []int{len(ops) - 1}
				if lane > 0 {
					needs = append(needs, len(ops)-2)
				}
				ops = append(ops, Op{Kind: Shuffle, Needs: needs})
			}
		default:
			op.Lanes = lanes * max(op.Lanes, 1)
			ops = append(ops, op)
		}
		moved[i] = len(ops) - 1
	}
	for i := range ops {
		ops[i].Carried = renumber(ops[i].Carried, moved)
	}
	return Block{Ops: ops}
}

func renumber(indexes, moved []int) []int {
	out := make([]int, len(indexes))
	for i, old := range indexes {
		out[i] = moved[old]
	}
	return out
}
