package gomp

import (
	"slices"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/offload/cores"
)

// MaxThreads is the largest team that Parallel can give this thread. It is 1
// on the MPE, and inside another parallel region.
func (t *Thread) MaxThreads() int {
	if t.crew == nil {
		return 1
	}
	return t.crew.size
}

// Parallel runs body on a new team of that many threads, or of MaxThreads if
// that is fewer, and waits for them. Each flushes its cache before and after.
func (t *Thread) Parallel(threads int, body func(*Thread)) {
	tm := t.newTeam(max(1, min(threads, t.MaxThreads())))
	if t.cpe == nil {
		t.scope(func() { tm.runAlone(t, body) })
		return
	}
	tm.prepare(false)
	member := func(c *athread.CPE) {
		if !tm.holds(c.Rank()) {
			return
		}
		if c != t.cpe {
			c.Flush()
		}
		(*cores.CPE)(c).Scope(func() { tm.run(c, body) })
		c.Flush()
	}
	t.cpe.Flush()
	if tm.size == 1 {
		member(t.cpe)
	} else {
		t.crew.fork(t.cpe, order{beforeJoin: member})
	}
}

// TakeTurns is Parallel for a thread that has the MPE to itself and needs
// exactly that many threads. They share the MPE, so they gain no time.
func (t *Thread) TakeTurns(threads int, body func(*Thread)) {
	tm := t.newTeam(threads)
	tm.prepare(true)
	t.Sim().Threads.Share(threads, func(id int) { (&Thread{Core: t.Core, team: tm, id: id, rank: id}).perform(body) })
}

// League is the teams construct, and must be the last thing in its region. It
// runs body on the initial thread of each of that many teams. Teams take whole
// rows; if there are more teams than rows, they take turns.
func (t *Thread) League(teams int, body func(*Thread)) {
	inTurns := func(t *Thread) {
		for more := true; more; more = t.NextTeam() {
			t.scope(func() { body(t) })
		}
	}
	t.ForkTeams(teams, inTurns)
	inTurns(t)
}

// ForkTeams is the first half of League. It makes the thread the head of team 0,
// and starts the other heads on body, in which they must go through NextTeam.
func (t *Thread) ForkTeams(teams int, body func(*Thread)) {
	t.team.number, t.team.teams = 0, max(teams, 1)
	if t.crew == nil || teams <= 1 {
		return
	}
	spans := t.team.deal(teams)
	crews := make([]*crew, len(spans))
	for number, s := range spans {
		crews[number] = t.team.newCrew(s, number, teams)
		crews[number].crews = len(spans)
	}
	t.cpe.Flush()
	t.crew.fork(t.cpe, order{
		beforeJoin: func(*athread.CPE) {},
		afterJoin: func(c *athread.CPE) {
			if i := slices.IndexFunc(spans, func(s span) bool { return s.holds(c.Rank()) }); i >= 0 {
				crews[i].work(c, body)
			}
		},
	})
	t.crew = crews[0]
}

// NextTeam makes the head of a team that is done the head of the next that its
// CPEs have to run, and reports whether there is one.
func (t *Thread) NextTeam() bool {
	step := 1
	if t.crew != nil {
		step = t.crew.crews
	}
	t.team.number += step
	if t.team.number < t.team.teams {
		return true
	}
	t.team.number, t.team.teams = 0, 1
	return false
}
