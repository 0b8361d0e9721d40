package gofront

import (
	"slices"

	"github.com/swrun/swrun/internal/model/reuse"
)

// follower is the tracer of a group whose kernels run with no model, in the order of a recording.
// It goes over to another recording wherever they do as in that one.
type follower struct {
	*recording
	cores []*Core
	// other finds the recording that has left all earlier ones at a key.
	other func(reuse.Key) *recording

	key                            reuse.Key
	ops, turn, copied, answersUsed int
	running                        *fiber
	// left says that the model is needed, and fork at which key, if a recording could go on from there.
	left bool
	fork reuse.Key

	// How far the model has caught up.
	unpacker          *reuse.Unpacker
	opsRead, turnRead int
}

// run follows for as long as it can.
func (f *follower) run(kernel func(*Core)) {
	for _, c := range f.cores {
		c.trace, c.view.Root = f, c.process.Profile.KernelRoot(c.sim)
		c.fiber.progress = progress{kernel: func() { kernel(c) }, requests: c.fiber.requests}
		c.fiber.swap()
	}
	for !f.left && f.takeTurn() {
		f.running.resume()
	}
	for _, c := range f.cores {
		c.trace, c.view.Root = nil, nil
		c.fiber.swap()
	}
}

// takeTurn makes the copies that come before the next turn, and reports whether anybody has it.
func (f *follower) takeTurn() bool {
	t := f.turns[f.turn]
	f.turn++
	for ; f.copied < int(t.copies); f.copied++ {
		f.copies[f.copied]()
	}
	if t.cpe != nobody {
		f.running = &f.cores[t.cpe].fiber
	}
	return t.cpe != nobody
}

func (f *follower) take(c *Core, op []uint64, r request) Answer {
	self, key := f.running, f.key.Then(reuse.OfWords(op))
	if self.core != c || key != f.keys[f.ops] && !f.goOver(key) {
		f.stop(c)
		return c.issue(op, r)
	}
	f.key = key
	f.ops++
	self.ops++
	if kindOf(op) == requestOp {
		self.requests = append(self.requests, r)
	}
	if next := &f.turns[f.turn]; int(next.ops) == f.ops && kindOf(op) != endOp {
		if int(next.cpe) == c.sim.ID {
			f.takeTurn()
		} else if f.giveWay(self) {
			return c.issue(op, r)
		}
	}
	if r.ask == nil {
		return Answer{}
	}
	f.answersUsed++
	return f.answers[f.answersUsed-1]
}

// giveWay pauses inside an operation. It reports whether the model has taken over, so that it must really be made.
func (f *follower) giveWay(self *fiber) bool {
	self.pending = true
	self.pause()
	self.pending = false
	return f.left
}

func (f *follower) goOver(key reuse.Key) bool {
	other := f.other(key)
	if other == nil {
		f.fork = key
		return false
	}
	f.recording = other
	return true
}

// stop returns when the model has caught up.
func (f *follower) stop(*Core) {
	f.left = true
	f.running.pause()
}

// catchUp shows the model what a CPE's fiber has done, and then lets that go on. An operation that the
// fiber is still inside is left to it, since it may yet end in a finding, which needs the fiber's stack.
func (f *follower) catchUp(c *Core) {
	self, requests := &c.fiber, c.fiber.requests
	var op []uint64
	for i := range self.ops {
		op = f.read(c, op)
		switch {
		case i == self.ops-1 && self.pending:
		case kindOf(op) == requestOp:
			c.bookedTo = c.prices.stacks.counters[op[1]]
			c.issue(op, requests[0])
			c.bookedTo, requests = nil, requests[1:]
		default:
			c.issue(op, request{})
		}
	}
	if !self.ended {
		self.swap()
		self.resume()
	}
}

// read returns the next operation of the recording, which must be the core's, in the memory of an earlier one.
func (f *follower) read(c *Core, op []uint64) []uint64 {
	if f.unpacker == nil {
		f.unpacker = reuse.NewUnpacker(traceSites(), f.trace)
	}
	if int(f.turns[f.turnRead+1].ops) == f.opsRead {
		f.turnRead++
	}
	if f.opsRead == f.ops || int(f.turns[f.turnRead].cpe) != c.sim.ID {
		panic(Misuse(reuse.LostTrack, ""))
	}
	f.opsRead++
	op = slices.Grow(op[:0], 1)[:1]
	f.unpacker.Read(op)
	length := lengthOf(op[0])
	op = slices.Grow(op, length)[:length]
	f.unpacker.Read(op[1:])
	return op
}
