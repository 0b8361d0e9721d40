package crts

import (
	"slices"

	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/sim/cg"
)

// mostThreads is how many pthreads can be alive at once.
const mostThreads = 64

// hostThread is main, or a pthread.
type hostThread struct {
	fiber *process.Fiber // nil if it has ended
	group int            // that whose MPE it is on
}

// thread is the caller's. Any fiber that is no pthread's is main's.
func (c call) thread() *hostThread {
	i := slices.IndexFunc(c.pthreads[:], func(t hostThread) bool { return t.fiber == c.fiber })
	if i < 0 {
		return &c.main
	}
	return &c.pthreads[i]
}

// startThread is pthread_create. The SW26010 deals threads to its core groups, and on the SW26010pro they move.
func startThread(c call, a *process.Args) uint64 {
	if c.Config.Groups == 1 {
		c.fiber.RefuseThread()
	}
	slot := slices.IndexFunc(c.pthreads[:], func(t hostThread) bool { return t.fiber == nil })
	if slot < 0 {
		c.fiber.Refuse("the program has more than %d threads at once, which swrun cannot simulate", mostThreads)
	}
	c.Warn("The program's threads take turns on one MPE here, while their core groups' CPEs work side by side. " +
		"So the threads' own work adds up, and races between them are not found.")
	t, core, function, argument := &c.pthreads[slot], c.fiber.Core, a[0], a[1]
	// OpenMP's threads have the first fibers, and the very last.
	*t = hostThread{c.MPEThread(process.MostMPEThreads - 2 - slot), c.thread().group}
	if !c.Config.Chip.RMA.Present {
		t.group = slot % c.Config.Groups
	}
	core.Threads.Start(func() {
		t.fiber.Call(core, process.MainStack, function, argument)
		t.fiber = nil
	})
	return 0
}

// awaitThread waits until another thread has changed a word.
func awaitThread(c call, a *process.Args) uint64 {
	word, seen := process.At[int32](a[0]), int32(a[1])
	c.fiber.Core.Await(new(cg.Signal), cg.Reason("waits for another thread"), func() bool { return *word != seen })
	return 0
}
