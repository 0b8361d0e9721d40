package mpi

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/sim/cg"
)

// tightLoop is the most simulated time between two tests of a program that does nothing else.
const tightLoop engine.Time = 200e3

// clock is a rank's time.
type clock struct {
	// bareShift turns the time spent outside kernels into the bare time.
	bareShift engine.Time
	// The rank's link is free from these times on.
	outFree, inFree instant
	// Of the tests that have failed in a tight loop.
	lastTest  engine.Time
	loopBegan time.Time
}

func (r *Rank) now() instant {
	at := r.p.Machine.MPE.Now()
	return instant{at, r.p.OutsideKernels(at) + r.bareShift}
}

// reach moves the clock on to done. The part before ready is waiting for another rank.
func (r *Rank) reach(ready, done instant) {
	from := r.now()
	to := later(from, done)
	to.At = max(from.At, min(to.At, r.diesAt))
	r.waited += max(0, min(ready.At, to.At)-from.At)
	r.p.Machine.MPE.Idle(to.At - from.At)
	r.bareShift += to.Bare - r.now().Bare
}

// await looks once or, if blocking, until look is content. That also names what
// it waits for, if only a notice from another rank can bring that.
func (r *Rank) await(f *process.Fiber, blocking bool, look func() (content bool, stuck fmt.Stringer)) bool {
	if content, _ := look(); content {
		r.mayProgress = true
		return true
	}
	for since := time.Now(); ; {
		if r.readNotices() {
			since, r.mayProgress = time.Now(), true
		}
		content, stuck := look()
		if !content {
			r.dieIfDue(f)
		}
		r.mayProgress = r.mayProgress || content || stuck == nil || r.settling
		switch {
		case content:
			return true
		case !blocking && r.now().At < r.nextDeadline(): // what a later test finds depends on that deadline
			r.missed, r.missedIn = stuck, r.current
			r.yield(stuck != nil && !r.settling)
			return false
		case stuck == nil || r.settling:
			r.wire.pause(time.Since(since), busySleep)
		default:
			r.stall(f, "waits in", stuck, time.Since(since))
		}
	}
}

// yield slows a loop of tests, so that a slow host adds little simulated time to it.
// While no other rank is at work there is nothing to slow down for.
func (r *Rank) yield(needsLetter bool) {
	now := r.now().At
	if now-r.lastTest > tightLoop || r.loopBegan.IsZero() {
		r.loopBegan = time.Now()
		if r.reported.tests {
			r.reported = idleReport{}
		}
	}
	r.lastTest = now
	waited := time.Since(r.loopBegan)
	if needsLetter && waited > idleDelay {
		r.reportIdle(true, func() idleState { return idleState{} })
		if r.othersIdle {
			return
		}
	}
	r.wire.pause(waited, busySleep)
}

func (r *Rank) isComplete(op *operation) bool {
	r.failIfDue(op)
	if op.timed && !op.finished {
		_, op.finished = r.wire.finished(op)
	}
	return op.timed && op.finished
}

// listed returns the operations of the layer's array, with nil for its gaps.
func (r *Rank) listed(a *process.Args) (ops []*operation, blocking bool) {
	for _, address := range array[uint64](a[0], a[1]) {
		ops = append(ops, r.operations[address])
	}
	return ops, a[2] != 0
}

func (r *Rank) awaitAll(f *process.Fiber, a *process.Args) uint64 {
	ops, blocking := r.listed(a)
	if !blocking {
		r.unordered(r.current.Name)
	}
	if len(ops) == 0 {
		return 1
	}
	open := slices.Clone(ops)
	complete := r.await(f, blocking, func() (bool, fmt.Stringer) {
		open = slices.DeleteFunc(open, r.isComplete)
		if i := slices.IndexFunc(open, func(op *operation) bool { return !op.timed }); i >= 0 {
			return false, open[i]
		}
		return len(open) == 0, nil
	})
	if !complete || !blocking && slices.ContainsFunc(ops, r.isStillToCome) {
		return 0
	}
	slices.SortStableFunc(ops, func(a, b *operation) int { return cmp.Compare(a.done.At, b.done.At) })
	for _, op := range ops {
		r.collect(f, op)
	}
	return 1
}

// isStillToCome is for a test, which the program will have to repeat.
func (r *Rank) isStillToCome(op *operation) bool {
	if op.done.At <= r.now().At {
		return false
	}
	r.reach(op.ready, r.now().plus(r.network.Overhead()))
	return true
}

func (r *Rank) awaitAny(f *process.Fiber, a *process.Args) uint64 {
	ops, blocking := r.listed(a)
	r.unordered(r.current.Name)
	first := anything
	complete := r.await(f, blocking, func() (bool, fmt.Stringer) {
		var stuck fmt.Stringer
		mayProgress := false
		for i, op := range ops {
			if op == nil {
				continue
			}
			r.failIfDue(op)
			stuck, mayProgress = op, mayProgress || op.timed
			if r.isComplete(op) && (first == anything || op.done.At < ops[first].done.At) {
				first = i
			}
		}
		if mayProgress {
			stuck = nil
		}
		return first != anything, stuck
	})
	if !complete || !blocking && r.isStillToCome(ops[first]) {
		first = anything
	} else {
		r.collect(f, ops[first])
	}
	return uint64(first)
}

// collectIfOver collects an operation that needs no more waiting, and reports whether it did.
func (r *Rank) collectIfOver(f *process.Fiber, a *process.Args) uint64 {
	op := r.operations[a[0]]
	r.readNotices()
	if !r.isComplete(op) || op.done.At > r.now().At {
		return 0
	}
	r.collect(f, op)
	return 1
}

// collect spends the time until an operation is over.
func (r *Rank) collect(f *process.Fiber, op *operation) {
	delete(r.operations, op.address)
	r.freeBuffers(op)
	msg := op.message
	if op.kind == receive && msg.Meets && op.failure.cause == noCause { // long messages come in one after another
		r.inFree = later(op.done, r.inFree.plus(r.network.To(int(msg.From)).Transfer(msg.Bytes)))
		op.done = r.inFree
	}
	r.reach(op.ready, op.done)
	if op.failure.cause != noCause {
		r.reason = op.failure
		r.wire.call(r.wire.fail, op.address, uint64(op.failure.cause))
		return
	}
	if op.kind == receive {
		f.Core.Announce(cg.Event{
			Kind: cg.Received, At: r.now().At, Bytes: msg.Bytes, Peer: int(msg.From), Serial: msg.Meeting.Serial,
		})
	}
	r.touch(f, op.written, op.kind == receive && !msg.Meets, true)
	r.logReceived(f, op)
}
