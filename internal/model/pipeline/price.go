package pipeline

import (
	"math"
	"math/bits"

	"github.com/swrun/swrun/sim/chip"
)

// Model prices blocks for one kind of core.
type Model struct {
	Core     chip.Core
	Libm     chip.Libm
	Compiler chip.Compiler

	// These are zero on the MPE.
	vector      chip.Vector
	tableCycles int     // that a libm call waits for main memory
	codeBytes   int     // that the instruction cache holds
	fetchCycles float64 // for each byte of code that it lacks
}

// OfMPE returns the model of a chip's MPE.
func OfMPE(c chip.Chip) Model { return Model{Core: c.MPE, Libm: c.Libm, Compiler: c.Compiler} }

// OfCPE returns the model of a chip's CPE, with or without a data cache.
func OfCPE(c chip.Chip, cached bool) Model {
	tableNS := c.Memory.UncachedNS
	if cached {
		tableNS = c.Libm.TableMissShare * c.Cache.MissNS
	}
	return Model{
		Core: c.CPE, Libm: c.Libm, Compiler: c.Compiler, vector: c.Vector,
		tableCycles: int(math.Round(c.Libm.TableLoads * tableNS * c.CPE.ClockGHz)),
		codeBytes:   c.Code.KB << 10, fetchCycles: c.Code.MissNS * c.CPE.ClockGHz / codeLineBytes,
	}
}

// Cost is a block's price in cycles, with every memory access a hit.
type Cost struct {
	First   float64 // from an empty pipeline to the last result of one trip
	PerTrip float64 // when trips follow one another
	Flops   int64   // of one trip
	Reach   float64 // how long the core takes over as many of its instructions as its window holds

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

// Price returns the cost of a block, as the chip's compiler would build it.
func (m Model) Price(b Block) Cost {
	exits, choices := b.branches()
	first, perTrip := m.run(b)
	if copies := m.unrolling(b); copies > 1 {
		_, unrolled := m.run(unroll(b, copies))
		perTrip = min(perTrip, unrolled/float64(copies))
	}
	branching := m.choiceCycles(b.Watched) * float64(choices)
	if exits > 0 { // the trip that leaves a loop is guessed wrong
		first += float64(m.Core.MispredictCycles)
	}
	reach := (perTrip + branching) * float64(m.Core.Window) / float64(max(len(b.Ops), 1))
	return Cost{First: first + branching, PerTrip: perTrip + branching, Flops: b.Flops(), Reach: reach}
}

// run returns the cycles of a block's first trip, and of each later one.
func (m Model) run(b Block) (first, perTrip float64) {
	exits, _ := b.branches()
	ops := m.withSpills(b)
	if b.Effort != Unoptimised {
		ops = m.schedule(ops)
	}
	first, perTrip = m.execute(m.expand(ops), exits > 0)
	if b.Effort == Unoptimised && !b.isAllWritten() {
		least := float64(len(ops)) * m.Core.UnoptimisedCycles
		first, perTrip = max(first, least), max(perTrip, least)
	}
	if bytes := len(ops) * InstructionBytes; exits > 0 && bytes > m.codeBytes {
		perTrip += m.FetchCycles(bytes) // a trip pushes its own start out of the instruction cache
	}
	return first, perTrip
}

// PriceSIMD returns the cost of a scalar loop body once it is vectorised for
// this core. Trips still count elements.
func (m Model) PriceSIMD(b Block) Cost {
	cost, lanes := m.Price(b), m.Core.VectorLanes
	vector := m.Price(vectorise(b, lanes))
	cost.lanes, cost.firstVector, cost.perVector = lanes, vector.First, vector.PerTrip
	cost.Reach = vector.Reach
	if b.reduces() {
		foldings := bits.Len(uint(lanes - 1))
		cost.firstVector += float64(foldings * (m.timing(Op{Kind: Shuffle}).latency + m.Core.FloatCycles))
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
		case op.Scattered || op.isScalarOnly():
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
	b.Ops = ops
	return b
}

func renumber(indexes, moved []int) []int {
	out := make([]int, len(indexes))
	for i, old := range indexes {
		out[i] = moved[old]
	}
	return out
}
