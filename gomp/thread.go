package gomp

import (
	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/internal/offload/openmp"
	"github.com/swrun/swrun/mem"
)

// Thread is one CPE's, or the MPE's, part in a region. It also has the methods of [mem.Core].
type Thread openmp.Thread

func (t *Thread) state() *openmp.Thread { return (*openmp.Thread)(t) }

// These getters convert in place: a call of state could keep a small function of the user's
// from being inlined, and the profile is exact only about the callers of inlined ones.

// ID is the thread's number in its team.
func (t *Thread) ID() int { return (*openmp.Thread)(t).OwnID() }

// Threads is the size of the team.
func (t *Thread) Threads() int { return (*openmp.Thread)(t).Threads() }

// Team is the number of the thread's team.
func (t *Thread) Team() int { return (*openmp.Thread)(t).Team() }

// Teams is the number of teams in the region.
func (t *Thread) Teams() int { return (*openmp.Thread)(t).Teams() }

// CPE is the core under the thread, for Athread calls inside a region. It is nil on the MPE.
func (t *Thread) CPE() *athread.CPE { return (*openmp.Thread)(t).OwnCPE() }

// Sleep lets simulated time pass.
func (t *Thread) Sleep(seconds float64) {
	sim := t.Sim()
	until := sim.Now() + engine.Nanoseconds(min(max(seconds, 0), engine.Never.Seconds())*1e9)
	sim.Threads.Yield()
	sim.Idle(max(until-sim.Now(), 0))
}

// Private returns an automatic array of n uncleared elements. It lies on the
// thread's stack until the region ends, or the loop trip that asked for it.
func Private[T mem.Elem](t *Thread, name string, n int) *mem.Array[T] {
	meter := gofront.Of(t)
	defer meter.Pin(meter.Pin(gofront.Caller(t)))
	switch {
	case t.state().CPE() == nil:
		return cores.HostAutomatic[T](t.state().MPE(), name, n)
	case t.state().StackInLDM():
		return athread.Local[T](t.CPE(), name, n)
	}
	return cores.Automatic[T]((*cores.CPE)(t.CPE()), name, n)
}
