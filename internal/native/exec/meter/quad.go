package meter

import (
	"regexp"

	"github.com/swrun/swrun/internal/model/pipeline"
	"github.com/swrun/swrun/sim/chip"
)

// The operations on numbers wider than a double, which the chip makes of integer instructions.
const (
	quadAdd opKind = 128 + iota
	quadMul
	quadFMA
	quadDiv
	quadSqrt
	quadFunction
)

// quadKinds names them as the plugin does.
var quadKinds = map[string]opKind{
	"quadadd": quadAdd, "quadmul": quadMul, "quadfma": quadFMA, "quaddiv": quadDiv, "quadsqrt": quadSqrt,
	"quadmath": quadFunction,
}

// onQuads matches the array intrinsics for them.
var onQuads = regexp.MustCompile(`_[rc]1[06]$`)

// quadChain is the length of an operation, in dependent integer instructions.
func quadChain(kind opKind, c *chip.Chip) int {
	add, mul, div := c.Library.QuadAddChain, c.Library.QuadMulChain, c.Library.QuadDivChain
	switch kind {
	case quadAdd:
		return add
	case quadMul:
		return mul
	case quadFMA:
		return add + mul
	case quadDiv:
		return div
	case quadSqrt: // two of Newton's steps from the root of a double
		return 2 * (div + add + mul)
	}
	return c.Libm.TrigChain * (add + mul)
}

func inQuad(kind opKind, operations int) routine {
	return func(c call) { c.core.Compute(float64(operations)*c.quadCycles(kind), 0) }
}

func (t *trace) quadCycles(kind opKind) float64 {
	return float64(quadChain(kind, t.program.chip) * t.core.Pipeline.Core.IntCycles)
}

// expandQuads turns each quad operation into a short loop, and reports whether there were any.
func expandQuads(ops []op, c *chip.Chip) (found bool) {
	for i := range ops {
		o := &ops[i]
		if len(o.Inner) > 0 {
			found = expandQuads(o.Inner[0].Ops, c) || found
		} else if o.Kind >= quadAdd {
			link := op{Kind: opKind(pipeline.Int), Carried: []int{0}}
			o.Inner = []shortLoop{{Trips: quadChain(o.Kind, c), Ops: []op{link}}}
			o.Kind, found = opKind(pipeline.Int), true
		}
	}
	return found
}
