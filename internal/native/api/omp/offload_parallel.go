package omp

import (
	"unsafe"

	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/openmp"
)

// offloadsParallel reports whether any file with a parallel construct was built with --offload-parallel.
func (rt *runtime) offloadsParallel() bool {
	table := rt.process.Image.Section("swrun_regions")
	for at := table.Start; at < table.End(); at += uint64(unsafe.Sizeof(description{})) {
		if process.At[description](at).traits&wasOnHost != 0 {
			return true
		}
	}
	return false
}

// offloadParallel runs a parallel construct of the host as if a target region
// were written around it, and returns the size of its team. Thread 0 is still
// the program's initial thread, so it keeps the MPE's threadprivate variables.
func (t *task) offloadParallel(described, function, argument uint64, threads int) int {
	outer := *t
	outer.launch = &launch{region: t.region(described), device: t.defaultDevice % hostDevice}
	fork := func(thread *openmp.Thread) {
		threads = min(threads, thread.MaxThreads())
		thread.Parallel(threads, func(thread *openmp.Thread) {
			member := outer.member(thread)
			if thread.ID() == 0 {
				defer member.fiber.BorrowThreadLocals(t.fiber)()
			}
			member.run(function, argument)
			thread.Tasks().Finish()
		})
	}
	t.kernel(outer.launch, func() {
		if t.process.Baseline || threads == 1 {
			t.openmp.Host(fork, t.regionClauses(outer.launch)...)
		} else {
			threads = min(threads, t.allCPEs())
			outer.repeat(func() { t.openmp.TargetSerial(fork, t.regionClauses(outer.launch)...) },
				function, argument, uint64(threads))
		}
	})
	return threads
}
