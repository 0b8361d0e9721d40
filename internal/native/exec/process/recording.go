package process

import (
	"slices"
	"unsafe"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/sim/cg"
)

// trialBytes is how much of a launch is recorded before asking whether it has been seen before.
const trialBytes = 512 << 10

// recording is all that passed between the model and the fibers in one launch, and its outcome.
type recording struct {
	starts  []callStart
	moves   []move
	stops   []stop // one for each move
	touches []touch
	copies  []cg.Copy
	// answers stands for the stops that are only questions, such as for a thread's number.
	answers []loader.Answer
	trace   []byte // packed

	work    reuse.Key // by which the store has sighted it
	outcome *cores.Outcome
	counts  reuse.Effect
	objects reuse.Condition
	// joins says that Joining was called, and joined how long the MPE still stalled for what it had done before.
	joins  bool
	joined engine.Time
}

// callStart is the beginning of a call.
type callStart struct {
	fiber *Fiber
	self  loader.Self
	loader.Start
}

// move is one resumption of a call.
type move struct {
	call    int32
	touches int32 // how many have been made before it
	// answers counts the moves, from this one on, that have one, and answer is the index of the first.
	answers, answer int32
	result          uint64
	// The word that it begins by updating atomically, if any.
	update      uint64
	updateBytes int64
	// key names the launch up to the end of this move.
	key reuse.Key
}

// stop is all that the model learns from a move, besides the words of its trace.
type stop struct {
	name, caller, callerSP, sp uint64
	callerWord                 uint64
	args                       Args
	words                      int32
	event                      loader.Event
	changed, slackOpen         bool
	_                          [6]byte // so that it is all words
}

func (s *stop) read(f *Fiber, c *loader.Context, words int, changed bool) {
	*s = stop{sp: c.SP, words: int32(words), event: c.Event, changed: changed, slackOpen: c.SlackOpen}
	if c.Event == loader.Called {
		s.name, s.caller, s.callerSP, s.args = c.Name, c.Caller, c.CallerSP, *At[Args](c.Args)
		s.callerWord = f.CallerWord()
	}
}

func (s *stop) key(trace []uint64) reuse.Key {
	key := reuse.OfWords(unsafe.Slice((*uint64)(unsafe.Pointer(s)), unsafe.Sizeof(*s)/8))
	if len(trace) > 0 {
		key = key.Then(reuse.OfWords(trace))
	}
	return key
}

func (r *recording) bytes() int {
	return len(r.starts)*int(unsafe.Sizeof(callStart{})) +
		len(r.moves)*int(unsafe.Sizeof(move{})+unsafe.Sizeof(stop{})) +
		len(r.copies)*cg.CopyBytes + len(r.touches)*int(unsafe.Sizeof(touch{})) +
		len(r.answers)*int(unsafe.Sizeof(loader.Answer{}))
}

// recorder makes a recording while the model runs.
type recorder struct {
	recording
	key reuse.Key
	// question is the latest stop, if that could have an answer. Otherwise it has no name.
	question loader.Answer
	calls    map[*loader.Context]int32
	// The trace is in words during the trial, and with packer after it.
	words  []uint64
	packer *reuse.Packer
}

func (p *Process) beginRecording(input reuse.Key, state launchState) {
	r := &p.spareRecorder
	if r.bytes() > 2*trialBytes || r.calls == nil {
		*r = recorder{calls: map[*loader.Context]int32{}}
	}
	clear(r.calls)
	r.answers, r.question, r.touches, r.copies = r.answers[:0], loader.Answer{}, r.touches[:0], r.copies[:0]
	r.starts, r.moves, r.stops, r.words, r.joins = r.starts[:0], r.moves[:0], r.stops[:0], r.words[:0], false
	r.key, r.packer, r.outcome = input, nil, (*cores.MPE)(p.Host).BeginOutcome(state.machine)
	p.Meter.BeginJournal()
	p.Objects().BeginNotes()
	p.recorder = r
}

func (p *Process) dropRecording() {
	if p.recorder != nil {
		p.recorder = nil
		p.Meter.DropJournal()
		p.Objects().DropNotes()
		p.Machine.DropOutcome()
	}
}

