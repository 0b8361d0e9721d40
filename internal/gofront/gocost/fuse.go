package gocost

import (
	"slices"

	"github.com/swrun/swrun/internal/model/pipeline"
)

// fuse makes one instruction of each sum and a product that nothing else uses.
func (l *lowering) fuse() {
	for _, in := range l.instructions {
		if in.kind == pipeline.Add && in.absorb(func(arg *instruction) bool { return arg.kind == pipeline.Mul }) {
			in.kind = pipeline.FMA
			for in.absorb(func(arg *instruction) bool { return arg.name == "neg" }) {
				continue // a fused multiply-add takes its operands with either sign
			}
		}
	}
	l.instructions = slices.DeleteFunc(l.instructions, func(in *instruction) bool { return in.block == nil })
}

// absorb replaces one operand that only in uses by that operand's own.
func (in *instruction) absorb(wanted func(*instruction) bool) bool {
	for i, arg := range in.args {
		if wanted(arg) && arg.uses == 1 && arg.block == in.block {
			in.args = slices.Concat(in.args[:i], arg.args, in.args[i+1:])
			arg.block = nil
			return true
		}
	}
	return false
}
