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
	unsuited := func(op Op) bool { return op.Lanes > 0 || op.isScalarOnly() }
	return !b.Recurs() && !slices.ContainsFunc(b.Ops, unsuited)
}

// isScalarOnly reports whether a compiler has no vector instruction for it.
func (op Op) isScalarOnly() bool {
	return op.Kind == IntMul && !op.Uniform || op.Kind == IntDiv || op.Kind >= Call
}

// Chases reports whether a load's address comes from a load of the trip before, as in a linked list.
func (b Block) Chases() bool {
	loaded, inherits := make([]bool, len(b.Ops)), make([]bool, len(b.Ops))
	for i, op := range b.Ops {
		loaded[i] = op.Kind == Load && !op.Uniform ||
			op.Kind != Store && slices.ContainsFunc(op.Needs, func(from int) bool { return loaded[from] })
	}
	for i, op := range b.Ops {
		inherits[i] = slices.ContainsFunc(op.Needs, func(from int) bool { return inherits[from] }) ||
			slices.ContainsFunc(op.Carried, func(from int) bool { return loaded[from] })
		if inherits[i] && op.Kind == Load {
			return true
		}
	}
	return false
}

// LoadsAhead reports whether it is the body of a counted loop whose loads need not wait for the last trip's.
func (b Block) LoadsAhead() bool {
	exits, _ := b.branches()
	return exits > 0 && !b.Chases()
}
