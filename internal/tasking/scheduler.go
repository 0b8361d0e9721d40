package tasking

import (
	"cmp"
)

// A Scheduler maps tasks to threads in two phases.
type Scheduler struct {
	Allocate Allocator
	Dispatch Dispatcher
	// Steal lets a thread with nothing to do take the last task of another's queue.
	Steal bool
}

// An Allocator chooses the queue of a task that has become ready: a thread's,
// or Anyone or AtOnce. It is charged for the entries of Queues that it reads.
type Allocator func(task *Task, queues *Queues) (thread int)

// A Dispatcher orders a queue. It reports whether a task that joins it goes before one that is there.
type Dispatcher func(joining, queued *Task) bool

// What an Allocator may return other than a thread.
const (
	// Anyone is the one queue that all threads take from.
	Anyone = -1
	// AtOnce has the thread that made the task ready run it next, if it may.
	AtOnce = -2
)

// BreadthFirst has one queue for the team, and serves it in order.
func BreadthFirst() Scheduler {
	return Scheduler{Allocate: func(*Task, *Queues) int { return Anyone }, Dispatch: oldest}
}

// workFirst has a thread run the task that it has just made ready. The parent's
// frame cannot leave LDM, so while a thread is idle it gets the child instead.
func workFirst() Scheduler {
	allocate := func(_ *Task, q *Queues) int {
		if q.Idle() > 0 {
			return q.Self()
		}
		return AtOnce
	}
	return Scheduler{Allocate: allocate, Dispatch: newest, Steal: true}
}

// WorkStealing has each thread queue the tasks that it makes ready, and run the newest. Thieves take the oldest.
func WorkStealing() Scheduler {
	return Scheduler{Allocate: func(_ *Task, q *Queues) int { return q.Self() }, Dispatch: newest, Steal: true}
}

// inOrder is for a thread that has no one to hand tasks to.
func inOrder() Scheduler {
	return Scheduler{
		Allocate: func(*Task, *Queues) int { return AtOnce },
		Dispatch: func(a, b *Task) bool { return a.serial < b.serial },
	}
}

// roundRobin deals tasks to the threads in turn.
func roundRobin(task *Task, q *Queues) int { return task.Serial() % q.Threads() }

// shortestQueue picks the thread with the fewest tasks.
func shortestQueue(_ *Task, q *Queues) int { return q.least(anyThread, q.lengthOf) }

// leastWork picks the thread that is expected to be done first.
func leastWork(_ *Task, q *Queues) int {
	// The length tells apart the queues of tasks that have not been timed yet.
	return q.least(anyThread, func(thread int) float64 { return q.Work(thread) + 1e-12*q.lengthOf(thread) })
}

func anyThread(int) bool { return true }

// oldest is first in, first out.
func oldest(_, _ *Task) bool { return false }

// newest is last in, first out.
func newest(_, _ *Task) bool { return true }

// shortest runs the task with the least recorded time first.
func shortest(a, b *Task) bool { return a.Seconds() < b.Seconds() }

// longest runs the task with the most recorded time first.
func longest(a, b *Task) bool { return a.Seconds() > b.Seconds() }

// criticalFirst runs the task with the longest path ahead of it first.
func criticalFirst(a, b *Task) bool { return a.PathAhead() > b.PathAhead() }

// Name is the task's label, if it has one.
func (task *Task) Name() string { return task.spec.Name }

// Serial counts the team's tasks in the order of their creation.
func (task *Task) Serial() int { return task.serial }

// Seconds is the mean time of this node of a graph, or else of tasks like it. It is 0 until one has ended.
func (task *Task) Seconds() float64 { return task.estimate.Seconds() }

// PathAhead is the seconds from the task's start to the end of its recorded
// graph, on enough CPEs. Without one it is Seconds.
func (task *Task) PathAhead() float64 {
	if task.node != nil {
		return cmp.Or(task.node.ahead, task.estimate).Seconds()
	}
	return task.Seconds()
}

// Named is a policy with the name that users know it by.
type Named[T any] struct {
	Name  string
	Value T
}

// Schedulers lists the built-in ones, the default first.
func Schedulers() []Named[Scheduler] {
	all := []Named[Scheduler]{{"steal", WorkStealing()}, {"breadth-first", BreadthFirst()}, {"work-first", workFirst()}}
	allocators := []Named[Allocator]{
		{"round-robin", roundRobin}, {"shortest-queue", shortestQueue}, {"least-work", leastWork},
	}
	dispatchers := []Named[Dispatcher]{
		{"oldest", oldest}, {"newest", newest}, {"shortest", shortest}, {"longest", longest},
		{"critical-first", criticalFirst},
	}
	// These are HiPART's schedulers: a task stays with the thread that it is allocated to.
	for _, a := range allocators {
		for _, d := range dispatchers {
			all = append(all, Named[Scheduler]{a.Name + "+" + d.Name, Scheduler{Allocate: a.Value, Dispatch: d.Value}})
		}
	}
	return all
}
