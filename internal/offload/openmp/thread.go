package openmp

import (
	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/internal/tasking"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
)

// Thread is one CPE's, or the MPE's, part in a region. It must export no
// field of its own, since the Thread of package gomp would have it too.
type Thread struct {
	*mem.Core

	cpe      *cores.CPE // nil on the MPE
	team     *team
	forks    *forkGroup // the CPEs that it can fork, if any
	id, rank int
	// How many of each the thread has been through.
	shares, singles int
	reductions      []any
	ordered         *Workshare // the ordered loop that it is in
	tasks           tasking.Thread
	data            any
	personal        *bool // see check.Core.Personal
}

// Fixed is that of the thread's gofront.Core.
func (t *Thread) Fixed() *cg.Core { return t.meter().Fixed() }

func (t *Thread) meter() *gofront.Core { return gofront.Of(t.Core) }

// Data is what the front end that runs the thread has left with it.
func (t *Thread) Data() any { return t.data }

// SetData leaves something.
func (t *Thread) SetData(data any) { t.data = data }

// Rank is that of the thread's CPE, or its number among threads that share the MPE.
func (t *Thread) Rank() int { return t.rank }

// MPE is the management core of the thread's process.
func (t *Thread) MPE() *cores.MPE { return t.team.runtime.mpe }

// ID is the thread's number in its team.
func (t *Thread) ID() int { return t.id }

// OwnID is ID for the program, which may pick data of the thread's own by it.
func (t *Thread) OwnID() int {
	*t.personal = true
	return t.id
}

// OwnCPE is CPE for the program, which may ask it for its number.
func (t *Thread) OwnCPE() *athread.CPE {
	*t.personal = true
	return t.CPE()
}

// Threads is the size of the team.
func (t *Thread) Threads() int { return t.team.size }

// Team is the number of the thread's team.
func (t *Thread) Team() int { return t.team.number }

// Teams is the number of teams in the region.
func (t *Thread) Teams() int { return t.team.teams }

// Parent is the thread that forked this one's team, or nil if this is an initial thread.
func (t *Thread) Parent() *Thread { return t.team.parent }

// CPE is the core under the thread, for Athread calls inside a region. It is nil on the MPE.
func (t *Thread) CPE() *athread.CPE { return (*athread.CPE)(t.cpe) }

// StackInLDM reports where the thread's automatic arrays lie. The serial part
// of a region has them in main memory, where the threads that it forks can reach them.
func (t *Thread) StackInLDM() bool { return t.cpe != nil && t.Parent() != nil && !t.team.StackInMain }

// aloneOnMPE reports whether there is nobody to share with or wait for, so that constructs are free.
func (t *Thread) aloneOnMPE() bool { return t.cpe == nil && t.team.size == 1 }

// Scope runs f, and releases the private arrays that it took.
func (t *Thread) Scope(f func()) {
	switch {
	case t.cpe != nil:
		t.cpe.Scope(f)
	case t.Fixed().Threads.Shared(): // other threads' arrays may lie above them by then
		f()
	default:
		t.team.runtime.mpe.Scope(f)
	}
}
