package gomp

import (
	"fmt"
	"strings"

	"github.com/swrun/swrun/internal/offload/openmp"
	"github.com/swrun/swrun/internal/tasking"
)

// A Scheduler maps tasks to threads in two phases. A phase that is nil is that of [WorkStealing].
type Scheduler struct {
	// Allocate chooses the queue of a task that has become ready: a thread's, or
	// Anyone or AtOnce. It is charged for the entries of Queues that it reads.
	Allocate func(task *Task, queues *Queues) (thread int)
	// Dispatch orders a queue. It reports whether a task that joins it goes before one that is there.
	Dispatch func(joining, queued *Task) bool
	// Steal lets a thread with nothing to do take the last task of another's queue.
	Steal bool
}

// What Allocate may return other than a thread.
const (
	// Anyone is the one queue that all threads take from.
	Anyone = tasking.Anyone
	// AtOnce has the thread that made the task ready run it next, if it may.
	AtOnce = tasking.AtOnce
)

// Tasking readies a region for tasks. Its threads then poll for them at each
// barrier and at its end, instead of stopping in the hardware's barrier.
func Tasking(s Scheduler) RegionClause {
	return func(o *openmp.Options) {
		o.Tasks.Enabled = true
		in := &o.Tasks.Scheduler
		in.Steal = s.Steal
		if s.Allocate != nil {
			in.Allocate = func(task *tasking.Task, q *tasking.Queues) int {
				return s.Allocate((*Task)(task), (*Queues)(q))
			}
		}
		if s.Dispatch != nil {
			in.Dispatch = func(a, b *tasking.Task) bool { return s.Dispatch((*Task)(a), (*Task)(b)) }
		}
	}
}

// WorkStealing has each thread queue the tasks that it makes ready, and run the newest. Thieves take the oldest.
func WorkStealing() Scheduler { return builtIn(tasking.WorkStealing()) }

// BreadthFirst has one queue for the team, and serves it in order.
func BreadthFirst() Scheduler { return builtIn(tasking.BreadthFirst()) }

// SchedulerNames lists what ParseScheduler knows, the default first.
func SchedulerNames() (names []string) {
	for _, s := range tasking.Schedulers() {
		names = append(names, s.Name)
	}
	return names
}

// ParseScheduler returns the built-in scheduler of a name, such as "least-work+critical-first".
func ParseScheduler(name string) (Scheduler, error) {
	for _, s := range tasking.Schedulers() {
		if s.Name == strings.ToLower(strings.Join(strings.Fields(name), "")) {
			return builtIn(s.Value), nil
		}
	}
	known := strings.Join(SchedulerNames(), ", ")
	return Scheduler{}, fmt.Errorf("there is no scheduler %q; choose from %s", name, known)
}

func builtIn(s tasking.Scheduler) Scheduler {
	return Scheduler{
		Allocate: func(task *Task, q *Queues) int { return s.Allocate(task.state(), q.state()) },
		Dispatch: func(a, b *Task) bool { return s.Dispatch(a.state(), b.state()) },
		Steal:    s.Steal,
	}
}

// Task is a task as a [Scheduler] sees it.
type Task tasking.Task

func (task *Task) state() *tasking.Task { return (*tasking.Task)(task) }

// Name is what [Named] called the task.
func (task *Task) Name() string { return task.state().Name() }

// Serial counts the team's tasks in the order of their creation.
func (task *Task) Serial() int { return task.state().Serial() }

// Seconds is the mean time of this node of a graph, or else of tasks like it. It is 0 until one has ended.
func (task *Task) Seconds() float64 { return task.state().Seconds() }

// PathAhead is the seconds from the task's start to the end of its recorded
// graph, on enough CPEs. Without one it is Seconds.
func (task *Task) PathAhead() float64 { return task.state().PathAhead() }

// Queues is what a [Scheduler] can see of a team: a table in main memory, with an entry for each thread.
type Queues tasking.Queues

func (q *Queues) state() *tasking.Queues { return (*tasking.Queues)(q) }

// Threads is the size of the team.
func (q *Queues) Threads() int { return q.state().Threads() }

// Self is the thread that made the task ready, or Anyone if that is not of the team.
func (q *Queues) Self() int { return q.state().Self() }

// Idle is how many threads have nothing to do, not even a task to wait in.
func (q *Queues) Idle() int { return q.state().Idle() }

// Serving reports whether a thread is there for tasks, and not in the region's own code, as a creator is.
func (q *Queues) Serving(thread int) bool { return q.state().Serving(thread) }

// Length is the tasks in a thread's queue, and the one that it runs.
func (q *Queues) Length(thread int) int { return q.state().Length(thread) }

// Work is the seconds that those tasks are expected to need still.
func (q *Queues) Work(thread int) float64 { return q.state().Work(thread) }
