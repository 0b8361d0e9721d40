package gomp

import (
	"math"
	"math/rand/v2"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
)

// Tasking readies a region for tasks. Its threads then poll for them at each
// barrier and at its end, instead of stopping in the hardware's barrier.
func Tasking(s Scheduler) RegionClause {
	return func(r *region) {
		r.tasking = true
		if s.Allocate != nil {
			r.scheduler.Allocate = s.Allocate
		}
		r.scheduler.Steal = s.Steal
		if s.Dispatch != nil {
			r.scheduler.Dispatch = s.Dispatch
		}
	}
}

// Logged adds a run to log for each team of a region.
func Logged(log *TaskLog) RegionClause { return func(r *region) { r.tasking, r.log = true, log } }

// Varied makes each task take longer by a random share of its time, up to most.
// A seed gives a task the same share under every scheduler.
func Varied(seed uint64, most float64) RegionClause {
	return func(r *region) { r.tasking, r.seed, r.variation = true, seed, most }
}

// tasks is the clauses of a region that concern them.
type tasks struct {
	tasking   bool
	scheduler Scheduler
	log       *TaskLog
	seed      uint64
	variation float64
	meanwhile func(*Thread)
}

func (t *Thread) stretch(task *Task) {
	if t.worker.pool.team.variation > 0 {
		now := t.sync()
		t.vary(task.seed, task.time+now-t.worker.since)
	}
}

func (t *Thread) vary(seed uint64, time engine.Time) {
	r := t.worker.pool.team.region
	share := float64(mix(r.seed, seed)) / math.MaxUint64 * max(r.variation, 0)
	t.Sim().Compute(share*t.Sim().Clock.Count(time), 0)
}

func mix(a, b uint64) uint64 {
	random := rand.NewPCG(a, b)
	random.Uint64()
	return random.Uint64()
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

func (p *pool) result(now engine.Time) TaskRun {
	run := TaskRun{Response: (now - p.started).Seconds(), CriticalPath: p.longest.Seconds()}
	for _, w := range p.workers {
		run.Threads = append(run.Threads, ThreadRun{w.tasks, w.steals, w.busy.Seconds()})
		run.Work += w.busy.Seconds()
	}
	return run
}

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

// average is the recorded times of a kind of task, or of a node.
type average struct{ sum, count engine.Time }

func (a *average) add(time engine.Time) { a.sum, a.count = a.sum+time, a.count+1 }

func (a *average) mean() engine.Time { return a.sum / max(a.count, 1) }

type kind struct {
	name string
	site memory.Site
}

func (rt *Runtime) kindOf(r *recipe) *average {
	k := kind{name: r.name}
	if r.name == "" {
		k.site = r.site
	}
	if rt.kinds[k] == nil {
		rt.kinds[k] = &average{}
	}
	return rt.kinds[k]
}

func (task *Task) noteTime() {
	task.kind.add(task.time)
	if task.node != nil {
		task.node.time.add(task.time)
	}
}

func (task *Task) expectedTime() engine.Time {
	if task.node != nil && task.node.time.count > 0 {
		return task.node.time.mean()
	}
	return task.kind.mean()
}
