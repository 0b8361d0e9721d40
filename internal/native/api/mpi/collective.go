package mpi

import (
	"regexp"

	"github.com/swrun/swrun/internal/model/network"
)

// openCollective is a collective as its leader, the group's first member, sees it.
type openCollective struct {
	ranks   []int
	summary notice
}

// arrive tells the leader. Calls that differ in name or root never meet, which makes a deadlock of them.
func (r *Rank) arrive(op *operation) {
	g := op.group
	g.collectives++
	msg := notice{
		Subject: arrival, Meeting: meeting{g.id, int64(hash(op.name, op.peer) | 1<<63), g.collectives},
		Source: int64(len(g.everyone)), Bytes: op.bytes, Ready: op.posted,
	}
	if int(op.peer) == g.own {
		msg.Done = op.posted
	}
	r.awaited[msg.Meeting] = op
	r.countSent(op.bytes, 0)
	r.post(g.everyone[0], msg, nil)
}

// arrived takes an arrival, whose Source is the size of the group.
func (r *Rank) arrived(msg notice) {
	g := r.openCollectives[msg.Meeting]
	if g == nil {
		g = &openCollective{summary: notice{Subject: release, Meeting: msg.Meeting}}
		r.openCollectives[msg.Meeting] = g
	}
	s := &g.summary
	s.Ready, s.Done, s.Bytes = later(s.Ready, msg.Ready), later(s.Done, msg.Done), max(s.Bytes, msg.Bytes)
	g.ranks = append(g.ranks, int(msg.From))
	if len(g.ranks) < int(msg.Source) {
		return
	}
	delete(r.openCollectives, msg.Meeting)
	for _, rank := range g.ranks {
		r.post(rank, *s, nil)
	}
}

// varyingCall matches the collectives whose pieces may differ in size.
var varyingCall = regexp.MustCompile(`(?i)(gather|scatter|alltoall)v`)

func (op *operation) asCollective(bytes int64) network.Collective {
	return network.Collective{
		Tree: op.group.tree, Pattern: op.pattern, Varying: varyingCall.MatchString(op.name),
		IsRoot: int(op.peer) == op.group.own, Bytes: bytes,
	}
}

// released times a collective. A rank waits only for those that its data comes from.
func (r *Rank) released(msg notice) {
	op := r.awaited[msg.Meeting]
	delete(r.awaited, msg.Meeting)
	if r.mayFail() {
		r.wire.call(r.wire.begin, op.address)
	}
	if op.pattern == network.RollCall {
		op.time(op.posted, op.posted)
		return
	}
	t, isRoot := op.group.tree, int(op.peer) == op.group.own
	fromRoot, toRoot := op.pattern.FromRoot(), op.pattern.ToRoot()
	stream := r.network.Stream(op.asCollective(msg.Bytes))
	switch {
	case fromRoot && isRoot:
		op.time(op.posted, op.posted.plus(stream))
	case fromRoot:
		op.time(msg.Done, later(msg.Done.plus(t.Latency+stream), op.posted.plus(t.Transfer(op.bytes))))
	case toRoot && !isRoot:
		op.time(op.posted, op.posted.plus(t.Transfer(op.bytes)))
	default:
		op.time(msg.Ready, msg.Ready.plus(t.Latency+stream))
	}
}
