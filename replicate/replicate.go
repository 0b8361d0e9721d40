// Package replicate runs a task several times, each on its own copy of the
// data that it writes, and keeps the result that wins a vote. It is HiPART's
// replicated clause.
package replicate

import (
	"fmt"
	"slices"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/mem"
)

// Strategy says how the replicas of a task are kept apart.
type Strategy uint8

// The strategies.
const (
	Anywhere        Strategy = 0
	Spatial         Strategy = 1 // on different CPEs
	Temporal        Strategy = 2 // one after another
	SpatialTemporal          = Spatial | Temporal
)

// Part is N elements of an array, from At on.
type Part[T mem.Elem] struct {
	Array *mem.Array[T]
	At, N int
}

// Body is a task that writes nothing but out, which is its replica's own.
type Body[T mem.Elem] func(t *gomp.Thread, out Part[T])

// Options describes a Set.
type Options[T mem.Elem] struct {
	// Replicas counts the original too. With less than 2, tasks are plain ones.
	Replicas int
	Strategy Strategy
	// Vote returns the index of the copy to keep, or -1 if none can be trusted.
	// Without it each element is decided by a majority.
	Vote func(t *gomp.Thread, copies []Part[T]) int
	// Longest is the most elements that a task writes.
	Longest int
	// Creators is how many CPEs, from the first on, create tasks. Each has
	// copies for InFlight tasks; later ones wait for those to be free.
	Creators, InFlight int
}

// Set creates replicated tasks, and holds their copies.
type Set[T mem.Elem] struct {
	Options[T]
	copies   *mem.Array[T]
	created  []int // by creator
	outvoted []int // by the CPE that counted the votes
}

// New returns a set whose copies lie in an array called "replicas".
func New[T mem.Elem](owner mem.Owner, o Options[T]) *Set[T] {
	o.Creators, o.InFlight = max(o.Creators, 1), max(o.InFlight, 1)
	s, config := &Set[T]{Options: o, created: make([]int, o.Creators)}, owner.Process().Machine.Config
	s.outvoted = make([]int, config.Groups*config.CPEs)
	if o.Replicas > 1 {
		s.copies = mem.New[T](owner, "replicas", o.Creators*o.InFlight*o.Replicas*o.Longest)
	}
	return s
}

// Outvoted counts the tasks so far in which a replica was overruled.
func (s *Set[T]) Outvoted() (tasks int) {
	for _, n := range s.outvoted {
		tasks += n
	}
	return tasks
}

// Task is a task that updates out, or with a Private one, overwrites it.
type Task[T mem.Elem] struct {
	Out Part[T]
	// Private is replica_private: a copy starts with no value. Otherwise it is
	// replica_firstprivate, and starts as Out.
	Private bool
	Body    Body[T]
	// Variants are other versions of Body. The replicas take Body and these in turn.
	Variants []Body[T]
}

// Create creates a task. It depends on the first element of Out as InOut does,
// and the clauses give its inputs and the rest. On the MPE it is not replicated.
func (s *Set[T]) Create(t *gomp.Thread, task Task[T], clauses ...gomp.TaskClause) {
	meter := gofront.Of(t)
	defer meter.Pin(meter.Pin(gofront.Caller(t)))
	s.create(t, task, func() []Part[T] { return s.take(t.CPE().Rank(), task.Out.N) }, clauses)
}

// Run is Create for one task, which it waits for. The array has room for the
// copies, side by side. It reports whether a replica was overruled.
func Run[T mem.Elem](t *gomp.Thread, o Options[T], task Task[T], room *mem.Array[T], clauses ...gomp.TaskClause) bool {
	meter := gofront.Of(t)
	defer meter.Pin(meter.Pin(gofront.Caller(t)))
	config := t.Sim().Machine().Config
	o.Creators, o.InFlight, o.Longest = 1, 1, task.Out.N
	s := &Set[T]{Options: o, copies: room, created: []int{0}, outvoted: make([]int, config.Groups*config.CPEs)}
	t.TaskGroup(func() { s.create(t, task, func() []Part[T] { return s.take(0, task.Out.N) }, clauses) })
	return s.Outvoted() > 0
}

func (s *Set[T]) create(t *gomp.Thread, task Task[T], take func() []Part[T], clauses []gomp.TaskClause) {
	out := task.Out
	if s.Replicas < 2 || t.CPE() == nil {
		clauses = append(slices.Clip(clauses), gomp.InOut(out.Array, out.At))
		t.Task(func(t *gomp.Thread) { task.Body(t, out) }, clauses...)
		return
	}
	site, bodies := gofront.Caller(t), append([]Body[T]{task.Body}, task.Variants...)
	copies := take()
	counting := []gomp.TaskClause{gomp.Named("vote"), gomp.InOut(out.Array, out.At)}
	for i, own := range copies {
		dependences := []gomp.TaskClause{gomp.In(out.Array, out.At), gomp.Out(own.Array, own.At)}
		t.Task(func(t *gomp.Thread) {
			if !task.Private {
				copyPart(t, site, own, out)
			}
			bodies[i%len(bodies)](t, own)
		}, slices.Concat(clauses, s.apart(t, copies, i), dependences)...)
		counting = append(counting, gomp.In(own.Array, own.At))
	}
	t.Task(func(t *gomp.Thread) { s.count(t, site, out, copies) }, counting...)
}

// take returns a creator's next copies. Its tasks' dependences on them say when they are free.
func (s *Set[T]) take(creator, n int) (copies []Part[T]) {
	if creator >= s.Creators || n > s.Longest {
		panic(fmt.Sprintf("CPE %d replicates a task of %d elements, but the set is for %d creators and %d elements",
			creator, n, s.Creators, s.Longest))
	}
	slot := creator*s.InFlight + s.created[creator]%s.InFlight
	s.created[creator]++
	for i := range s.Replicas {
		copies = append(copies, Part[T]{s.copies, (slot*s.Replicas + i) * s.Longest, n})
	}
	return copies
}

// apart is the clauses that keep replica i from the others.
func (s *Set[T]) apart(t *gomp.Thread, copies []Part[T], i int) (clauses []gomp.TaskClause) {
	if s.Strategy&Temporal != 0 && i > 0 {
		clauses = append(clauses, gomp.In(s.copies, copies[i-1].At))
	}
	if s.Strategy&Spatial != 0 {
		if t.Threads() < s.Replicas {
			panic(fmt.Sprintf("%d replicas cannot run on different CPEs in a team of %d", s.Replicas, t.Threads()))
		}
		var threads []int
		for thread := i; thread < t.Threads(); thread += s.Replicas {
			threads = append(threads, thread)
		}
		clauses = append(clauses, gomp.On(threads...))
	}
	return clauses
}