func (r *recorder) noteStart(c *loader.Context, s callStart) {
	r.calls[c] = int32(len(r.starts))
	r.starts = append(r.starts, s)
}

func (p *Process) noteMove(f *Fiber, c *loader.Context, m move, changed bool) {
	r, core := p.recorder, f.Core
	usual := c.Event == loader.Returned || c.Event == loader.Called && p.mayRepeat(c.Name)
	if !usual || c.SlackOpen || core.IsMPE() {
		p.dropRecording()
		return
	}
	var s stop
	trace := p.Meter.Written(core)
	s.read(f, c, len(trace), changed)
	r.key = r.key.Then(s.key(trace))
	m.call, m.touches, m.key = r.calls[c], int32(len(r.touches)), r.key
	r.noteAnswer(m, &s, trace)
	r.moves, r.stops = append(r.moves, m), append(r.stops, s)
	if r.packer == nil {
		r.words = append(r.words, trace...)
		if r.bytes()+8*len(r.words) > trialBytes {
			p.endTrial()
		}
		return
	}
	r.packer.Add(trace)
	if r.bytes()+r.packer.Bytes() > reuse.LargestOutcome {
		p.dropRecording()
	}
}

// noteAnswer comes before a move is added. The move before has an answer if
// it was a question, and nothing but its result lies between the two.
func (r *recorder) noteAnswer(m move, s *stop, trace []uint64) {
	if last := len(r.moves) - 1; r.question.Name != 0 && r.moves[last].call == m.call &&
		r.moves[last].touches == m.touches && m.updateBytes == 0 {
		r.question.Result = m.result
		r.moves[last].answers, r.moves[last].answer = 1, int32(len(r.answers))
		r.answers = append(r.answers, r.question)
	}
	r.question.Name = 0
	if s.args == (Args{}) && len(trace) <= len(r.question.Trace) && m.updateBytes == 0 {
		r.question = loader.Answer{Name: s.name, Caller: s.caller, CallerSP: s.callerSP, Words: uint64(len(trace))}
		copy(r.question.Trace[:], trace)
	}
}

// joinAnswers lets each move give all the answers that follow on its own.
func (r *recording) joinAnswers() {
	for i := len(r.moves) - 2; i >= 0; i-- {
		if m := &r.moves[i]; m.answers > 0 {
			m.answers += r.moves[i+1].answers
		}
	}
}

func (p *Process) endTrial() {
	r := p.recorder
	if !p.Kept.Sight(r.key) {
		p.dropRecording()
		return
	}
	r.work, r.packer = r.key, reuse.NewPacker(p.Sites())
	r.packer.Add(r.words)
}

// endRecording keeps the recording under the key at which it left all earlier ones.
func (p *Process) endRecording(state launchState, fork reuse.Key) {
	if p.lead != nil || len(p.madeAhead) > 0 || p.outOfStep {
		p.loseStep(p.MPE())
	}
	if p.recorder != nil && p.recorder.packer == nil {
		p.endTrial()
	}
	r := p.recorder
	if r == nil {
		return
	}
	p.recorder = nil
	counts, repeatable := p.Meter.EndJournal()
	objects := p.Objects().EndNotes()
	if !(*cores.MPE)(p.Host).EndOutcome(r.outcome) || !repeatable || p.ownState() != state.own {
		return
	}
	kept := &recording{
		starts: slices.Clone(r.starts), moves: slices.Clone(r.moves), stops: slices.Clone(r.stops),
		touches: slices.Clone(r.touches), copies: slices.Clone(r.copies), answers: slices.Clone(r.answers),
		trace: r.packer.Packed(), work: r.work, outcome: r.outcome, counts: counts,
		joins: r.joins, joined: r.joined, objects: objects,
	}
	kept.joinAnswers()
	r.packer = nil
	bytes := kept.bytes() + len(kept.trace) + kept.outcome.Bytes() + counts.Bytes() + objects.Bytes()
	p.Kept.Keep(state.all.Then(fork), kept, bytes)
}
