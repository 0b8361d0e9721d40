package gomp

import (
	"github.com/swrun/swrun/internal/tasking"
	"github.com/swrun/swrun/mem"
)

// A TaskClause modifies a task.
type TaskClause = tasking.Clause

// In has a task wait for the earlier siblings that write an element. The
// element may stand for more, such as the tile that it begins.
func In[T mem.Elem](a *mem.Array[T], i int) TaskClause { return tasking.Depend(placeOf(a, i), false) }

// Out has a task wait for the earlier siblings that read or write an element.
func Out[T mem.Elem](a *mem.Array[T], i int) TaskClause { return tasking.Depend(placeOf(a, i), true) }

// InOut is Out for a task that reads the element too.
func InOut[T mem.Elem](a *mem.Array[T], i int) TaskClause { return Out(a, i) }

func placeOf[T mem.Elem](a *mem.Array[T], i int) uint64 { return uint64(a.Span(i, 1).Addr()) }

// Named labels a task in findings and graphs. Tasks of one name are expected
// to take the same time, as those of one source line otherwise are.
func Named(name string) TaskClause { return func(s *tasking.Spec) { s.Name = name } }

// Priority puts a task ahead of those with a lower one in its queue. The default is 0.
func Priority(n int) TaskClause { return func(s *tasking.Spec) { s.Priority = n } }

// If with false has the creator run the task before it goes on, which needs no queue and no flush.
func If(deferred bool) TaskClause { return func(s *tasking.Spec) { s.Undeferred = !deferred } }

// Final gives all the descendants of a task If(false).
func Final() TaskClause { return func(s *tasking.Spec) { s.Final = true } }

// On binds a task to one of these threads, whose numbers wrap round the team. The MPE ignores it.
func On(threads ...int) TaskClause { return func(s *tasking.Spec) { s.On = append(s.On, threads...) } }

// NotOn keeps a task off these threads.
func NotOn(threads ...int) TaskClause {
	return func(s *tasking.Spec) { s.NotOn = append(s.NotOn, threads...) }
}

// Near puts a task in a thread's queue, whatever the scheduler would choose. It may be stolen from there.
func Near(thread int) TaskClause { return func(s *tasking.Spec) { s.Near = max(thread, Anyone) } }

// Attach holds a task back until an event is fulfilled.
func Attach(e *Event) TaskClause { return func(s *tasking.Spec) { s.Attach = append(s.Attach, e) } }

// Detach has a task count as complete only once it has ended and an event is fulfilled.
func Detach(e *Event) TaskClause { return func(s *tasking.Spec) { s.Detach = e } }

// Fulfils has a task fulfil an event as it ends. Unlike a call of
// [Thread.Fulfil], this is an edge that graphs and findings can show.
func Fulfils(e *Event) TaskClause { return func(s *tasking.Spec) { s.Fulfils = append(s.Fulfils, e) } }
