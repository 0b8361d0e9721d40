package mpi

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/network"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/process"
)

// kind mirrors enum kind.
type kind int64

const (
	untimed     kind = iota
	eagerSend        // leaves at once, as a copy
	meetingSend      // waits for its receive
	receive
	collective
)

// anything is a receive's source or tag when that is a wildcard.
const anything = -1

type span struct{ address, bytes uint64 }

// description mirrors struct description.
type description struct {
	kind          kind
	groupNumber   int64
	peer, tag     int64
	bytes         int64
	pattern       network.Pattern
	read, written span
}

// operation is a send, a receive or a collective that is under way.
type operation struct {
	description
	address uint64
	name    string // of the call that started it
	group   *group
	posted  instant
	buffers []*check.Buffer
	message notice // that a receive has matched

	announced bool // to the ranks that take part
	// Once it is timed, ready is when the other ranks had done their part.
	timed       bool
	ready, done instant
	finished    bool // in the library
	failure     doom
}

func (op *operation) time(ready, done instant) { op.timed, op.ready, op.done = true, ready, done }

// String completes "waits in MPI_Wait for".
func (op *operation) String() string {
	if op.kind == collective {
		return fmt.Sprintf("all %d ranks of the communicator to call %s", len(op.group.everyone), op.name)
	}
	peer, tag := "any rank", "any tag"
	if op.peer != anything {
		peer = fmt.Sprint("rank ", op.group.peers[op.peer])
	}
	if op.tag != anything {
		tag = fmt.Sprint("tag ", op.tag)
	}
	if op.kind == receive {
		return fmt.Sprintf("a message from %s with %s", peer, tag)
	}
	return fmt.Sprintf("%s to receive its %d bytes with %s", peer, op.bytes, tag)
}

func (r *Rank) start(f *process.Fiber, a *process.Args) uint64 {
	op := &operation{description: *process.At[description](a[0]), address: a[0], name: r.current.Name}
	r.operations[op.address] = op
	if op.kind == untimed {
		op.time(instant{}, instant{})
		return 0
	}
	r.touch(f, op.read, op.kind == eagerSend || op.kind == meetingSend && r.guarded(), false)
	r.reserveBuffers(f, op)
	op.group = r.groups[op.groupNumber]
	r.reach(instant{}, r.now().plus(r.preparation(op)))
	op.posted = r.now()
	r.endIfStruck()
	r.dieIfDue(f)
	if r.failAtOnce(op) {
		return 0
	}
	op.announced = true
	switch op.kind {
	case receive:
		r.expect(op)
	case collective:
		r.arrive(op)
	default:
		r.send(op)
	}
	return 0
}

// preparation is what an operation costs the MPE beyond its call.
func (r *Rank) preparation(op *operation) engine.Time {
	switch op.kind {
	case receive:
		return 0
	case collective:
		return r.network.Prepare(op.asCollective(op.bytes))
	default:
		return r.network.Connect(op.group.peers[op.peer])
	}
}

// touch shows a buffer to the race check. One that the MPE copies also goes through its caches.
func (r *Rank) touch(f *process.Fiber, s span, copied, write bool) {
	if s.bytes == 0 || !layout.Main().Holds(s.address) {
		return
	}
	site, addr, bytes := process.Nowhere, process.Simulated(s.address), int64(s.bytes)
	if r.p.InKernel() { // only then can there be a race, and finding the line is slow
		site = r.p.Site(f.Where())
	}
	f.Core.Check.Touch(site, memory.Range(addr, bytes), write)
	if copied {
		step := min(bytes, 8*int64(r.p.Config.Chip.MPE.VectorLanes))
		trips := bytes / step
		f.Core.Loop(float64(trips), 0, int(trips), []memory.Stream{{
			Site: site, Addr: addr, Stride: step, Size: step, Write: write,
		}})
	}
}

// abandon serves MPI_Request_free, and says whether the layer must keep the operation.
func (r *Rank) abandon(_ *process.Fiber, a *process.Args) uint64 {
	op := r.operations[a[0]]
	delete(r.operations, op.address)
	r.freeBuffers(op)
	return boolWord(op.kind == receive && !op.timed)
}

func boolWord(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
