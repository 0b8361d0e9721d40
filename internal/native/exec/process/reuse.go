package process

import (
	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/sim/cg"
)

// The model of a launch is a function of its state at the start, and of what the fibers write and ask
// each time that it resumes one. So a launch that has been recorded is executed with no model: its fibers
// are resumed in the recorded order, with the recorded answers. If each does as it did, the recorded outcome
// is applied. At the first that does not, the model starts, catches up from the recording, and goes on as usual.

// LaunchMeter is what reusing launches needs of the Meter. The methods are described in package meter.
type LaunchMeter interface {
	LaunchKey() reuse.Key
	Written(*cg.Core) []uint64
	Rewrite(core *cg.Core, words int, changed bool) []uint64
	Update(*cg.Core) (host uint64, size int64)
	Peek(host uint64, size int64) [16]byte
	BeginJournal()
	DropJournal()
	EndJournal() (counts reuse.Effect, repeatable bool)
}

// reuser is the process's part in reusing launches.
type reuser struct {
	// Kept holds the outcomes of launches and stretches. It is nil if nothing is to be reused.
	Kept *reuse.Store

	repeatable       map[string]bool
	repeatableByName map[uint64]bool
	drainName        uint64
	stacksMade       int

	// Of the launch that the model is running, if it is being recorded, and if its fibers have run ahead.
	recorder *recorder
	lead     *lead
	// madeAhead is the touches that the model has yet to go over, and outOfStep says that it has made another.
	madeAhead []touch
	outOfStep bool
	// followed holds the arguments of requests that the model may still be serving.
	followed *recording
	// These are kept for their memory.
	spareRecorder recorder
	contexts      []loader.Context
}

func (p *Process) beginReuse() {
	if !p.Options.Afresh && p.Options.Faults == nil && p.Options.Protect == "" && p.Options.Kills == nil {
		p.Kept = &reuse.Store{}
	}
	p.repeatable, p.repeatableByName = map[string]bool{}, map[uint64]bool{}
	p.AllowRepeats("drain")
	p.AllowRepeats("heap.forget")
}

// AllowRepeats lets a launch be reused though it makes this request. Its handler must depend only on its
// arguments, and on state that the launch's key names or that the launch itself has made. It must read no
// clock, use the program's memory only in touches, ignore the result of any Call,
// and leave nothing behind but what the cores are charged, warnings and findings.
func (p *Process) AllowRepeats(request string) { p.repeatable[request] = true }

func (p *Process) mayRepeat(name uint64) bool {
	may, known := p.repeatableByName[name]
	if !known {
		may = p.repeatable[String(name)]
		p.repeatableByName[name] = may
	}
	return may
}

// Sites is where the program's descriptions of its sites are.
func (p *Process) Sites() reuse.Sites { return reuse.Sites(p.Image.Section(".swrun.text")) }

// launchState names what a launch depends on, apart from the runtime's input and the program itself.
type launchState struct {
	machine  cg.LaunchState
	own, all reuse.Key
}

func (p *Process) ownState() reuse.Key {
	return p.Meter.LaunchKey().Then(reuse.Key(p.stacksMade)).Then(reuse.Key(p.ldm.heapReach))
}

// Launch has run make a launch and wait for it, or only wait for one that has been started, unless the
// program can be shown to repeat one that was recorded. Input names all that the runtime takes into it.
func (p *Process) Launch(input reuse.Key, run func()) {
	if p.Kept == nil {
		run()
		return
	}
	p.Kept.Launches++
	mpe := (*cores.MPE)(p.Host)
	machine, ok := mpe.LaunchState()
	if !ok {
		run()
		return
	}
	state := launchState{machine: machine, own: p.ownState()}
	state.all = state.own.Then(machine.Lasting).Then(machine.Passing)
	fork := input
	if kept := p.findRecording(state.all.Then(input)); kept != nil {
		kept, p.lead = p.follow(kept, input, state.all)
		if p.lead == nil {
			if kept.joins {
				p.accounts.joinedAt(p.Machine.Spent() + kept.joined)
			}
			kept.counts.Apply()
			mpe.Apply(kept.outcome)
			p.Kept.Used(kept.work)
			p.Kept.ReusedLaunches++
			return
		}
		fork = p.lead.key
	}
	p.beginRecording(input, state)
	run()
	p.endRecording(state, fork)
}

func (p *Process) findRecording(key reuse.Key) *recording {
	if r := reuse.Find[recording](p.Kept, key); r != nil && r.objects.Holds() {
		return r
	}
	return nil
}

// start is Context.Prepare, for a call that the model makes.
func (f *Fiber) start(c *loader.Context, call loader.Start) {
	p := f.Process
	if p.recorder != nil {
		p.recorder.noteStart(c, callStart{f, f.self, call})
	}
	c.SlackStart, c.SlackEnd = call.SlackStart, call.SlackEnd
	if p.lead == nil || !p.lead.hasStarted(c) {
		c.Prepare(&call)
	}
}

// resume is Context.Resume, for a call that the model makes.
func (f *Fiber) resume(c *loader.Context) {
	p, core := f.Process, f.Core
	f.repeated = nil
	if p.recorder == nil && p.lead == nil {
		c.Resume(&f.self, !core.IsMPE())
		return
	}
	m := move{result: c.Result}
	m.update, m.updateBytes = p.Meter.Update(core)
	var changed bool
	if p.lead != nil {
		changed = p.catchUp(f, c)
	} else {
		changed = p.execute(c, &f.self, &m, !core.IsMPE())
	}
	if p.recorder != nil {
		p.noteMove(f, c, m, changed)
	}
}

// execute resumes a context, and reports whether it changed the word that it was about to update.
func (p *Process) execute(c *loader.Context, self *loader.Self, m *move, onCPE bool) (changed bool) {
	if m.updateBytes == 0 {
		c.Resume(self, onCPE)
		return false
	}
	before := p.Meter.Peek(m.update, m.updateBytes)
	c.Resume(self, onCPE)
	return p.Meter.Peek(m.update, m.updateBytes) != before
}

// CallerWord is where the Athread glue has been called from.
func (f *Fiber) CallerWord() uint64 {
	if f.repeated != nil {
		return f.repeated.callerWord
	}
	return f.self.Words[callerWord]
}

// frames unwinds the fiber's stack, which no recording holds.
func (f *Fiber) frames() []uint64 {
	if p := f.Process; p.lead != nil {
		p.loseStep(f)
	}
	f.Process.dropRecording()
	return f.context.Frames(&f.self)
}
