package gocost

import (
	"slices"

	"github.com/swrun/swrun/internal/model/pipeline"
)

// checkVectors refuses the SIMD loops whose trips cannot run side by side.
func (l *lowering) checkVectors() {
	for _, in := range l.instructions {
		if loop := in.region.loop(); loop.shape == simdLoop && (in.hazard || in.carries && !l.reduces(in, loop)) {
			l.refuse(loop.pos, recurrence)
		}
	}
}

// reduces reports whether a carried value only gathers a sum, product, minimum or
// maximum: one kind of operation leads from it to the next trip's, and nowhere else.
func (l *lowering) reduces(total *instruction, loop *region) bool {
	partial := map[*instruction]bool{total: true}
	isPartial := func(in *instruction) bool { return partial[in] }
	gathering := ""
	for _, in := range l.instructions {
		first := slices.IndexFunc(in.args, isPartial)
		if first < 0 || !loop.contains(in.block) {
			continue
		}
		partial[in] = true
		if in.free && !in.carries || in.name == "select" && first > 0 {
			continue // it passes the total on
		}
		kind := reduction(in, first)
		if kind == "" || gathering != "" && kind != gathering || slices.ContainsFunc(in.args[first+1:], isPartial) {
			return false
		}
		gathering = kind
	}
	return partial[total.previous] || total.previous == nil
}

// reduction names the kind of reduction to which in may belong, given which of
// its operands is the running total.
func reduction(in *instruction, operand int) string {
	switch {
	case in.kind == pipeline.FMA && operand == len(in.args)-1:
		return "+"
	case in.name == "-" && operand == 0:
		return "+"
	case slices.Contains([]string{"+", "*", "min", "max", "&&", "&", "|", "^"}, in.name):
		return in.name
	}
	return ""
}
