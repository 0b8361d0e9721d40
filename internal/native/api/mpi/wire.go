package mpi

import (
	"encoding/binary"
	"slices"
	"time"
	"unsafe"

	"github.com/swrun/swrun/internal/native/exec/process"
)

// subject says what a notice is about.
type subject int64

const (
	stamp      subject = iota // a message has been sent
	receipt                   // a send that waits for its receive has met it
	arrival                   // a rank has come to a collective
	release                   // all have
	stepped                   // a rank has posted or completed a window's epoch
	nudged                    // a rank may have written memory that the chip shares
	vote                      // a rank has come to an agreement
	revocation                // a rank has revoked a group
	deadline                  // no rank could go on before this time
	rankIdle                  // a rank can do no more; this and the rest wake nobody
	allStopped                // nor can any other
	allIdle                   // nor can any other, until some loop of tests gives up
	filePiece                 // a piece of a file, for rank 0
)

// notice is a control message from one rank's simulator to another.
type notice struct {
	Subject subject
	From    int64 // in the world
	Meeting meeting
	Source  int64 // in the group
	Bytes   int64
	Meets   bool
	// Ready is when the writer did its part. Done is when a message arrives, or when a collective's root came.
	Ready, Done instant
}

// meeting names a message or a collective on all the ranks that take part.
type meeting struct {
	Group       uint64
	Tag, Serial int64
}

// entries are the layer's functions, in the order of its table.
type entries struct{ post, poll, rest, close, test, begin, fail uint64 }

// wire carries notices through the layer.
type wire struct {
	entries
	call   func(function uint64, args ...uint64) uint64
	buffer []byte
	// These count the notices that can wake a rank, by the other rank.
	sent, received map[int]int
}

func newWire(e entries, call func(uint64, ...uint64) uint64) *wire {
	return &wire{entries: e, call: call, sent: map[int]int{}, received: map[int]int{}}
}

func (w *wire) send(to int, msg notice, payload []byte) {
	if msg.Subject < rankIdle {
		w.sent[to]++
	}
	w.buffer, _ = binary.Append(w.buffer[:0], binary.LittleEndian, msg) // a notice has a fixed size
	w.buffer = append(w.buffer, payload...)
	w.call(w.post, uint64(to), uint64(uintptr(unsafe.Pointer(&w.buffer[0]))), uint64(len(w.buffer)))
}

func (w *wire) receive() (msg notice, payload []byte, ok bool) {
	delivery := w.call(w.poll)
	if delivery == 0 {
		return msg, nil, false
	}
	text := process.Bytes(delivery+8, *process.At[uint64](delivery))
	n, _ := binary.Decode(text, binary.LittleEndian, &msg)
	if msg.Subject < rankIdle {
		w.received[int(msg.From)]++
	}
	return msg, slices.Clone(text[n:]), true
}

// receivedCount is how many notices have come that can wake a rank.
func (w *wire) receivedCount() (notices int) {
	for _, n := range w.received {
		notices += n
	}
	return notices
}

// envelope is a message's source in its group, and its tag.
type envelope struct{ source, tag int64 }

func (e envelope) packed() uint64 { return 1<<63 | uint64(e.source)<<32 | uint64(e.tag) }

// finished asks whether the library has finished an operation.
func (w *wire) finished(op *operation) (envelope, bool) {
	packed := w.call(w.test, op.address)
	return envelope{int64(packed << 1 >> 33), int64(int32(packed))}, packed != 0
}

// A wait spins at first, and then sleeps for a small part of the time that it has lasted.
const (
	spinning     = 200 * time.Microsecond
	sleepDivisor = 32
	longestSleep = 2 * time.Millisecond
	// busySleep is the longest while the library has data to move, which it does only when it is called.
	busySleep = 50 * time.Microsecond
)

func (w *wire) pause(waited, longest time.Duration) {
	if waited < spinning {
		longest = 0
	}
	w.call(w.rest, uint64(min(waited/sleepDivisor, longest)))
}

// post sends a notice, which may be to this rank.
func (r *Rank) post(to int, msg notice, payload []byte) {
	msg.From = int64(r.Rank)
	if to == r.Rank {
		r.read(msg, payload)
	} else {
		r.wire.send(to, msg, payload)
	}
}

func (r *Rank) read(msg notice, payload []byte) {
	switch msg.Subject {
	case stamp:
		from := origin{msg.Meeting.Group, msg.Source}
		r.stamps[from], r.settling = append(r.stamps[from], msg), true
	case receipt:
		r.met(msg)
	case arrival:
		r.arrived(msg)
	case release:
		r.released(msg)
	case stepped:
		r.steps[step{int(msg.From), side(msg.Source)}]++
	case nudged:
	case vote:
		r.noteVote(msg)
	case revocation:
		r.noteRevocation(msg)
	case deadline:
		r.passed, r.reported = msg.Done.At, idleReport{}
	case rankIdle:
		r.noteIdle(int(msg.From), payload)
	case allStopped:
		r.noteAllStopped(payload)
	case allIdle:
		r.othersIdle = r.reported.tests
	case filePiece:
		r.filePieces = append(r.filePieces, piece{msg, payload})
	}
}

// readNotices reads all that has come, and matches what it can. It reports whether anything came.
func (r *Rank) readNotices() (news bool) {
	r.endIfStruck()
	for {
		msg, payload, ok := r.wire.receive()
		if !ok {
			r.match()
			return news
		}
		r.read(msg, payload)
		news = true
	}
}
