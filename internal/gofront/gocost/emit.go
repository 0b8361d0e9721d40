package gocost

import (
	"slices"

	"github.com/swrun/swrun/internal/model/pipeline"
)

// blocks returns the code of each region.
func (l *lowering) blocks() map[*region]pipeline.Block {
	members := map[*region][]*instruction{}
	for _, in := range l.instructions {
		if !in.free {
			members[in.block] = append(members[in.block], in)
		}
	}
	blocks := map[*region]pipeline.Block{}
	for _, r := range l.regions {
		if r.paid() {
			blocks[r] = emit(r, members[r])
		}
	}
	return blocks
}

func emit(r *region, members []*instruction) pipeline.Block {
	e := emitter{region: r, numbers: map[*instruction]int{}, outside: map[*instruction]bool{}}
	for i, in := range members {
		e.numbers[in] = i
	}
	var ops []pipeline.Op
	for _, in := range members {
		op := pipeline.Op{Kind: in.kind, Scattered: in.scattered}
		e.seen = e.seen[:0]
		e.operands(&op, in, false)
		slices.Sort(op.Needs)
		slices.Sort(op.Carried)
		op.Needs, op.Carried = slices.Compact(op.Needs), slices.Compact(op.Carried)
		ops = append(ops, op)
	}
	if r.counted {
		counter := len(ops)
		ops = append(ops,
			pipeline.Op{Kind: pipeline.Int, Uniform: true, Carried: []int{counter}},
			pipeline.Op{Kind: pipeline.Branch, Uniform: true, Needs: []int{counter}})
	}
	if !r.repeats() {
		return pipeline.Block{Ops: ops}
	}
	return pipeline.Block{Ops: ops, Held: len(e.outside)}
}

// emitter finds the dependences among the instructions of one block.
type emitter struct {
	region  *region
	numbers map[*instruction]int
	seen    []*instruction        // the free ones, which may form a cycle
	outside map[*instruction]bool // what it takes from other regions
}

// operands records what in needs, from this trip or from an earlier one.
func (e *emitter) operands(op *pipeline.Op, in *instruction, earlier bool) {
	for _, arg := range in.args {
		e.depend(op, arg, earlier)
	}
	if in.previous != nil && e.region.repeats() {
		e.depend(op, in.previous, true)
	}
}

func (e *emitter) depend(op *pipeline.Op, on *instruction, earlier bool) {
	switch {
	case on.block != e.region:
		e.outside[on] = true
	case slices.Contains(e.seen, on):
	case on.free:
		e.seen = append(e.seen, on)
		e.operands(op, on, earlier)
	case earlier:
		op.Carried = append(op.Carried, e.numbers[on])
	default:
		op.Needs = append(op.Needs, e.numbers[on])
	}
}
