package pipeline

import "slices"

// Recurs reports whether a trip of a loop needs a result of the last, other
// than its counters and what could be a sum, a minimum or a maximum.
func (b Block) Recurs() bool {
	inherits := make([]bool, len(b.Ops))
	for i, op := range b.Ops {
		inherits[i] = slices.ContainsFunc(op.Needs, func(from int) bool { return inherits[from] }) ||
			slices.ContainsFunc(op.Carried, func(from int) bool { return !b.Ops[from].Uniform })
		if inherits[i] && (op.Uniform || !slices.Contains([]Kind{Int, Select, Branch, Add, FMA}, op.Kind)) {
			return true
		}
	}
	return false
}

// SuitsVectors reports whether a loop body is scalar, and shows no reason to stay so.
func (b Block) SuitsVectors() bool {
	unsuited := func(op Op) bool { return op.Lanes > 0 || op.Kind == IntDiv || op.Kind >= Call }
	return !b.Recurs() && !slices.ContainsFunc(b.Ops, unsuited)
}
