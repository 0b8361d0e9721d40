package gofront

import (
	"iter"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/cg"
)

// fiber is the goroutine on which a CPE's kernels run ahead of the model.
type fiber struct {
	core  *Core
	next  func() (struct{}, bool)
	stop  func()
	yield func(struct{}) bool
	// abandoned says that the run has ended under it.
	abandoned bool
	progress
}

// progress is how far a fiber has come in the present launch.
type progress struct {
	kernel         func()
	started, ended bool
	// ops counts the operations that were as recorded, and pending says that it is still inside the last of them.
	ops      int
	pending  bool
	requests []request
	// The fiber and the model each have their own of these. Here is the one that the core does not hold.
	personal bool // see check.Core.Personal
	pinned   memory.Site
}

// swap gives the core to the fiber, or back to the model.
func (f *fiber) swap() {
	personal := f.core.sim.Check.Personal()
	f.personal, *personal = *personal, f.personal
	f.pinned, f.core.pinned = f.core.pinned, f.pinned
}

// resume runs the kernel until it pauses or ends.
func (f *fiber) resume() {
	if f.next == nil {
		f.next, f.stop = iter.Pull(f.runKernels)
	}
	f.started = true
	f.next()
}

// runKernels runs one after another, so that a goroutine serves every launch.
func (f *fiber) runKernels(yield func(struct{}) bool) {
	f.yield = yield
	defer func() {
		// The finding needs the model to have caught up, and this stack to stand.
		if r := recover(); r != nil && !f.abandoned {
			f.core.endTrace()
			cg.Panicked(f.core.sim, r)
		}
	}()
	for {
		f.core.runKernel(f.kernel)
		f.ended = true
		f.pause()
	}
}

func (f *fiber) pause() {
	if !f.yield(struct{}{}) {
		panic("the run has ended")
	}
}

// abandon ends the goroutine, once the machine has stopped.
func (f *fiber) abandon() {
	defer func() { _ = recover() }()
	f.abandoned = true
	if f.stop != nil {
		f.stop()
	}
}

func (c *Core) runKernel(kernel func()) {
	kernel()
	c.EndLoops()
	if c.trace != nil {
		c.send(endOp, 0)
	}
	c.trace = nil
}
