package tasking

import (
	"math"

	"github.com/swrun/swrun/internal/model/engine"
)

// Queues is what an [Allocator] can see of a team: a table in main memory, with an entry for each thread.
type Queues struct {
	pool  *pool
	self  int
	now   engine.Time
	looks int
}

// Threads is the size of the team.
func (q *Queues) Threads() int { return len(q.pool.workers) }

// Self is the thread that made the task ready, or Anyone if that is not of the team.
func (q *Queues) Self() int { return q.self }

// Idle is how many threads have nothing to do, not even a task to wait in.
func (q *Queues) Idle() (threads int) {
	q.looks++
	for i := 0; i < q.Threads() && q.pool.asleep > 0; i++ {
		if w := q.pool.workers[i]; w.asleep && w.running == nil {
			threads++
		}
	}
	return threads
}

// Serving reports whether a thread is there for tasks, and not in the region's own code, as a creator is.
func (q *Queues) Serving(thread int) bool { return q.pool.workers[thread].done != nil }

// Length is the tasks in a thread's queue, and the one that it runs.
func (q *Queues) Length(thread int) int {
	q.looks++
	w := q.pool.workers[thread]
	if w.running != nil {
		return w.queue.length + 1
	}
	return w.queue.length
}

// Work is the seconds that those tasks are expected to need still.
func (q *Queues) Work(thread int) float64 {
	q.looks++
	w := q.pool.workers[thread]
	left := w.queue.work
	if task := w.running; task != nil {
		left += max(task.estimate-(q.now-task.taken), 0)
	}
	return left.Seconds()
}

func (q *Queues) lengthOf(thread int) float64 { return float64(q.Length(thread)) }

// least returns the allowed thread with the least load, or Anyone. It prefers one that
// is serving, and among equals the nearest from Self on.
func (q *Queues) least(allowed func(thread int) bool, load func(thread int) float64) int {
	const notServing = 1e9
	best, lowest := Anyone, math.Inf(1)
	for i := 0; i < q.Threads() && lowest > 0; i++ {
		thread := (max(q.self, 0) + i) % q.Threads()
		if !allowed(thread) {
			continue
		}
		l := load(thread)
		if !q.Serving(thread) {
			l = notServing + q.lengthOf(thread)
		}
		if l < lowest {
			best, lowest = thread, l
		}
	}
	return best
}
