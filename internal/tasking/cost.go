package tasking

import (
	"github.com/swrun/swrun/internal/model/memory"
)

// cost is what a step of the task runtime does on the chip. Its words lie in
// main memory, so each load, store and atomic goes to the controller.
type cost struct{ instructions, loads, stores, atomics int }

const wordBytes = 8

// descriptorData is how many bytes of a task's data fit in its descriptor.
const descriptorData = 32

// The steps. Their instruction counts are ratios, which the chip's runtime.task_instructions scales.
var (
	// calling runs a task in place.
	calling = cost{instructions: 20}
	// describing fills a descriptor of 64 bytes, and counts it among its parent's children.
	describing = cost{instructions: 60, stores: 8, atomics: 1}
	// lookingUp finds an address in the parent's table of accesses, and updates it.
	lookingUp = cost{instructions: 30, loads: 1, stores: 1}
	// linking joins the successors of a task that may be ending just then.
	linking = cost{instructions: 10, stores: 1, atomics: 1}
	// dispatching fetches a descriptor and calls through it.
	dispatching = cost{instructions: 25, loads: 1}
	// reporting closes a task's list of successors, and counts its parent's children down.
	reporting = cost{instructions: 20, stores: 1, atomics: 1}
)

func (c cost) plus(d cost) cost {
	return cost{c.instructions + d.instructions, c.loads + d.loads, c.stores + d.stores, c.atomics + d.atomics}
}

// pay charges a step. The MPE pays only while it deals with CPEs.
func (t *Thread) pay(c cost) {
	if !t.Sim().Machine().Launching() {
		return
	}
	t.Overhead(c.instructions * t.Sim().Runtime().TaskInstructions / calling.instructions)
	t.Sim().PayForWords(t.team.Word, c.loads, c.stores, c.atomics)
}

// payForTable charges a look at that many entries of the table which has a word for each queue.
func (t *Thread) payForTable(entries int) {
	if entries > 0 {
		blocks := (t.team.Size*wordBytes + 2*memory.BlockBytes - 1) / (2 * memory.BlockBytes)
		t.pay(cost{instructions: 2 * entries, loads: min(entries, blocks)})
	}
}
