// Package replay is VOCL-FT's epoch replay. It reads the ECC counter at every
// join. If that has risen, it restores all arrays from the latest checkpoint,
// and the launches since then run again.
//
// The log of launches is the host's own program, which VOCL-FT takes to be safe.
// A Go closure cannot be called again once the host's variables have moved on, so
// those are got back by running the program anew up to the checkpoint, off the
// clock. What that leaves in the arrays is then thrown away.
package replay

import (
	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/run/ledger"
	"github.com/swrun/swrun/server"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

// Guard protects one run, through all its attempts. Every method may be called on nil.
type Guard struct {
	Options
	attempt

	saved   map[int]saved // by the array's place among the allocations
	savedAt int           // the regions that had run at the latest checkpoint

	struckAt                 engine.Time // when the latest error was noticed
	checkpoints, recoveries  int
	checkpointBytes          int64
	checkpointTime, lostTime engine.Time
	safeAt                   engine.Time // the end of the latest checkpoint or restore
}

// attempt is what does not outlive a machine.
type attempt struct {
	mpe    *athread.MPE
	server *server.Server
	ledger *ledger.Ledger

	regions    int
	catchingUp bool
	ends       int  // of epochs, since the latest checkpoint
	stepEnded  bool // and no region has run since
	scratch    map[*memory.Allocation]bool
	stores     map[*byte]*memory.Allocation // the saved copies, by their first bytes
}

// New returns a guard that has saved nothing yet.
func New(o Options) *Guard { return &Guard{Options: o} }

// Begin starts an attempt on a new machine.
func (g *Guard) Begin(mpe *athread.MPE, s *server.Server, l *ledger.Ledger) {
	if g != nil {
		g.attempt = attempt{
			mpe: mpe, server: s, ledger: l, catchingUp: g.recoveries > 0,
			scratch: map[*memory.Allocation]bool{}, stores: map[*byte]*memory.Allocation{},
		}
	}
}

func (g *Guard) machine() *cg.Machine { return g.mpe.Sim().Machine() }

// DeclareScratch says that an array holds nothing of use from one time step to the next.
func (g *Guard) DeclareScratch(a *memory.Allocation) {
	if g != nil {
		g.scratch[a] = true
	}
}

// EndStep says that a time step is over.
func (g *Guard) EndStep() {
	if g != nil {
		g.stepEnded = true
	}
}

// Before comes ahead of every region.
func (g *Guard) Before() {
	if g == nil {
		return
	}
	g.watchArrays()
	switch {
	case g.catchingUp && g.regions < g.savedAt:
	case g.catchingUp:
		g.resume()
	case g.saved == nil:
		g.checkpoint()
	case g.stepEnded || !g.HostDirty:
		g.ends++
		if g.ends >= g.Skip {
			g.checkpoint()
		}
	}
	g.regions, g.stepEnded = g.regions+1, false
}

// Check reads the counter, and ends the attempt if it has risen.
func (g *Guard) Check() {
	if g == nil {
		return
	}
	sim := g.mpe.Sim()
	g.book("ECC check", func() { sim.Request(0, engine.Nanoseconds(g.machine().Config.Chip.Memory.UncachedNS)) })
	if g.machine().ECCErrors > 0 {
		sim.Exit()
	}
}

// Again is for after an attempt, however it ended: a flip can also crash or
// hang a kernel. It reports whether the attempt was struck and must be made again.
func (g *Guard) Again(m *cg.Machine) bool {
	if g == nil || m.ECCErrors == 0 {
		return false
	}
	g.struckAt = max(g.struckAt, m.Now())
	g.recoveries++
	g.lostTime, g.safeAt = g.lostTime+g.struckAt-g.safeAt, g.struckAt
	return true
}

// resume takes the clock to the moment of the error, and restores the checkpoint.
func (g *Guard) resume() {
	g.catchingUp = false
	sim := g.mpe.Sim()
	g.book("checkpoint", func() { sim.Idle(max(min(g.checkpointTime, g.struckAt-sim.Now()), 0)) })
	g.book("recovery", func() {
		sim.Idle(max(g.struckAt-sim.Now(), 0))
		g.restore()
	})
	g.lostTime, g.safeAt = g.lostTime+sim.Now()-g.safeAt, sim.Now()
	g.Check()
	if g.saved == nil { // the first checkpoint was struck, and the host has made the input again
		g.checkpoint()
	}
}

func (g *Guard) book(name string, call func()) {
	g.ledger.Measure(ledger.Part{Name: name, Serial: true}, func() finding.Position { return finding.Position{} }, call)
}

// Describe adds the guard's figures to a run's metrics.
func (g *Guard) Describe(metrics map[string]float64) {
	if g != nil {
		metrics["checkpoints"], metrics["checkpoint_bytes"] = float64(g.checkpoints), float64(g.checkpointBytes)
		metrics["recoveries"] += float64(g.recoveries) // the workload may have made some of its own
		metrics["recovery_seconds"] = g.lostTime.Seconds()
	}
}
