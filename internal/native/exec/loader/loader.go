// Package loader loads a compiled program into this process and runs its code
// on fibers. It is the only cgo in swrun. One process holds one program, and
// every call here must come from the thread that called Begin.
package loader

import "syscall"

// WorkerVariable is set in the environment of a process that is to load a program.
const WorkerVariable = "SWRUN_WORKER"

// The sizes that the C allocator works with.
const (
	SlabBytes   = 64 << 10
	HeaderBytes = 16
	Live        = 0x11fe11fe // marks the header of a block in use
)

// Self describes a fiber to the program. It mirrors struct swrun_self.
type Self struct {
	Words                            [8]uint64
	Rank                             int64
	TLS                              uint64
	LDMTLS, LDMTLSStart, LDMTLSBytes uint64
	TLSModule                        uint64
	MoreTLS                          uint64
}

// TLSPlace says where a range of thread-local offsets lives. It mirrors struct swrun_tls_place.
type TLSPlace struct{ Start, Bytes, Address uint64 }

// Header precedes a small block. It mirrors struct swrun_header.
type Header struct {
	Site        uint64
	Bytes, Live uint32
}

// Frame is a call that is under way. It mirrors struct swrun_frame.
type Frame struct{ PC, SP, FramePointer uint64 }

// Answer is a request with no arguments, all that is written to the
// trace before it, and its result. It mirrors struct swrun_answer.
type Answer struct {
	Name, Caller, CallerSP, Result uint64
	Words                          uint64
	Trace                          [11]uint64
}

// Start is the call with which a Context begins, on the stack below Top. It mirrors struct swrun_start.
type Start struct {
	Top, Function        uint64
	Args                 [6]uint64
	SlackStart, SlackEnd uint64
}

// Event is why a context gave control back.
type Event uint32

// The events.
const (
	Called      Event = iota // it waits for Result
	Returned                 // its function gave Result
	Signalled                // a signal ended it
	Interrupted              // a signal came for the whole program, and it was not resumed
)

// Context is a call of one of the program's functions. It mirrors struct swrun_context.
type Context struct {
	SP    uint64
	Event Event

	Name, Args       uint64
	Caller, CallerSP uint64
	Result           uint64

	signal, SignalCode int32
	BadAddress         uint64

	SlackStart, SlackEnd uint64
	SlackOpen            bool

	wantsFrames bool
	frames      [32]uint64

	_ int32
	_ [2]uint64
}

// Signal is the one that a Signalled or Interrupted context got.
func (c *Context) Signal() syscall.Signal { return syscall.Signal(c.signal) }

// Frames lists the return addresses of the calls that led to where the context stands, innermost first.
func (c *Context) Frames(self *Self) []uint64 {
	if c.Event == Called || c.Event == Interrupted && c.Name != 0 {
		c.wantsFrames = true
		c.Resume(self, false)
		c.wantsFrames = false
	}
	return c.frames[:]
}
