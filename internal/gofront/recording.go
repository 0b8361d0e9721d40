package gofront

import (
	"slices"
	"unsafe"

	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/sim/cg"
)

// recording is all that passed between the model and one group's kernels in a launch.
type recording struct {
	// keys names the launch up to each operation, in the order in which they began.
	keys    []reuse.Key
	turns   []turn
	copies  []cg.Copy
	answers []Answer // in the order in which they were given
	trace   []byte   // packed
}

// turn says that a CPE's own code went on, after so many operations had begun and so many copies had been made.
type turn struct{ ops, copies, cpe int32 }

// nobody has the last turn.
const nobody = -1

func (r *recording) bytes() int {
	return len(r.keys)*int(unsafe.Sizeof(reuse.Key(0))) + len(r.turns)*int(unsafe.Sizeof(turn{})) +
		len(r.copies)*cg.CopyBytes + len(r.answers)*int(unsafe.Sizeof(Answer{})) + len(r.trace)
}

// recorder is the tracer that makes a recording while the model runs.
type recorder struct {
	recording
	cores     []*Core
	mostBytes int

	key     reuse.Key
	packer  *reuse.Packer
	running *Core // whose turn it is; nil after a copy
	stopped bool
}

func (r *recorder) take(c *Core, op []uint64, call request) Answer {
	if r.running != c || r.bytes()+r.packer.Bytes() > r.mostBytes {
		r.stop(c)
		return c.perform(op, call)
	}
	r.key = r.key.Then(reuse.OfWords(op))
	r.keys = append(r.keys, r.key)
	r.packer.Add(op)
	c.trace = nil // what a request does is part of it
	answer := c.perform(op, call)
	if kindOf(op) != endOp {
		r.resume(c)
	}
	if call.ask != nil && !r.stopped {
		r.answers = append(r.answers, answer)
	}
	return answer
}

// resume comes before a CPE's own code begins or goes on.
func (r *recorder) resume(c *Core) {
	if r.stopped {
		return
	}
	c.trace = r
	if r.running != c {
		r.running = c
		r.addTurn(c.sim.ID)
	}
}

func (r *recorder) addTurn(cpe int) {
	r.turns = append(r.turns, turn{int32(len(r.keys)), int32(len(r.copies)), int32(cpe)})
}

func (r *recorder) noteCopy(made cg.Copy) {
	if !r.stopped {
		r.copies, r.running = append(r.copies, made), nil
	}
}

func (r *recorder) stop(*Core) {
	r.recording, r.packer, r.stopped = recording{}, nil, true
	for _, c := range r.cores {
		c.trace = nil
	}
}

// finish follows the launch.
func (r *recorder) finish() *recording {
	r.addTurn(nobody)
	return &recording{
		keys: slices.Clone(r.keys), turns: slices.Clone(r.turns), copies: slices.Clone(r.copies),
		answers: slices.Clone(r.answers), trace: r.packer.Packed(),
	}
}
