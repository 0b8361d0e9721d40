package gomp

import (
	"slices"
	"sync"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/internal/offload/openmp"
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
func Reduce[T mem.Elem](t *Thread, op Op, value T) T { return openmp.Reduce(t.state(), op, value) }

// Reduction is the reduction clause of a region: it spans teams and groups,
// needs no barrier, and is read by the host after the region.
type Reduction[T mem.Elem] struct {
	op Op
	// Groups add on separate host threads. Keeping each thread's part apart
	// makes the result independent of their order.
	mutex   sync.Mutex
	parts   []*T // by rank
	process *gofront.Process
}

// NewReduction returns a reduction that nothing has been added to.
func NewReduction[T mem.Elem](op Op) *Reduction[T] { return &Reduction[T]{op: op} }

// Add combines a value into the thread's private part.
func (r *Reduction[T]) Add(t *Thread, value T) {
	t.Overhead(t.state().Fixed().Pipeline.Core.FloatCycles)
	t.state().JoinReduction(r)
	rank := t.state().Rank()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if missing := rank + 1 - len(r.parts); missing > 0 {
		r.parts = append(r.parts, make([]*T, missing)...)
	}
	if part := r.parts[rank]; part != nil {
		*part = cores.Combine(r.op, *part, value)
	} else {
		r.parts[rank] = new(value)
	}
	r.process = t.state().MPE().Process()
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
