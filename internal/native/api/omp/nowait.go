package omp

import (
	"slices"

	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/openmp"
)

// The MPE goes on beside a region with nowait, until a construct has to follow that region.
// The task server holds one region at a time, so the next region is such a construct.

// unjoined is a region that the MPE has started and not waited for.
type unjoined struct {
	creator     *openmp.Thread
	taskGroups  int // how many were open around it
	dependences []dependence
	// anyDependence says that its own are unknown: gfortran 12 drops those of a combined construct.
	anyDependence bool
}

type dependence struct {
	address uint64 // 0 is omp_all_memory
	writes  bool
}

func (d dependence) conflictsWith(e dependence) bool {
	return (d.writes || e.writes) && (d.address == e.address || d.address == 0 || e.address == 0)
}

// mayGoOn reports whether the task can go on beside a region that it is about to start.
func (t *task) mayGoOn(l *launch) bool {
	return !l.onHost && !t.process.Baseline && l.meanwhile == nil && !t.mpeIsShared && !t.final &&
		(!t.explicit || t.prompt) && t.process.MayGoOn()
}

// startKernel is kernel for a region with nowait.
func (t *task) startKernel(initial *task, depend uint64, run func()) {
	l := initial.launch
	t.fiber.StartKernel(l.name, l.at, func() func() {
		var wait func()
		l.noWait = openmp.NoWait(&wait)
		run()
		t.unjoined = &unjoined{
			creator: t.thread, taskGroups: t.taskGroups, dependences: readDependences(depend),
			anyDependence: depend == 0 && l.traits&inFortran != 0,
		}
		return func() {
			initial.repeat(func() {
				t.process.Joining()
				wait()
			})
			t.unjoined = nil
			t.addTaskMetrics(l)
		}
	})
}

// joinOwn waits for a region that the task's thread has started.
func (t *task) joinOwn() {
	if t.unjoined != nil && t.unjoined.creator == t.thread {
		t.fiber.Join()
	}
}

// followsUnjoined reports whether a construct with these dependences comes after the region under way.
func (t *task) followsUnjoined(list uint64) bool {
	u := t.unjoined
	if u == nil || list == 0 || t.launch != nil {
		return false
	}
	return u.anyDependence || slices.ContainsFunc(readDependences(list), func(d dependence) bool {
		return slices.ContainsFunc(u.dependences, d.conflictsWith)
	})
}

func joining(h handler) handler {
	return func(t *task, a *process.Args) uint64 {
		t.joinOwn()
		return h(t, a)
	}
}

// countingGroups keeps count of the MPE's task groups, and joins a region at the end of one that is around it.
func countingGroups(change int, h handler) handler {
	return func(t *task, a *process.Args) uint64 {
		if t.launch == nil {
			t.taskGroups += change
			if t.unjoined != nil && t.unjoined.taskGroups > t.taskGroups {
				t.fiber.Join()
			}
		}
		return h(t, a)
	}
}
