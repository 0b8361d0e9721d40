package omp

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/openmp"
)

func (rt *runtime) regionClauses(l *launch) (clauses []gomp.RegionClause) {
	if l.device == deviceStackInMain {
		clauses = append(clauses, gomp.StackInMain())
	}
	if rt.hasTasks() {
		clauses = append(clauses, gomp.Tasking(rt.scheduler), gomp.Logged(&l.log))
	}
	if l.meanwhile != nil {
		clauses = append(clauses, openmp.Meanwhile(l.meanwhile))
	}
	if l.noWait != nil {
		clauses = append(clauses, l.noWait)
	}
	return clauses
}

// kernel books run as one call of a region, and adds up what its teams did with tasks.
func (t *task) kernel(l *launch, run func()) {
	t.fiber.Kernel(l.name, l.at, run)
	t.addTaskMetrics(l)
}

func (t *task) addTaskMetrics(l *launch) {
	for _, run := range l.log.Runs {
		if m := (&gomp.TaskLog{Runs: []gomp.TaskRun{run}}).Metrics(); len(run.Threads) > 1 && m["tasks"] > 0 {
			for _, name := range []string{"tasks", "steals", "response", "critical_path", "bound"} {
				t.process.AddMetric(name, m[name])
			}
		}
	}
}

// takeMeanwhile gives a region what swrun_meanwhile has asked for.
func (t *task) takeMeanwhile(l *launch) {
	asked := t.meanwhile
	t.meanwhile = nil
	if asked == nil {
		return
	}
	if l.traits&onEveryCPE != 0 {
		t.fiber.Refuse("swrun_meanwhile needs a region that starts on one CPE, but this one runs on all; " +
			"write a parallel construct in it")
	}
	l.meanwhile = func(thread *openmp.Thread) {
		beside := t.member(thread)
		beside.fiber = t.process.MPEThread(process.MostMPEThreads - 1)
		beside.run(asked.function, asked.argument)
	}
}
