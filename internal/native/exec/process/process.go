// Package process is a compiled program's life inside the simulator: its
// fibers, stacks, heap and clocks, and the calls with which it reaches Go.
//
// The MPE and each CPE run the program's code as fibers, all on one host
// thread. A fiber never calls Go. It names a request and switches back, and the
// goroutine of its core meters what it has traced and serves the request.
package process

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/image"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/internal/native/exec/serial"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/server"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

// Args is the arguments of a request.
type Args [8]uint64

// Handler serves a request on the goroutine of the fiber's core. It may wait in
// simulated time, and may call back into the program.
type Handler func(f *Fiber, a *Args) uint64

// Meter turns what the program's code has done into work on a core.
type Meter interface {
	// Estimated is the time so far that is estimated from the host's.
	Estimated() engine.Time
	// NoteDate says that the program has read the date.
	NoteDate()
	profile.LoopCounts
	LaunchMeter
	// Attach is called just before code runs on the core, and Drain or Discard just after.
	Attach(*cg.Core)
	Drain(*cg.Core, *profile.Calls)
	Discard(*cg.Core)
	// Copy charges for a memcpy that the runtime has made on the program's behalf.
	Copy(core *cg.Core, at memory.Site, to, from uint64, bytes int64)
	// Spawned says whether the CPEs run an Athread kernel. With a stand-in, that is charged for all their work.
	Spawned(running bool, standIn *serial.StandIn)
	// ShareMPE has a stand-in take the work of the threads that take turns on the MPE, until it is called with nil.
	ShareMPE(mpe *cg.Core, standIn *serial.StandIn)
	// Describe adds what the meter knows to the run's record.
	Describe(*record.Record)
	// Rewind makes Describe forget all since Keep, or since the start.
	Keep()
	Rewind()
	// Locate, Name and Width are those of cg.Source, for the meter's own sites.
	Locate(memory.Site) finding.Position
	Name(memory.Site, memory.Addr) string
	Width(memory.Site) int64
	// Use is that of check.Compiled, and Callers the calls by which a site was last reached.
	Use(memory.Site) check.Use
	Callers(memory.Site) []finding.Position
}

// Process is the one program that this host process runs.
type Process struct {
	Program string // an absolute path
	Options run.Options
	// Baseline keeps the target regions on the MPE.
	Baseline bool
	// Config is the machine's, with the defaults filled in.
	Config  cg.Config
	Machine *cg.Machine
	Image   *image.Image
	// Host and Server set the CPEs to work.
	Host   *athread.MPE
	Server *server.Server
	// Job must be set before Run, if there are several processes.
	Job Job
	// Stuck says that no core can advance, so that the process waits for others.
	Stuck bool
	// Meter must be set by a service.
	Meter Meter
	// Identity gives the values that a CPE's copies of some thread-local variables start with.
	Identity func(rank int) map[string]int
	// SpinsOnMessages is told of a loop that only a message can end, as cg.Core.Spins is of others.
	SpinsOnMessages func(f *Fiber, first bool)

	runtime  *gofront.Process
	handlers map[string]Handler
	byName   map[uint64]Handler // by the address of the name, which is a literal
	services []Service

	mpe        *Fiber
	mpeThreads [MostMPEThreads]*Fiber
	cpes       []*Fiber
	running    map[*cg.Core]*Fiber
	atWork     int // calls under way on CPEs
	tlsModule  uint64

	globalBytes uint64
	margin      layout.Area
	ldm         ldmPlan
	heaps       [2]*heap
	segmentUse  map[segment]uint64
	cross       cross
	io          lock
	guards      map[uint64]*lock
	sites       sites
	callChains  map[uint64][]*callChain // by the depth of their stack

	reuser
	protection
	// Readings is what the program's clocks have shown, in a campaign.
	Readings Readings

	stops    int // of fibers
	standIn  *serial.StandIn
	accounts accounts
	mistakes mistakes
	objects  *Objects
	warnings []string
	outcome  run.Outcome
	refusal  error

	unrepeatable []string

	findingShown bool // to a debugger
	exitPending  bool // the program's exit handlers have still to run
	dropsOutput  bool // it has asked for its buffered output to be dropped
}

// Service adds its handlers to a process. It is called once the program is in
// memory, before the program's constructors.
type Service func(*Process) error

