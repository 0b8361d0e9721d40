package openmp

import (
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/mem"
)

// Reduce combines one value from each thread of the team, in the order of their
// numbers, and gives all of them the result. It is a barrier too.
//
// Each thread stores its value to main memory, thread 0 combines them, and all
// load the result.
func Reduce[T mem.Elem](t *Thread, op cores.Op, value T) T {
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

func (t *Thread) partial() memory.Addr {
	return t.team.runtime.words + partialsAt + memory.Addr(t.rank*wordBytes)
}

// JoinReduction notes that the thread has a private part of a region's reduction.
func (t *Thread) JoinReduction(r any) {
	if !slices.Contains(t.reductions, r) {
		t.reductions = append(t.reductions, r)
	}
}

// storePartials ends a thread's region by handing its parts to the MPE.
func (t *Thread) storePartials() {
	for range t.reductions {
		t.meter().Do(0, func() { t.Sim().Uncached(t.team.runtime.site, t.partial(), wordBytes, true) })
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
	partials := []memory.Stream{{Addr: addr, Stride: wordBytes, Size: wordBytes}}
	sim.Loop(float64(n*sim.Pipeline.Core.FloatCycles), int64(n), n, partials)
}
