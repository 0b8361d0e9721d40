package process

import (
	"slices"
	"unsafe"

	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/internal/native/exec/loader"
)

// follow executes a launch as a recording says, going over to another wherever the program does as in
// that one. It returns the recording that it followed to its end, or else what the model has to catch up with.
func (p *Process) follow(r *recording, key, state reuse.Key) (*recording, *lead) {
	core := p.Machine.Groups[0].CPEs[0] // all write its trace
	loader.SetCPEsAtWork(1)
	defer loader.SetCPEsAtWork(0)
	p.contexts = p.contexts[:0]
	cursor := p.Image.Symbol("swrun_trace")
	var s stop
	touched := 0
	p.Meter.Attach(core)
	for i := 0; ; i++ {
		for ; touched < r.touchesBefore(i); touched++ {
			t := &r.touches[touched]
			value := r.make(p, t)
			if t.kind == loadsWord {
				key = key.Then(reuse.Key(value))
			}
			if value == t.value {
				continue
			}
			next := p.findRecording(state.Then(key))
			if next == nil {
				p.madeAhead = append(slices.Clone(r.touches[:touched]), touch{t.kind, t.bytes, t.address, value})
				return nil, p.newLead(r, i-1, key)
			}
			r = next
		}
		if i == len(r.moves) {
			return r, nil
		}
		m := &r.moves[i]
		begun := &r.starts[m.call]
		var start *loader.Start
		if int(m.call) == len(p.contexts) {
			start, p.contexts = &begun.Start, slices.Grow(p.contexts, 1)[:m.call+1]
		}
		c := &p.contexts[m.call]
		c.Result, begun.self.Words = m.result, begun.fiber.self.Words
		changed := false
		if m.updateBytes > 0 {
			changed = p.execute(c, &begun.self, m, true)
		} else if given := c.ResumeAnswering(&begun.self, cursor, start, r.answers[m.answer:][:m.answers]); given > 0 {
			i += given
			m, key = &r.moves[i], r.moves[i-1].key
		}
		begun.fiber.self.Words = begun.self.Words

		trace := p.Meter.Written(core)
		begun.fiber.repeated = nil
		s.read(begun.fiber, c, len(trace), changed)
		key = key.Then(s.key(trace))
		next, logged := r, loader.TakeMistakes()
		if key != m.key {
			next = p.findRecording(state.Then(key))
		}
		if next == nil || len(logged) > 0 && slices.ContainsFunc(logged, p.isNewMistake) {
			l := p.newLead(r, i, key)
			l.differs, l.words, l.changed, l.mistakes = true, slices.Clone(trace), changed, slices.Clone(logged)
			p.madeAhead = r.touches[:touched]
			p.Meter.Discard(core)
			return nil, l
		}
		r = next
		p.Meter.Discard(core)
	}
}

// touchesBefore counts those that come before a move, or before the end.
func (r *recording) touchesBefore(move int) int {
	if move == len(r.moves) {
		return len(r.touches)
	}
	return int(r.moves[move].touches)
}

// make carries out one of them, and returns its value.
func (r *recording) make(p *Process, t *touch) uint64 {
	if t.kind == copies {
		r.copies[t.value]()
	}
	return t.make(p)
}

// lead is the moves that the fibers have made and the model has not. Only the last may differ from a recording.
type lead struct {
	*recording
	next, last int
	trace      *reuse.Unpacker
	// final is the last move of each call.
	final []int
	calls map[*loader.Context]int32

	// key names the launch as far as it has come.
	key reuse.Key
	// The rest is of the last move, if that differs from the recording.
	differs  bool
	words    []uint64
	changed  bool
	mistakes []loader.Mistake
}

func (p *Process) newLead(r *recording, last int, key reuse.Key) *lead {
	l := &lead{
		recording: r, last: last, key: key, trace: reuse.NewUnpacker(p.Sites(), r.trace),
		final: make([]int, len(p.contexts)), calls: map[*loader.Context]int32{},
	}
	for i, m := range r.moves[:last+1] {
		l.final[m.call] = i
	}
	return l
}

// hasStarted is told of the model's next call, and reports whether its fiber has made that already.
func (l *lead) hasStarted(c *loader.Context) bool {
	l.calls[c] = int32(len(l.calls))
	return len(l.calls) <= len(l.final)
}

// catchUp shows the model the next move, as if it had just been made. It reports whether that changed its word.
func (p *Process) catchUp(f *Fiber, c *loader.Context) (changed bool) {
	l := p.lead
	i := l.next
	m, s := &l.moves[i], &l.stops[i]
	if call, known := l.calls[c]; !known || call != m.call || c.Result != m.result || p.outOfStep {
		p.loseStep(f)
	}
	l.next++
	if i == l.final[m.call] {
		*c = p.contexts[m.call]
	} else { // its stack has moved on
		c.Event, c.SP, c.Name, c.Caller, c.CallerSP = s.event, s.sp, s.name, s.caller, s.callerSP
		c.Args = uint64(uintptr(unsafe.Pointer(&s.args)))
	}
	if i == l.last && l.differs {
		copy(p.Meter.Rewrite(f.Core, len(l.words), l.changed), l.words)
		changed = l.changed
	} else {
		l.trace.Read(p.Meter.Rewrite(f.Core, int(s.words), s.changed))
		changed, f.repeated = s.changed, s
	}
	if i == l.last {
		p.lead, p.followed = nil, l.recording
		p.Objects().Freed() // small blocks may have changed while the model was behind
		p.reportMistakes(l.mistakes)
	}
	return changed
}

// loseStep ends the run because the model has not done what it did before, which is a mistake of ours.
func (p *Process) loseStep(f *Fiber) {
	p.lead, p.madeAhead, f.context = nil, nil, nil
	f.Refuse(reuse.LostTrack)
}
