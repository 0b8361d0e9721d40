package mpi

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/record"
)

// A rank that --kill stops runs no more of the program, but its simulator goes on answering the others.
//
// Every simulator stands for the machine's failure detector too, and so has the times. None lets its
// program see a failure before that is known. An operation that a failure may spoil has a deadline, but
// whether it is met can depend on a rank that is slow on the host. So a deadline passes only when no
// rank can go on: rank 0 then announces the next of these times, and what still waits for it fails.

// death is the failure of a rank.
type death struct {
	rank      int
	at, known engine.Time
}

// cause is why an operation has failed. It mirrors enum cause.
type cause int64

const (
	noCause cause = iota
	rankFailed
	revoked
)

// doom is when and why an operation fails, unless it is over first.
type doom struct {
	deadline engine.Time
	cause    cause
	rank     int
}

func never() doom { return doom{deadline: engine.Never} }

func (d death) doom() doom { return doom{d.known, rankFailed, d.rank} }

func (d doom) String() string {
	if d.cause == revoked {
		return "the communicator has been revoked"
	}
	return fmt.Sprintf("rank %d has failed", d.rank)
}

// failures is a rank's part in a run with --kill.
type failures struct {
	deaths []death     // in order of time
	diesAt engine.Time // or Never
	killed bool
	// passed is the latest time that rank 0 has announced, and deadlines all that it may.
	passed    engine.Time
	deadlines []engine.Time
	// handlesErrors says that the program has set an error handler.
	handlesErrors bool
	// reason is that of the latest call's failure, if it had one.
	reason doom
}

// Killed reports whether --kill has stopped the rank.
func (r *Rank) Killed() bool { return r.killed }

func (r *Rank) mayFail() bool { return r.deaths != nil }

func (r *Rank) armKills() {
	m, detection := r.p.Machine, engine.Nanoseconds(r.p.Config.Chip.Runtime.DetectionNS)
	r.diesAt, r.passed = engine.Never, -1
	for _, k := range r.p.Options.Kills {
		at := engine.Nanoseconds(k.Seconds * 1e9)
		r.deaths = append(r.deaths, death{k.Rank, at, at + detection})
		r.deadlines = append(r.deadlines, at, at+detection)
		if k.Rank != r.Rank {
			m.At(at+detection, func(engine.Time) {
				if !r.finalised {
					loader.NotifyOfFailure()
				}
			})
			continue
		}
		r.diesAt = at
		m.At(at, func(engine.Time) {
			if r.current == nil { // a call first does what the library owes to other ranks
				r.killed = true
				m.Abort()
			}
		})
	}
	slices.SortFunc(r.deaths, func(a, b death) int { return cmp.Or(cmp.Compare(a.at, b.at), a.rank-b.rank) })
}

// dieIfDue is for the points of a call at which a rank can stop. It does not return if its time has come.
func (r *Rank) dieIfDue(f *process.Fiber) {
	if r.diesAt == engine.Never {
		return
	}
	if r.passed >= r.diesAt {
		r.reach(instant{At: r.diesAt}, instant{At: r.diesAt})
	}
	if r.now().At >= r.diesAt {
		r.killed, r.orderly = true, true
		f.Halt()
	}
}

// endIfUnhandled ends a program that has left every error fatal, once it knows of a failure.
func (r *Rank) endIfUnhandled(f *process.Fiber) {
	if r.mayFail() && !r.handlesErrors && r.deaths[0].known <= r.now().At {
		r.crashOf(f, r.deaths[0].doom())
	}
}

func (r *Rank) crashOf(f *process.Fiber, d doom) {
	r.crash(f, fmt.Sprintf("learns in %s that %v, which ends the job", r.latest.Name, d),
		"to go on, give the communicator the handler MPI_ERRORS_RETURN, and look at what each call returns")
}

// nextDeadline is the earliest that has not passed, or Never.
func (r *Rank) nextDeadline() engine.Time {
	next := engine.Never
	for _, at := range r.deadlines {
		if at > r.passed {
			next = min(next, at)
		}
	}
	return next
}

