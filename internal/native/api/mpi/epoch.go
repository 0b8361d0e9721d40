package mpi

import (
	"fmt"

	"github.com/swrun/swrun/internal/native/exec/process"
)

// A window's target posts an epoch, and its origins start it; they complete it,
// and the target waits. None of that takes time, but a step may never come.

// side mirrors enum side.
type side int64

const (
	target side = iota
	originator
)

type epoch struct {
	window uint64
	side   side
}

// step is a post or a completion by a rank, for this one.
type step struct {
	rank int
	side side
}

type epochs struct {
	partners map[epoch][]int
	// steps counts those that no call has waited for. To mix windows up can only hide a deadlock.
	steps map[step]int
}

func (s step) String() string {
	return fmt.Sprintf("rank %d to call %s",
		s.rank, [...]string{target: "MPI_Win_post", originator: "MPI_Win_complete"}[s.side])
}

func (r *Rank) openEpoch(f *process.Fiber, a *process.Args) uint64 {
	e := epoch{a[0], side(a[1])}
	r.partners[e] = ranksAt(a[2], a[3])
	if e.side == target {
		r.takeStep(e)
	} else {
		r.awaitSteps(f, e, target)
	}
	return 0
}

func (r *Rank) closeEpoch(f *process.Fiber, a *process.Args) uint64 {
	e := epoch{a[0], side(a[1])}
	if e.side == originator {
		r.takeStep(e)
	} else {
		r.awaitSteps(f, e, originator)
	}
	delete(r.partners, e)
	return 0
}

func (r *Rank) takeStep(e epoch) {
	for _, rank := range r.partners[e] {
		r.post(rank, notice{Subject: stepped, Source: int64(e.side)}, nil)
	}
}

func (r *Rank) awaitSteps(f *process.Fiber, e epoch, theirs side) {
	for _, rank := range r.partners[e] {
		s := step{rank, theirs}
		r.await(f, true, func() (bool, fmt.Stringer) { return r.steps[s] > 0, s })
		r.steps[s]--
	}
}
