package process

import (
	"runtime/debug"

	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

// Fiber is a thread of the program: the MPE's or one CPE's stacks and
// thread-local variables. Any core can be charged for what it runs.
type Fiber struct {
	Process *Process
	// Rank is finding.MPE, or 64 * group + CPE.
	Rank int
	// Core is that of the innermost Call.
	Core *cg.Core
	// Data is for the service that runs the fiber.
	Data any
	// Spawned says that it runs an Athread kernel, not a target region.
	Spawned bool

	thread  int // of an MPE's fiber; 0 runs main
	self    loader.Self
	stacks  [2]*stack
	context *loader.Context // of the innermost Call
	top     uint64          // where that call's frames begin
	writes  *writeLog       // nil unless Writes is under way
	calls   profile.Calls
	// repeated is its latest stop, if the model is going over one of a recording.
	repeated *stop
	// calledBack says that a Call has returned since it last spun, as when a taskyield has run a task.
	calledBack bool

	moreTLS          []loader.TLSPlace
	failedAllocation *check.Problem       // what to say if its latest failed LDM allocation is used
	earlierBlocks    []*memory.Allocation // what its LDM heap held when the present spawn began
}

func (p *Process) ranks() int { return p.Config.Groups * chip.CPEs }

// MPE returns the fiber that runs main.
func (p *Process) MPE() *Fiber {
	if p.mpe == nil {
		p.mpe = &Fiber{Process: p, Rank: finding.MPE}
	}
	return p.mpe
}

// MostMPEThreads is how many threads can take turns on the MPE.
const MostMPEThreads = 256

// MPEThread returns the fiber of one of them. Number 0 runs main.
func (p *Process) MPEThread(number int) *Fiber {
	if number == 0 {
		return p.MPE()
	}
	if p.mpeThreads[number] == nil {
		p.mpeThreads[number] = &Fiber{Process: p, Rank: finding.MPE, thread: number}
	}
	return p.mpeThreads[number]
}

// CPE returns the fiber of a CPE, counted over all groups.
func (p *Process) CPE(rank int) *Fiber {
	if p.cpes[rank] == nil {
		p.cpes[rank] = &Fiber{Process: p, Rank: rank}
	}
	return p.cpes[rank]
}

// callerWord is the one in which the Athread glue leaves its return address.
const callerWord = 0

// Words is what the fiber's C code sees as swrun_self.words.
func (f *Fiber) Words() *[8]uint64 { return &f.self.Words }

// Call runs one of the program's functions, with up to six integer arguments, to
// its return. It must be called on the goroutine of core, which is charged for it.
func (f *Fiber) Call(core *cg.Core, where Stack, function uint64, args ...uint64) uint64 {
	debug.SetPanicOnFault(true) // a handler that follows the program's bad pointer makes a finding
	p, c := f.Process, new(loader.Context)
	outerCore, outerContext, outerFiber := f.Core, f.context, p.running[core]
	f.Core, p.running[core] = core, f
	s := f.stack(where)
	f.placeTLS()
	outerTop := f.top
	outerUser := s.enter(f, c, function, args)
	f.context = c
	p.countWork(core, 1)

	outerCalls, outerTab := f.calls, core.Counters
	f.serve(c, s)
	f.calls, core.Counters, f.calledBack = outerCalls, outerTab, true

	p.countWork(core, -1)
	s.leave(f, outerUser)
	f.top = outerTop
	f.Core, f.context, p.running[core] = outerCore, outerContext, outerFiber
	return c.Result
}

func (p *Process) countWork(core *cg.Core, change int) {
	if !core.IsMPE() {
		p.atWork += change
		loader.SetCPEsAtWork(p.atWork)
	}
}

// serve resumes c and answers its requests until it returns.
func (f *Fiber) serve(c *loader.Context, s *stack) {
	p, core := f.Process, f.Core
	view := p.runtime.Profile.View(core)
	for {
		if p.Meter != nil {
			p.Meter.Attach(core)
		}
		f.resume(c)
		p.collectMistakes()
		if p.Options.Debug {
			f.showPlace()
		}
		if c.Event == loader.Signalled || c.Event == loader.Interrupted {
			f.signalled(s)
		}
		s.check(f)
		if p.Meter != nil {
			f.calls.Resume(view)
			p.Meter.Drain(core, &f.calls)
		}
		p.reportProgress()
		p.showFinding()
		if c.Event != loader.Called || c.Name != p.drainName {
			p.Machine.SettleCaches()
		}
		if c.Event == loader.Returned {
			return
		}
		if f.writes != nil {
			f.writes.noteRequest(c.Name)
		}
		c.Result = f.handler(c.Name)(f, At[Args](c.Args))
		if core.IsMPE() {
			p.running[core] = f // a baseline's threads take turns on it
		}
	}
}

func (f *Fiber) handler(name uint64) Handler {
	p := f.Process
	h := p.byName[name]
	if h == nil {
		h = p.handlers[String(name)]
		if h == nil {
			f.Refuse("this swrun does not know the call %q; build the program again", String(name))
		}
		p.byName[name] = h
		if String(name) == "drain" {
			p.drainName = name
		}
	}
	return h
}

// Where is the user's line at which the fiber stands. It unwinds the stack, which takes microseconds.
func (f *Fiber) Where() finding.Position {
	c, image := f.context, f.Process.Image
	if c == nil {
		return finding.Position{}
	}
	if c.Event == loader.Signalled {
		if at := image.Position(c.Caller); at.Line > 0 {
			return at
		}
	}
	return image.Caller(f.frames()...)
}

func (f *Fiber) open(a layout.Area) {
	if err := loader.Open(a); err != nil {
		f.Refuse("%v", err)
	}
}
