package gomp

import (
	"cmp"
	"fmt"
	"strings"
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
	return Scheduler{Allocate: func(*Task, *Queues) int { return Anyone }, Dispatch: Oldest}
}

// WorkFirst has a thread run the task that it has just made ready. The parent's
// frame cannot leave LDM, so while a thread is idle it gets the child instead.
func WorkFirst() Scheduler {
	allocate := func(_ *Task, q *Queues) int {
		if q.Idle() > 0 {
			return q.Self()
		}
		return AtOnce
	}
	return Scheduler{Allocate: allocate, Dispatch: Newest, Steal: true}
}

// WorkStealing has each thread queue the tasks that it makes ready, and run the newest. Thieves take the oldest.
func WorkStealing() Scheduler {
	return Scheduler{Allocate: func(_ *Task, q *Queues) int { return q.Self() }, Dispatch: Newest, Steal: true}
}

// TwoPhase is HiPART's scheduler: a task stays with the thread that it is allocated to.
func TwoPhase(allocate Allocator, dispatch Dispatcher) Scheduler {
	return Scheduler{Allocate: allocate, Dispatch: dispatch}
}

// inOrder is for a thread that has no one to hand tasks to.
func inOrder() Scheduler {
	return Scheduler{
		Allocate: func(*Task, *Queues) int { return AtOnce },
		Dispatch: func(a, b *Task) bool { return a.serial < b.serial },
	}
}

// RoundRobin deals tasks to the threads in turn.
func RoundRobin(task *Task, q *Queues) int { return task.Serial() % q.Threads() }

// ShortestQueue picks the thread with the fewest tasks.
func ShortestQueue(_ *Task, q *Queues) int { return q.least(anyThread, q.lengthOf) }

// LeastWork picks the thread that is expected to be done first.
func LeastWork(_ *Task, q *Queues) int {
	// The length tells apart the queues of tasks that have not been timed yet.
	return q.least(anyThread, func(thread int) float64 { return q.Work(thread) + 1e-12*q.lengthOf(thread) })
}

func anyThread(int) bool { return true }

// Oldest is first in, first out.
func Oldest(_, _ *Task) bool { return false }

// Newest is last in, first out.
func Newest(_, _ *Task) bool { return true }

// Shortest runs the task with the least recorded time first.
func Shortest(a, b *Task) bool { return a.Seconds() < b.Seconds() }

// Longest runs the task with the most recorded time first.
func Longest(a, b *Task) bool { return a.Seconds() > b.Seconds() }

// CriticalFirst runs the task with the longest path ahead of it first.
func CriticalFirst(a, b *Task) bool { return a.PathAhead() > b.PathAhead() }

// Name is what [Named] called the task.
func (task *Task) Name() string { return task.name }

// Serial counts the team's tasks in the order of their creation.
func (task *Task) Serial() int { return task.serial }

// Seconds is the mean time of this node of a graph, or else of tasks like it. It is 0 until one has ended.
func (task *Task) Seconds() float64 { return task.estimate.Seconds() }

// PathAhead is the seconds from the task's start to the end of its replayed graph, on enough CPEs. Without one it is Seconds.
func (task *Task) PathAhead() float64 {
	if task.node != nil {
		return cmp.Or(task.node.ahead, task.estimate).Seconds()
	}
	return task.Seconds()
}

type named[T any] struct {
	name  string
	value T
}

func schedulers() []named[Scheduler] {
	all := []named[Scheduler]{{"steal", WorkStealing()}, {"breadth-first", BreadthFirst()}, {"work-first", WorkFirst()}}
	for _, a := range []named[Allocator]{{"round-robin", RoundRobin}, {"shortest-queue", ShortestQueue}, {"least-work", LeastWork}} {
		for _, d := range []named[Dispatcher]{{"oldest", Oldest}, {"newest", Newest}, {"shortest", Shortest}, {"longest", Longest}, {"critical-first", CriticalFirst}} {
			all = append(all, named[Scheduler]{a.name + "+" + d.name, TwoPhase(a.value, d.value)})
		}
	}
	return all
}

// SchedulerNames lists what ParseScheduler knows, the default first.
func SchedulerNames() (names []string) {
	for _, s := range schedulers() {
		names = append(names, s.name)
	}
	return names
}

// ParseScheduler returns the built-in scheduler of a name, such as "least-work+critical-first".
func ParseScheduler(name string) (Scheduler, error) {
	for _, s := range schedulers() {
		if s.name == strings.ToLower(strings.Join(strings.Fields(name), "")) {
			return s.value, nil
		}
	}
	return Scheduler{}, fmt.Errorf("there is no scheduler %q; choose from %s", name, strings.Join(SchedulerNames(), ", "))
}
