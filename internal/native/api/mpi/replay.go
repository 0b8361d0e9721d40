package mpi

import (
	"strings"

	"github.com/swrun/swrun/internal/native/exec/process"
)

// Under epoch replay no message may leave a rank whose ECC counter has risen. The layer sends
// copies, and the rank looks at the counter before each occasion on which the library can read its memory.

func (r *Rank) guarded() bool { return r.p.Guard != nil }

// endIfStruck does not return if the attempt is over.
func (r *Rank) endIfStruck() {
	if r.p.Struck() && !r.stopped {
		r.orderly = true
		r.p.MPE().Halt()
	}
}

// inFlight reports whether the library may be using the program's buffers, which a checkpoint must leave alone.
func (r *Rank) inFlight() bool {
	return len(r.operations)+len(r.receives) > 0
}

// mayLeak reports whether the library would go on reading a struck rank's memory if it were called again.
func (r *Rank) mayLeak() bool {
	for _, op := range r.operations {
		if r.p.Struck() && op.kind == collective && op.announced && !op.finished {
			return true
		}
	}
	return false
}

// logReceived charges for the copy from which a replayed epoch would get a message again.
func (r *Rank) logReceived(f *process.Fiber, op *operation) {
	if r.guarded() {
		r.touch(f, op.written, true, false)
	}
}

func (r *Rank) refuseWindows(f *process.Fiber, c *call) {
	if r.guarded() && strings.HasPrefix(c.Name, "MPI_Win_") {
		r.orderly = true
		f.Refuse("the program calls %s, and --protect replay cannot keep other ranks from reading a struck window",
			c.Name)
	}
}
