package mpi

import (
	"slices"
	"time"

	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/internal/native/exec/node"
)

// The ranks of a chip can also wake each other through the memory that they share. The
// deadlock detector knows only notices, so a rank that has run sends them one before it rests.

func (r *Rank) nudge() {
	now := r.p.Machine.Now()
	if !r.p.Job.Shares || now == r.nudged {
		return
	}
	r.nudged = now
	place, processes := r.p.OnChip()
	for other := range processes {
		if other != place {
			r.post(r.Rank-place+other, notice{Subject: nudged}, nil)
		}
	}
}

// awaitShared is process.Job.Wait. It may be called on no fiber.
func (r *Rank) awaitShared(ready func() bool) node.Outcome {
	call := r.wire.call
	r.wire.call, r.reported = loader.Call, idleReport{}
	defer func() { r.wire.call, r.reported = call, idleReport{} }()
	for since := time.Now(); r.final == nil; r.wire.pause(time.Since(since), longestSleep) {
		r.readNotices()
		if ready() {
			return node.Ready
		}
		if time.Since(since) > idleDelay {
			r.reportIdle(false, func() idleState {
				return idleState{Waits: true, Doing: "waits for the other processes of its chip"}
			})
		}
	}
	first := slices.IndexFunc(r.final, func(s idleState) bool { return s.Waits })
	if first != r.Rank || slices.ContainsFunc(r.final, func(s idleState) bool { return s.CutShort }) {
		return node.Abandoned
	}
	return node.Deadlock
}
