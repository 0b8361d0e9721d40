package run

import (
	"cmp"
	"io"

	"github.com/swrun/swrun/internal/resilience/fault"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

// Options is how to run a program. Zero values mean the defaults.
// A compiled program's worker is sent all that JSON can hold of it.
type Options struct {
	// For every program.

	Chip         chip.Chip
	Groups, CPEs int
	CacheKB      *int
	StackInMain  bool
	// StopAfter ends the run after that many kernel launches.
	StopAfter int
	Allow     []finding.Kind
	// Faults is what swrun inject does to the run.
	Faults *fault.Plan
	// Protect is the defence against faults, if any.
	Protect Protection
	// Replay holds the switches of that defence, as --replay gives them.
	Replay map[string]string
	// Advise adds advice to the record, at some cost in host time.
	Advise bool
	// Trace is sent the main run's timeline as Chrome trace JSON, cut at TraceLimit bytes.
	Trace      io.Writer `json:"-"`
	TraceLimit int64
	// Afresh simulates repeated work again. It changes host time only.
	Afresh bool
	// Found is told of each finding of a Go workload's main run, while that goes on.
	Found func(finding.Finding) `json:"-"`
	// Threads and RunAhead change host time only; see cg.Config.
	Threads, RunAhead int

	// For Go workloads.

	Size    Size
	Options map[string]string
	// Kernel picks one kernel to simulate. The rest is computed, but takes no time.
	Kernel string
	// Progress is told the fraction done after each of the workload's Steps.
	Progress func(done float64) `json:"-"`
	// Watch is called before each region, and what it returns after, for timing the host.
	Watch func(name string, serial bool) (done func()) `json:"-"`
	// Apart, if set, makes the further runs that the workload asks for itself.
	Apart Program `json:"-"`
	// Untimed runs the workload as plain Go on one thread, with no model.
	Untimed bool

	// For compiled programs.

	// Reached is told now and then how far the run has come.
	Reached func(Reached) `json:"-"`
	// Slave lists the source files to compile for the CPEs.
	Slave []string
	// FromSource says that swrun has built the program, with flags of its own choice. The front end sets it.
	FromSource bool
	// WholeTeams names the regions that a baseline must run with all their threads, as an earlier one has found.
	WholeTeams []string
	// Debug runs the program under gdb, which starts with DebugCommands.
	Debug         bool
	DebugCommands []string
	// BaselineProgram is a program or source file that stands for the target in the baseline.
	BaselineProgram string
	// Rebuilt is a linked program that stands for the target, as swrun port has built it.
	Rebuilt string
	// VerdictProgram is the target as it is built for verdicts, if it is no source file.
	VerdictProgram string
	// ForVerdicts marks the run that finds the Verdicts, which advice is then given. The front end sets both.
	ForVerdicts bool
	Verdicts    []record.LoopVerdict
	// Ranks is the number of MPI processes. With 0 it is 1, or as many as the user's mpiexec has started.
	Ranks int
	// Kills lists the ranks to stop.
	Kills []fault.Kill
	// RanksPerChip is how many of them share a chip. With 0 it is as many as fit.
	RanksPerChip int
	Segments     Segments
	// Seed chooses the entropy that the program draws. Each rank has a stream of its own.
	Seed uint64
	// SharedKB is what each CPE gives to shared LDM, and SharedMode the vendor's number for who shares it.
	SharedKB, SharedMode int
}

// Reached is how far a compiled program has come. Nothing says how far it will go.
type Reached struct {
	Seconds  float64 // simulated
	Launches int
	Baseline bool
}

// Size is how large a problem a workload should set up.
type Size string

// Protection is a defence against bit flips. The empty one is none.
type Protection string

// The protections.
const (
	Replay    Protection = "replay"
	Replicate Protection = "replicate"
)

// Segments is the memory that a bsub job asks for. A zero or nil leaves it to us.
type Segments struct {
	ShareMB     int // each core group's heap and globals
	CrossMB     *int
	HostStackMB int
	PrivateMB   int  // each CPE's heap, and its stack in main memory
	CrossMalloc bool // the MPE's malloc draws on the cross segment
}

// Machine is the machine that the options ask for.
func (o Options) Machine() cg.Config {
	return cg.Config{
		Chip:        cmp.Or(o.Chip, chip.Default()),
		Groups:      o.Groups,
		CPEs:        o.CPEs,
		CacheKB:     o.CacheKB,
		StackInMain: o.StackInMain,
		SharedKB:    o.SharedKB,
		SharedMode:  o.SharedMode,
		Allow:       o.Allow,
		Audit:       o.Advise,
		Threads:     o.Threads,
		RunAhead:    o.RunAhead,
	}
}
