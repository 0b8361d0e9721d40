// Package pipeline prices straight-line code on a CPE or an MPE. Every front
// end describes its code as a Block, and only this package turns one into cycles.
package pipeline

import "slices"

// Kind is a class of instructions that cost the same.
type Kind uint8

// The instruction classes. Those from Call on are whole library routines.
const (
	Int        Kind = iota // integer add, logic, shift, compare or select
	IntMul                 // integer multiply
	IntDiv                 // integer divide or remainder
	Load                   // from LDM or the first cache level; misses are priced elsewhere
	Store                  // likewise
	Branch                 // jump, taken or not
	Shuffle                // lane insert, extract, broadcast or permute
	Select                 // floating-point compare, select, sign change, min or max
	Convert                // between integer and floating point, or rounding
	Add                    // floating-point add or subtract
	Mul                    // floating-point multiply
	FMA                    // fused multiply-add
	Div                    // floating-point divide
	Sqrt                   // square root
	MinMax                 // the larger or smaller of each pair of lanes, as simd.h has it
	Reciprocal             // of each lane
	RSqrt                  // the reciprocal of each lane's square root
	Sum                    // of a vector's lanes
	IntSum                 // likewise, of integers
	Extreme                // the largest or smallest of a vector's lanes
	Call                   // the call and return of a function that is metered by itself
	Exp                    // exp, exp2, expm1
	Log                    // log, log2, log10, log1p
	Pow                    // pow, cbrt
	Trig                   // circular and hyperbolic functions, their inverses, and the rest of libm
	kinds
)

// Op is one instruction of a Block.
type Op struct {
	Kind Kind
	// Needs lists the earlier ops of the same trip whose results this one uses.
	Needs []int
	// Carried lists the ops of the previous trip whose results this one uses.
	Carried []int
	// Lanes is the number of elements of a vector instruction; 0 means a scalar.
	Lanes int
	// Bytes is the size of a floating-point element; 0 means a double.
	Bytes int
	// Uniform marks loop control and addressing, which a vector loop does once a trip.
	Uniform bool
	// Scattered marks a load or store that does not step by one element a trip,
	// which a vector loop does lane by lane.
	Scattered bool
	// Written marks an instruction of assembly. Those keep their order and their registers.
	Written bool
}

// Block is straight-line code, usually the body of a loop, in dependence order.
type Block struct {
	Ops []Op
	// Held counts the values that a loop keeps in registers through all its trips.
	Held int
	// Effort is how hard the compiler was asked to try.
	Effort Effort
	// Watched says that the front end sees which way the branches go, and charges for wrong guesses itself.
	Watched bool
}

// Effort is a level of optimisation.
type Effort uint8

// The levels that are priced differently.
const (
	Usual       Effort = iota // -O2 and -O3
	Unoptimised               // -O0
	Light                     // -O1 and -Os
	Unrolling                 // -funroll-loops
)

// branches counts those that can end a loop, and the others.
func (b Block) branches() (exits, choices int) {
	for _, op := range b.Ops {
		switch {
		case op.Kind != Branch:
		case op.Uniform:
			exits++
		default:
			choices++
		}
	}
	return exits, choices
}

func (b Block) isAllWritten() bool {
	return !slices.ContainsFunc(b.Ops, func(op Op) bool { return !op.Written })
}

// Flops counts the floating-point operations of one trip. A libm call counts as one.
func (b Block) Flops() int64 {
	var flops int64
	for _, op := range b.Ops {
		lanes := int64(max(op.Lanes, 1))
		switch op.Kind {
		case FMA:
			flops += 2 * lanes
		case Sum:
			flops += lanes - 1
		case Add, Mul, Div, Sqrt, Reciprocal, RSqrt, Exp, Log, Pow, Trig:
			flops += lanes
		}
	}
	return flops
}
