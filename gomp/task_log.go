package gomp

import (
	"math"

	"github.com/swrun/swrun/internal/offload/openmp"
	"github.com/swrun/swrun/internal/tasking"
)

// Logged adds a run to log for each team of a region.
func Logged(log *TaskLog) RegionClause {
	return func(o *openmp.Options) { o.Tasks.Enabled, o.Tasks.Log = true, log.add }
}

// Varied makes each task take longer by a random share of its time, up to most.
// A seed gives a task the same share under every scheduler.
func Varied(seed uint64, most float64) RegionClause {
	return func(o *openmp.Options) { o.Tasks.Enabled, o.Tasks.Seed, o.Tasks.Variation = true, seed, most }
}

// TaskLog is what the scheduler achieved in each of several regions.
type TaskLog struct{ Runs []TaskRun }

// TaskRun is one team's run of a region, in seconds.
type TaskRun struct {
	// Response is from the region's start on the CPEs to the end of its last task.
	Response float64
	// Work is the time that the threads spent outside the runtime, and
	// CriticalPath the longest chain of it that had to run in order.
	Work, CriticalPath float64
	Threads            []ThreadRun
}

// ThreadRun is one thread's part in a TaskRun.
type ThreadRun struct {
	Tasks, Steals int
	Busy          float64
}

// Bound is the least response that any scheduler could have had with tasks of these times.
func (r TaskRun) Bound() float64 { return max(r.CriticalPath, r.Work/float64(len(r.Threads))) }

// Metrics has the runs' mean response, critical_path, bound, tasks and steals,
// with response_max, and response_spread, the standard deviation.
func (l *TaskLog) Metrics() map[string]float64 {
	m, n := map[string]float64{}, float64(len(l.Runs))
	for _, run := range l.Runs {
		m["response"] += run.Response
		m["critical_path"] += run.CriticalPath
		m["bound"] += run.Bound()
		for _, thread := range run.Threads {
			m["tasks"] += float64(thread.Tasks)
			m["steals"] += float64(thread.Steals)
		}
	}
	for name := range m {
		m[name] /= n
	}
	for _, run := range l.Runs {
		m["response_max"] = max(m["response_max"], run.Response)
		m["response_spread"] = math.Hypot(m["response_spread"], (run.Response-m["response"])/math.Sqrt(n))
	}
	return m
}

func (l *TaskLog) add(r tasking.Result) {
	if l == nil {
		return
	}
	run := TaskRun{Response: r.Response, CriticalPath: r.CriticalPath}
	for _, thread := range r.Threads {
		run.Threads = append(run.Threads, ThreadRun(thread))
		run.Work += thread.Busy
	}
	l.Runs = append(l.Runs, run)
}
