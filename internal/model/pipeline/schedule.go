package pipeline

import "slices"

// reach is how far the scheduler moves an instruction up. A compiler with 32
// registers cannot keep many more values alive than this allows.
const reach = 64

// schedule reorders one trip as a compiler's list scheduler does: of the ops
// that can issue soonest, the one with the longest chain behind it goes first.
// It does not overlap trips.
func (m Model) schedule(ops []Op) []Op {
	height := m.heights(ops)
	waiting := make([]int, len(ops))
	timings := make([]timing, len(ops))
	for i := range waiting {
		waiting[i], timings[i] = i, m.timing(ops[i])
	}
	done := make([]int, len(ops)) // 0 until scheduled
	moved := make([]int, len(ops))
	out := make([]Op, 0, len(ops))
	pipes, now := newPipes(m.Core), 0
	for len(waiting) > 0 {
		best, bestStart, passedWritten := -1, 0, false
		for at, i := range waiting[:min(reach, len(waiting))] {
			ready, ok := operandsReady(ops[i].Needs, done)
			overtakes := ops[i].Written && passedWritten
			passedWritten = passedWritten || ops[i].Written
			if !ok || overtakes {
				continue
			}
			start := pipes.earliest(timings[i], max(ready, now))
			if best < 0 || start < bestStart || start == bestStart && height[i] > height[waiting[best]] {
				best, bestStart = at, start
			}
		}
		i := waiting[best]
		copy(waiting[1:], waiting[:best])
		waiting = waiting[1:]

		t := timings[i]
		pipes.reserve(t, bestStart)
		now, done[i] = bestStart+t.chain*m.Core.FloatCycles, bestStart+m.length(t)
		moved[i] = len(out)
		out = append(out, ops[i])
	}
	for i := range out {
		out[i].Needs, out[i].Carried = renumber(out[i].Needs, moved), renumber(out[i].Carried, moved)
	}
	return out
}

func (m Model) length(t timing) int { return max(1, t.latency+t.chain*m.Core.FloatCycles) }

// heights gives each op the length of the longest chain that starts with it.
func (m Model) heights(ops []Op) []int {
	height := make([]int, len(ops))
	for i, op := range slices.Backward(ops) {
		height[i] += m.length(m.timing(op))
		for _, need := range op.Needs {
			height[need] = max(height[need], height[i])
		}
	}
	return height
}

func operandsReady(needs, done []int) (at int, ok bool) {
	for _, need := range needs {
		if done[need] == 0 {
			return 0, false
		}
		at = max(at, done[need])
	}
	return at, true
}
