package tasking

import (
	"math"
	"math/rand/v2"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
)

func (t *Thread) stretch(task *Task) {
	if t.worker.pool.team.Options.Variation > 0 {
		now := t.sync()
		t.vary(task.seed, task.time+now-t.worker.since)
	}
}

func (t *Thread) vary(seed uint64, time engine.Time) {
	o := t.worker.pool.team.Options
	share := float64(mix(o.Seed, seed)) / math.MaxUint64 * max(o.Variation, 0)
	t.Sim().Compute(share*t.Sim().Clock.Count(time), 0)
}

func mix(a, b uint64) uint64 {
	random := rand.NewPCG(a, b)
	random.Uint64()
	return random.Uint64()
}

// average is the recorded times of a kind of task, or of a node.
type average struct{ sum, count engine.Time }

func (a *average) add(time engine.Time) { a.sum, a.count = a.sum+time, a.count+1 }

func (a *average) mean() engine.Time { return a.sum / max(a.count, 1) }

type kind struct {
	name string
	site memory.Site
}

func (rt *Runtime) kindOf(s *Spec) *average {
	k := kind{name: s.Name}
	if s.Name == "" {
		k.site = s.Site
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

// Result is one team's run of a region, in seconds.
type Result struct {
	Response, CriticalPath float64
	Threads                []ThreadResult
}

// ThreadResult is one thread's part in a Result.
type ThreadResult struct {
	Tasks, Steals int
	Busy          float64
}

func (p *pool) result(now engine.Time) Result {
	r := Result{Response: (now - p.started).Seconds(), CriticalPath: p.longest.Seconds()}
	for _, w := range p.workers {
		r.Threads = append(r.Threads, ThreadResult{w.tasks, w.steals, w.busy.Seconds()})
	}
	return r
}
