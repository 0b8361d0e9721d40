package pipeline

import "slices"

// unrolling is how many trips of a loop the compiler makes into one.
// It leaves alone a loop with a branch, a call or assembly.
func (m Model) unrolling(b Block) int {
	exits, choices := b.branches()
	stays := func(op Op) bool { return op.Kind >= Call || op.Written }
	if exits != 1 || choices > 0 || slices.ContainsFunc(b.Ops, stays) {
		return 1
	}
	room := m.Compiler.UnrollInstructions / len(b.Ops)
	switch b.Effort {
	case Usual:
		return min(room, m.Compiler.Unroll)
	case Unrolling:
		return min(room, m.Compiler.AskedUnroll)
	}
	return 1
}

// unroll lays trips end to end. They share the loop's counters, pointers and branch.
func unroll(b Block, copies int) Block {
	var ops []Op
	moved, firstCopy := make([]int, len(b.Ops)), len(b.Ops)
	for n := range copies {
		before := slices.Clone(moved)
		for i, op := range b.Ops {
			if n > 0 && op.Uniform && op.Kind != Load && op.Kind != Store {
				continue
			}
			op.Needs = renumber(op.Needs, moved)
			if n > 0 {
				op.Needs, op.Carried = append(op.Needs, renumber(op.Carried, before)...), nil
			}
			moved[i], ops = len(ops), append(ops, op)
		}
	}
	for i := range firstCopy {
		ops[i].Carried = renumber(ops[i].Carried, moved)
	}
	b.Ops = ops
	return b
}
