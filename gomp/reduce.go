package gomp

import (
	"slices"
	"sync"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/mem"
)

// Op is how a reduction combines two values.
type Op = athread.Op

// The operations.
const (
	Sum     = athread.Sum
	Product = athread.Product
	Min     = athread.Min
	Max     = athread.Max
)

// Reduce combines one value from each thread of the team, in the order of their
// numbers, and gives all of them the result. It is a barrier too.
//
// Each thread stores its value to main memory, thread 0 combines them, and all
// load the result.
func Reduce[T mem.Elem](t *Thread, op Op, value T) T {
	if t.aloneOnMPE() {
		return value
	}
	sim := t.Sim()
	sim.SyncMachine()
	s := t.nextShare()
	if s.value == nil {
		s.value = make([]T, t.team.size)
	}
	values := s.value.([]T)
	values[t.id] = value
	sim.Uncached(0, t.partial(), wordBytes, true)
	t.Barrier()
	if t.id == 0 {
		for _, other := range values[1:] {
			values[0] = cores.Combine(op, values[0], other)
		}
		combinePartials(t.Core, t.partial(), len(values))
		sim.Uncached(0, t.partial(), wordBytes, true)
	}
	t.Barrier()
	sim.Uncached(0, t.partial(), wordBytes, false)
	return values[0]
}

// Broadcast gives the whole team the value of the one thread that is the
// source, as copyprivate does. It is a barrier too.
func Broadcast[T any](t *Thread, source bool, value T) T {
	if t.aloneOnMPE() {
		return value
	}
	sim := t.Sim()
	sim.SyncMachine()
	s := t.nextShare()
	if source {
		s.value = value
		sim.Uncached(0, t.team.counter(), wordBytes, true)
	}
	t.Barrier()
	if !source {
		sim.Uncached(0, t.team.counter(), wordBytes, false)
	}
	return s.value.(T)
}

// Reduction is the reduction clause of a region: it spans teams and groups,
// needs no barrier, and is read by the host after the region.
type Reduction[T mem.Elem] struct {
	op Op
	// Groups add on separate host threads. Keeping each thread's part apart
	// makes the result independent of their order.
	mutex   sync.Mutex
	parts   []*T // by rank
	process *mem.Process
}

// NewReduction returns a reduction that nothing has been added to.
func NewReduction[T mem.Elem](op Op) *Reduction[T] { return &Reduction[T]{op: op} }

// Add combines a value into the thread's private part.
func (r *Reduction[T]) Add(t *Thread, value T) {
	t.Overhead(t.Sim().Pipeline.Core.FloatCycles)
	if !slices.Contains(t.reductions, any(r)) {
		t.reductions = append(t.reductions, r)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if missing := t.rank + 1 - len(r.parts); missing > 0 {
		r.parts = append(r.parts, make([]*T, missing)...)
	}
	if part := r.parts[t.rank]; part != nil {
		*part = cores.Combine(r.op, *part, value)
	} else {
		r.parts[t.rank] = new(value)
	}
	r.process = t.team.runtime.mpe.Process()
}

// Value combines the threads' parts in order. With none it is 1 for a product, and otherwise 0.
func (r *Reduction[T]) Value() T {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.process == nil {
		if r.op == Product {
			return 1
		}
		return 0
	}
	r.process.HostOnly("reads a Reduction", "read it after the region, or use gomp.Reduce")
	parts := slices.DeleteFunc(slices.Clone(r.parts), func(part *T) bool { return part == nil })
	value := *parts[0]
	for _, part := range parts[1:] {
		value = cores.Combine(r.op, value, *part)
	}
	return value
}

func (t *Thread) partial() memory.Addr {
	return t.team.runtime.words + partialsAt + memory.Addr(t.rank*wordBytes)
}

// storePartials ends a thread's region by handing its parts to the MPE.
func (t *Thread) storePartials() {
	for range t.reductions {
		t.Sim().Uncached(t.team.runtime.site, t.partial(), wordBytes, true)
	}
	stored := &t.team.partials[t.rank]
	*stored = max(*stored, len(t.reductions))
}

// loadPartials has the MPE combine them.
func (r *region) loadPartials() {
	for range slices.Max(r.partials) {
		combinePartials(r.runtime.mpe.Core, r.runtime.words+partialsAt, len(r.partials))
	}
}

func combinePartials(c *mem.Core, addr memory.Addr, n int) {
	sim := c.Sim()
	sim.Loop(float64(n*sim.Pipeline.Core.FloatCycles), int64(n), n, []memory.Stream{{Addr: addr, Stride: wordBytes, Size: wordBytes}})
}
