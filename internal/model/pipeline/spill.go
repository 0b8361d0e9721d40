package pipeline

import "slices"

// withSpills adds the loads and stores of the values that find no register. A
// value that a loop holds is loaded again in each trip; any other is also stored.
func (m Model) withSpills(b Block) []Op {
	if b.Effort == Unoptimised || b.isAllWritten() { // its variables are on the stack already
		return b.Ops
	}
	scalars, vectors := b.mostAlive(false), b.mostAlive(true)
	registers := m.Core.Registers
	stores := max(0, scalars-registers) + max(0, vectors-registers)
	loads := stores + min(b.Held, max(0, scalars+b.Held-registers))
	if loads == 0 {
		return b.Ops
	}
	// They are spread evenly, as their uses would be.
	var ops []Op
	moved := make([]int, len(b.Ops))
	for i, op := range b.Ops {
		due := func(n int) int { return n*(i+1)/len(b.Ops) - n*i/len(b.Ops) }
		op.Needs = renumber(op.Needs, moved)
		for range due(loads) {
			op.Needs, ops = append(op.Needs, len(ops)), append(ops, Op{Kind: Load})
		}
		moved[i], ops = len(ops), append(ops, op)
		ops = append(ops, slices.Repeat([]Op{{Kind: Store, Needs: []int{moved[i]}}}, due(stores))...)
	}
	for i := range ops {
		ops[i].Carried = renumber(ops[i].Carried, moved)
	}
	return ops
}

// mostAlive is the most scalar or vector results that wait for a use at one time, in the order of the source.
func (b Block) mostAlive(vectors bool) int {
	lastUse, inherited := make([]int, len(b.Ops)), make([]int, len(b.Ops))
	for i, op := range b.Ops {
		for _, from := range op.Needs {
			lastUse[from] = max(lastUse[from], i)
		}
		for _, from := range op.Carried {
			lastUse[from], inherited[from] = len(b.Ops), min(i, from)
		}
	}
	change := make([]int, len(b.Ops)+1)
	for i, op := range b.Ops {
		if lastUse[i] > 0 && op.Lanes > 0 == vectors && op.Kind != Store && !op.Written {
			change[i]++
			change[lastUse[i]]--
			change[0]++
			change[inherited[i]]--
		}
	}
	alive, most := 0, 0
	for _, by := range change {
		alive += by
		most = max(most, alive)
	}
	return most
}