// New prepares to run the program. A host process can do so only once.
func New(program string, options run.Options, role run.Role, services ...Service) (*Process, error) {
	p := &Process{
		Program: program, Options: options, Baseline: role.Baseline, Config: options.Machine(),
		segmentUse: map[segment]uint64{}, services: services, byName: map[uint64]Handler{},
		running: map[*cg.Core]*Fiber{}, guards: map[uint64]*lock{}, callChains: map[uint64][]*callChain{},
		sites: sites{
			known: map[finding.Position]memory.Site{}, callers: map[uint64]finding.Position{},
			calls: map[uint64]memory.Site{},
		},
		heaps: [2]*heap{newHeap(layout.ProgramHeap()), newHeap(layout.LibraryHeap())},
	}
	p.handlers = builtIn()
	p.beginReuse()
	var err error
	p.Image, err = image.Open(p.Program)
	if err != nil {
		return nil, err
	}
	p.Config.Source, p.Config.Threads = (*source)(p), 1
	p.runtime, err = gofront.NewProcess(p.Config, nil)
	if err != nil {
		return nil, err
	}
	p.Machine, p.Config = p.runtime.Machine, p.runtime.Machine.Config
	if cmp.Or(options.Threads, runtime.GOMAXPROCS(0)) > 1 && options.Kills == nil { // a kill needs the exact time
		p.Machine.AllowCacheThread()
	}
	// The model's own words come after the image.
	p.Machine.Memory.Reserve(int64(Simulated(layout.Runtime().Start)))
	if uint64(p.Config.Chip.LDM.KB)<<10 > layout.LDMWindow || p.ranks() > layout.MaxCPEs {
		return nil, fmt.Errorf("a compiled program can use at most %d KB of LDM and %d CPEs",
			layout.LDMWindow>>10, layout.MaxCPEs)
	}
	p.cpes = make([]*Fiber, p.ranks())
	return p, nil
}

// builtIn is the table of the requests that this package serves.
func builtIn() map[string]Handler {
	return map[string]Handler{
		"drain":          func(*Fiber, *Args) uint64 { return 0 },
		"spin":           spin,
		"start":          start,
		"not-loaded":     notLoaded,
		"exiting":        exiting,
		"exit":           exit,
		"exit-at-once":   exitAtOnce,
		"thread":         refuseThread,
		"fork":           refuseFork,
		"host-only-call": hostOnlyCall,
		"clock":          clock,
		"sleep":          sleep,
		"heap.slab":      newSlab,
		"heap.allocate":  allocate,
		"heap.free":      free,
		"heap.unmapped":  unmapped,
		"heap.size":      blockSize,
		"heap.resize":    resize,
		"heap.forget":    forgetBlock,
		"heap.invalid":   invalidBlock,
		"heap.damaged":   damagedHeap,
		"measure.start":  startMeasuring,
		"measure.stop":   stopMeasuring,
		"output":         func(f *Fiber, _ *Args) uint64 { f.BeforeOutput(); return 0 },
		"file.written":   noteWritten,
		"io.begin":       beginIO,
		"io.end":         endIO,
		"guard.acquire":  acquireGuard,
		"guard.release":  releaseGuard,
	}
}

// Serve has h answer swrun_call(name, ...).
func (p *Process) Serve(name string, h Handler) { p.handlers[name] = h }

// Warn adds a remark to the record, once.
func (p *Process) Warn(text string) {
	if !slices.Contains(p.warnings, text) {
		p.warnings = append(p.warnings, text)
	}
}

// CannotRepeat tells the record, once, why the same input may give another.
func (p *Process) CannotRepeat(why string) {
	if !slices.Contains(p.unrepeatable, why) {
		p.unrepeatable = append(p.unrepeatable, why)
	}
}

// Run runs the program to its end. An error means that swrun cannot run it.
func (p *Process) Run(args []string) (run.Outcome, error) {
	runtime.LockOSThread() // for good: libc's locks and errno belong to this thread
	loader.Begin()
	if err := p.joinChip(); err != nil {
		return run.Outcome{}, err
	}
	defer p.leaveChip()
	main, arguments := loader.Main(p.Program, args)
	err := athread.Run(context.Background(), p.runtime, func(mpe *athread.MPE) {
		p.Host, p.Server, p.accounts = mpe, server.New(mpe), newAccounts(mpe)
		p.beginGuard()
		p.MPE().Call(mpe.Sim(), MainStack, main, arguments...)
	})
	if p.Host == nil { // the runtime itself did not fit
		return run.Outcome{}, fmt.Errorf("cannot start: %s", p.Machine.Findings()[0].Message)
	}
	p.showFinding()
	return p.outcome, cmp.Or(err, p.refusal)
}

func start(f *Fiber, a *Args) uint64 {
	p := f.Process
	self, onCPE, main := a[0], a[1], a[2]
	if !layout.Image().Holds(self) {
		f.Refuse("cannot load the program at its own addresses; link it again with this swrun")
	}
	p.tlsModule = loader.Introduce(self, onCPE, main)
	f.initTLS()
	f.checkGlobals()
	f.openMargin()
	for _, v := range p.Image.Variables {
		p.interleave(v.Start, v.Bytes)
	}
	for _, service := range p.services {
		if err := service(p); err != nil {
			f.Refuse("%v", err)
		}
	}
	if tls := p.Image.TLS; tls.InLDM.Bytes+tls.Shared.Bytes > 0 || len(tls.Overlays) > 0 {
		f.OpenLDM()
	}
	p.Guard.Restart()
	return 0
}

func notLoaded(f *Fiber, a *Args) uint64 {
	f.Refuse("cannot load the program: %s", String(a[0]))
	return 0
}
