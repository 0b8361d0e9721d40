// Package replay is VOCL-FT's epoch replay. It reads the ECC counter at every
// join. If that has risen, it restores all data from the latest checkpoint,
// and the launches since then run again.
//
// The log of launches is the host's own program, which VOCL-FT takes to be safe.
// Neither a Go closure nor a compiled program's libraries can be taken back once the
// host has moved on, so its state is got back by running the program anew up to the
// checkpoint, off the clock. What that leaves in the arrays is then thrown away.
package replay

import (
	"errors"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/run/ledger"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

// Guard protects one run, through all its attempts. Every method may be called on nil.
type Guard struct {
	Options
	History
	attempt
}

// History is what one attempt hands on to the next, which may be in another process.
type History struct {
	Saved   map[uint64]saved // by the piece's key
	SavedAt int              // the regions that had run at the latest checkpoint

	StruckAt                 engine.Time // when the latest error was noticed
	Checkpoints, Recoveries  int
	CheckpointBytes          int64
	CheckpointTime, LostTime engine.Time
	SafeAt                   engine.Time // the end of the latest checkpoint or restore
}

// Program is what a guard needs of a front end.
type Program struct {
	MPE *athread.MPE
	// Launch runs a kernel on all CPEs, and waits for it.
	Launch func(groups int, kernel func(*athread.CPE))
	// Ledger returns the accounts, and whether they are open.
	Ledger func() (*ledger.Ledger, bool)
	// Data lists what a checkpoint holds.
	Data func() []Piece
	// Adapt, if set, is shown each saved copy before it is restored, beside what this attempt has in its place.
	Adapt func(saved, present []byte)
}

// attempt is what does not outlive a machine.
type attempt struct {
	program Program

	regions    int
	catchingUp bool
	ends       int  // of epochs, since the latest checkpoint
	stepEnded  bool // and no region has run since
	scratch    map[*memory.Allocation]bool
	stores     map[*byte]*memory.Allocation // the saved copies, by their first bytes
}

// AsAsked returns a guard that has saved nothing yet, with the switches of --replay, or nil if none is wanted.
func AsAsked(wanted bool, switches map[string]string) (*Guard, error) {
	if !wanted && len(switches) > 0 {
		return nil, errors.New("--replay goes with --protect replay")
	}
	options, err := Parse(switches)
	if err != nil || !wanted {
		return nil, err
	}
	return &Guard{Options: options}, nil
}

// Begin starts an attempt on a new machine.
func (g *Guard) Begin(p Program) {
	if g != nil {
		g.attempt = attempt{
			program: p, catchingUp: g.Recoveries > 0,
			scratch: map[*memory.Allocation]bool{}, stores: map[*byte]*memory.Allocation{},
		}
	}
}

func (g *Guard) machine() *cg.Machine { return g.program.MPE.Sim().Machine() }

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

// Restart is for a program whose time counts from its first line. If the
// last attempt was struck before it had a checkpoint, this one starts at that moment.
func (g *Guard) Restart() {
	if g != nil && g.catchingUp && g.Checkpoints == 0 {
		g.resume()
	}
}

// Before comes ahead of every region. Unless maySave is set, a checkpoint that is due waits for a later one.
func (g *Guard) Before(maySave bool) {
	if g == nil {
		return
	}
	switch {
	case g.catchingUp && g.regions < g.SavedAt:
	case !maySave:
		g.regions++
		return
	case g.catchingUp && g.Checkpoints > 0:
		g.resume()
	case g.catchingUp: // the first checkpoint was struck, and the host has made the input again
		g.resume()
		g.checkpoint()
	case g.Checkpoints == 0:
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
	sim := g.program.MPE.Sim()
	g.book("ECC check", func() { sim.Request(0, engine.Nanoseconds(g.machine().Config.Chip.Memory.UncachedNS)) })
	if g.machine().ECCErrors > 0 {
		sim.Exit()
	}
}

// Watch sets a timer, for a flip that keeps the program from ever coming to a Check.
// It ends the attempt once an error has gone unheeded for as long as the run had lasted.
func (g *Guard) Watch() {
	const first, last engine.Time = 1 << 20, engine.Never / 4
	m, seen := g.machine(), false
	var look func(now engine.Time)
	look = func(now engine.Time) {
		if seen {
			m.Abort()
		} else if now < last {
			seen = m.ECCErrors > 0
			m.At(2*now, look)
		}
	}
	m.At(first, look)
}

// Again is for after an attempt, however it ended: a flip can also crash or
// hang a kernel. It reports whether the attempt was struck and must be made again.
func (g *Guard) Again(m *cg.Machine) bool {
	if g == nil || m.ECCErrors == 0 {
		return false
	}
	g.StruckAt = max(g.StruckAt, m.Now())
	g.Recoveries++
	g.LostTime, g.SafeAt = g.LostTime+g.StruckAt-g.SafeAt, g.StruckAt
	return true
}

// resume takes the clock to the moment of the error, and restores the checkpoint.
func (g *Guard) resume() {
	g.catchingUp = false
	sim := g.program.MPE.Sim()
	g.book("checkpoint", func() { sim.Idle(max(min(g.CheckpointTime, g.StruckAt-sim.Now()), 0)) })
	g.book("recovery", func() {
		sim.Idle(max(g.StruckAt-sim.Now(), 0))
		g.restore()
	})
	g.LostTime, g.SafeAt = g.LostTime+sim.Now()-g.SafeAt, sim.Now()
	g.Check()
}

func (g *Guard) book(name string, call func()) {
	l, open := g.program.Ledger()
	if !open {
		call()
		g.program.MPE.Sim().Sync()
		return
	}
	l.Measure(ledger.Part{Name: name, Serial: true}, func() finding.Position { return finding.Position{} }, call)
}

// Describe adds the guard's figures to a run's metrics.
func (g *Guard) Describe(metrics map[string]float64) {
	if g != nil {
		metrics["checkpoints"], metrics["checkpoint_bytes"] = float64(g.Checkpoints), float64(g.CheckpointBytes)
		metrics["recoveries"] += float64(g.Recoveries) // the workload may have made some of its own
		metrics["recovery_seconds"] = g.LostTime.Seconds()
	}
}