// doomOf is the earliest failure that can spoil an operation.
func (r *Rank) doomOf(op *operation) doom {
	if !r.mayFail() || op.group == nil {
		return never()
	}
	g, d := op.group, never()
	first := slices.IndexFunc(g.deaths, func(d death) bool {
		return op.kind == collective || op.peer != anything && g.peers[op.peer] == d.rank
	})
	if op.kind == receive && op.peer == anything {
		first = g.acknowledged
	}
	if first >= 0 && first < len(g.deaths) {
		d = g.deaths[first].doom()
	}
	if at, is := r.revocations[g.id]; is && at < d.deadline {
		d = doom{deadline: at, cause: revoked}
	}
	return d
}

// failAtOnce fails an operation that cannot even start, and reports whether it did.
func (r *Rank) failAtOnce(op *operation) bool {
	if !r.mayFail() {
		return false
	}
	g, d := op.group, r.doomOf(op)
	switch {
	case r.isRevoked(g):
		d = doom{cause: revoked}
	case op.kind == receive && op.peer != anything: // the message may have left before its sender failed
		return false
	case op.kind == collective && len(g.deaths) > 0 && op.posted.At >= g.deaths[0].at:
		d = g.deaths[0].doom()
	case op.posted.At < d.deadline || d.cause == revoked:
		return false
	}
	r.spoil(op, d)
	return true
}

// failIfDue fails an operation that still waits when its deadline has passed.
func (r *Rank) failIfDue(op *operation) {
	d := r.doomOf(op)
	if op.timed || d.deadline > r.passed {
		return
	}
	r.receives = slices.DeleteFunc(r.receives, func(other *operation) bool { return other == op })
	for key, other := range r.awaited {
		if other == op {
			delete(r.awaited, key)
			r.unmet -= int(boolWord(op.kind == meetingSend))
		}
	}
	r.spoil(op, d)
}

// spoil fails an operation that the library has not been given.
func (r *Rank) spoil(op *operation, d doom) {
	op.failAs(d)
	op.finished = true
}

func (op *operation) failAs(d doom) {
	at := later(op.posted, instant{At: d.deadline})
	op.failure, op.written = d, span{}
	op.time(at, at)
}

// deathOf returns the failure of a rank of the world, whose time is Never if it has none.
func (r *Rank) deathOf(rank int) death {
	for _, d := range r.deaths {
		if d.rank == rank {
			return d
		}
	}
	return death{rank, engine.Never, engine.Never}
}

// matchOwn is match for a run with failures. The library gets a receive only when
// its message is known, so there is nothing to take back from it if the receive fails.
func (r *Rank) matchOwn() {
	r.settling = false
	r.receives = slices.DeleteFunc(r.receives, func(op *operation) bool {
		msg, offered := r.offer(op)
		if !offered {
			return false
		}
		r.takeStamp(op.group.id, envelope{msg.Source, msg.Meeting.Tag})
		r.wire.call(r.wire.begin, op.address, uint64(msg.Source), uint64(msg.Meeting.Tag))
		r.deliver(op, msg)
		op.finished = false
		if d := r.deathOf(int(msg.From)); msg.Meets && op.done.At > d.at { // its sender was still needed
			op.failAs(d.doom())
		}
		return true
	})
}

func (r *Rank) describeKill(rec *record.Record) {
	switch {
	case r.killed:
		rec.Stopped = false
		rec.Warnings = append(rec.Warnings,
			fmt.Sprintf("Rank %d was stopped at %.6g s, as --kill asked.", r.Rank, r.diesAt.Seconds()))
	case r.diesAt != engine.Never:
		rec.Warnings = append(rec.Warnings, fmt.Sprintf("Rank %d ended at %.6g s, before --kill could stop it.",
			r.Rank, r.p.Ended().Seconds()))
	}
}
