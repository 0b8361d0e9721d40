package mpi

// gathering is a collective as its leader, the group's first member, sees it.
type gathering struct {
	ranks   []int
	summary letter
}

// arrive tells the leader. Calls that differ in name or root never meet, which makes a deadlock of them.
func (r *Rank) arrive(op *operation) {
	g := op.group
	g.collectives++
	l := letter{
		Subject: arrival, Meeting: meeting{g.id, int64(hash(op.name, op.peer) | 1<<63), g.collectives},
		Source: int64(len(g.everyone)), Bytes: op.bytes, Ready: op.posted,
	}
	if int(op.peer) == g.own {
		l.Done = op.posted
	}
	r.awaited[l.Meeting] = op
	r.countSent(op.bytes, 0)
	r.post(g.everyone[0], l, nil)
}

// arrived takes an arrival, whose Source is the size of the group.
func (r *Rank) arrived(l letter) {
	g := r.gatherings[l.Meeting]
	if g == nil {
		g = &gathering{summary: letter{Subject: release, Meeting: l.Meeting}}
		r.gatherings[l.Meeting] = g
	}
	s := &g.summary
	s.Ready, s.Done, s.Bytes = later(s.Ready, l.Ready), later(s.Done, l.Done), max(s.Bytes, l.Bytes)
	g.ranks = append(g.ranks, int(l.From))
	if len(g.ranks) < int(l.Source) {
		return
	}
	delete(r.gatherings, l.Meeting)
	for _, rank := range g.ranks {
		r.post(rank, *s, nil)
	}
}

// released times a collective. A rank waits only for those that its data comes from.
func (r *Rank) released(l letter) {
	op := r.awaited[l.Meeting]
	delete(r.awaited, l.Meeting)
	if op.pattern == rollCall {
		op.time(op.posted, op.posted)
		return
	}
	t, isRoot := op.group.tree, int(op.peer) == op.group.own
	fromRoot, toRoot := op.pattern == broadcast || op.pattern == scatter, op.pattern == reduce || op.pattern == gather
	stream := r.network.stream(t, op.pattern, l.Bytes)
	switch {
	case fromRoot && isRoot:
		op.time(op.posted, op.posted.plus(stream))
	case fromRoot:
		op.time(l.Done, later(l.Done.plus(t.latency+stream), op.posted.plus(t.transfer(op.bytes))))
	case toRoot && !isRoot:
		op.time(op.posted, op.posted.plus(t.transfer(op.bytes)))
	default:
		op.time(l.Ready, l.Ready.plus(t.latency+stream))
	}
}
