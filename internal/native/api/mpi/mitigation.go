package mpi

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/native/exec/process"
)

// This file serves the calls of user-level failure mitigation (ULFM).

// flagBytes is the size of what the ranks agree on.
const flagBytes = 4

type mitigation struct {
	// revocations holds when the other ranks learn that a group has been revoked, by its id.
	revocations map[uint64]engine.Time
	// votes holds those of each agreement that is under way, by the voter's rank.
	votes map[meeting]map[int]notice
}

// failureList is struct failures of pmpi/failures.c.
type failureList struct {
	// known is how many of a group's ranks have failed, and acknowledged how many of those the program has seen.
	known, acknowledged int32
	flag                int32
}

// listFailures writes the ranks of the group's first failures, and their counts.
func (g *group) listFailures(known int, list, ranks uint64) *failureList {
	for i, d := range g.deaths[:known] {
		array[int32](ranks, uint64(known))[i] = int32(d.rank)
	}
	l := process.At[failureList](list)
	l.known, l.acknowledged = int32(known), int32(g.acknowledged)
	return l
}

// acknowledge lists the failures that are known by now, after acknowledging up to a number of them.
func (r *Rank) acknowledge(_ *process.Fiber, a *process.Args) uint64 {
	g, known := r.groups[a[0]], 0
	for known < len(g.deaths) && g.deaths[known].known <= r.now().At {
		known++
	}
	g.acknowledged = max(g.acknowledged, min(known, int(int32(a[3]))))
	g.listFailures(known, a[1], a[2])
	return 0
}

// agree is a collective of a group's living ranks. All get the same failures, and the AND of their flags. It
// costs what a reduction to all does, and returns a cause unless all had acknowledged those failures.
func (r *Rank) agree(f *process.Fiber, a *process.Args) uint64 {
	g := r.groups[a[0]]
	g.agreements++
	op := &operation{description: description{kind: collective, bytes: flagBytes}, name: r.current.Name, group: g}
	r.reach(instant{}, r.now().plus(r.preparation(op)))
	r.dieIfDue(f)
	r.endIfStruck()
	which := meeting{Group: g.id, Serial: g.agreements}
	for _, rank := range g.everyone {
		r.post(rank, notice{
			Subject: vote, Meeting: which, Source: int64(a[3]), Bytes: int64(g.acknowledged), Ready: r.now(),
		}, nil)
	}
	r.await(f, true, func() (bool, fmt.Stringer) { return r.allHaveVoted(g, r.votes[which]), op })

	var ready instant
	flag, acknowledged, failed := int64(-1), len(g.deaths), 0
	for _, rank := range g.everyone {
		if v, voted := r.votes[which][rank]; voted {
			ready, flag, acknowledged = later(ready, v.Ready), flag&v.Source, min(acknowledged, int(v.Bytes))
		} else {
			ready.At = max(ready.At, r.deathOf(rank).known)
		}
	}
	delete(r.votes, which)
	for ; failed < len(g.deaths) && g.deaths[failed].at <= ready.At; failed++ {
		ready.At = max(ready.At, g.deaths[failed].known)
	}
	r.reach(ready, ready.plus(g.tree.Latency+r.network.Stream(op.asCollective(flagBytes))))
	if r.diesAt <= ready.At {
		r.dieIfDue(f)
	}
	g.listFailures(failed, a[1], a[2]).flag = int32(flag)
	if acknowledged < failed {
		r.reason = g.deaths[acknowledged].doom()
	}
	return uint64(r.reason.cause)
}

func (r *Rank) allHaveVoted(g *group, votes map[int]notice) bool {
	for _, rank := range g.everyone {
		if _, voted := votes[rank]; !voted && r.deathOf(rank).known > r.passed {
			return false
		}
	}
	return true
}

func (r *Rank) noteVote(msg notice) {
	if r.stopped {
		return
	}
	if r.votes[msg.Meeting] == nil {
		r.votes[msg.Meeting] = map[int]notice{}
	}
	r.votes[msg.Meeting][int(msg.From)] = msg
}

// revoke tells every rank, since rank 0 has to know all deadlines.
func (r *Rank) revoke(f *process.Fiber, a *process.Args) uint64 {
	if !r.mayFail() {
		r.orderly = true
		f.Refuse("the program calls MPIX_Comm_revoke, which swrun simulates only in a run with --kill")
	}
	r.dieIfDue(f)
	g := r.groups[a[0]]
	if r.isRevoked(g) {
		return 0
	}
	g.revokedHere = true
	known := r.now().plus(g.tree.Latency + 1)
	for rank := range r.Ranks {
		r.post(rank, notice{Subject: revocation, Meeting: meeting{Group: g.id}, Done: known}, nil)
	}
	return 0
}

func (r *Rank) noteRevocation(msg notice) {
	at := msg.Done.At
	if earlier, is := r.revocations[msg.Meeting.Group]; !is || at < earlier {
		r.revocations[msg.Meeting.Group], r.deadlines = at, append(r.deadlines, at)
	}
}

func (r *Rank) isRevoked(g *group) bool {
	at, is := r.revocations[g.id]
	return g.revokedHere || is && at <= r.passed
}

func (r *Rank) askIfRevoked(f *process.Fiber, a *process.Args) uint64 {
	g := r.groups[a[0]]
	return boolWord(r.await(f, false, func() (bool, fmt.Stringer) { return r.isRevoked(g), doom{cause: revoked} }))
}
