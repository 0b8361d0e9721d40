package openmp

import (
	"slices"

	"github.com/swrun/swrun/internal/offload/cores"
)

// MaxThreads is the largest team that Parallel can give this thread. It is 1
// on the MPE, and inside another parallel region.
func (t *Thread) MaxThreads() int {
	if t.forks == nil {
		return 1
	}
	return t.forks.size
}

// Parallel runs body on a new team of that many threads, or of MaxThreads if
// that is fewer, and waits for them. Each flushes its cache before and after.
func (t *Thread) Parallel(threads int, body func(*Thread)) {
	tm := t.newTeam(max(1, min(threads, t.MaxThreads())))
	if t.cpe == nil {
		t.Scope(func() { tm.runAlone(t, body) })
		return
	}
	tm.tasks.Prepare(false)
	member := func(c *cores.CPE) {
		if !tm.holds(c.Rank()) {
			return
		}
		if c != t.cpe {
			c.Sim().Flush()
		}
		c.Scope(func() { tm.run(c, body) })
		c.Sim().Flush()
	}
	t.cpe.Sim().Flush()
	if tm.size == 1 {
		member(t.cpe)
	} else {
		t.forks.fork(t.cpe, command{beforeJoin: member})
	}
}

// TakeTurns is Parallel for a thread that has the MPE to itself and needs
// exactly that many threads. They share the MPE, so they gain no time.
func (t *Thread) TakeTurns(threads int, body func(*Thread)) {
	tm := t.newTeam(threads)
	tm.tasks.Prepare(true)
	t.Sim().Threads.Share(threads, func(id int) { tm.newThread(t.Core, nil, id, id).perform(body) })
}

// League is the teams construct, and must be the last thing in its region. It
// runs body on the initial thread of each of that many teams. Teams take whole
// rows; if there are more teams than rows, they take turns.
func (t *Thread) League(teams int, body func(*Thread)) {
	inTurns := func(t *Thread) {
		for more := true; more; more = t.NextTeam() {
			t.Scope(func() { body(t) })
		}
	}
	t.ForkTeams(teams, inTurns)
	inTurns(t)
}

// ForkTeams is the first half of League. It makes the thread the head of team 0,
// and starts the other heads on body, in which they must go through NextTeam.
func (t *Thread) ForkTeams(teams int, body func(*Thread)) {
	t.team.number, t.team.teams = 0, max(teams, 1)
	if t.forks == nil || teams <= 1 {
		return
	}
	spans := t.team.deal(teams)
	groups := make([]*forkGroup, len(spans))
	for number, s := range spans {
		groups[number] = t.team.newForkGroup(s, number, teams)
		groups[number].leagueSize = len(spans)
	}
	t.cpe.Sim().Flush()
	t.forks.fork(t.cpe, command{
		beforeJoin: func(*cores.CPE) {},
		afterJoin: func(c *cores.CPE) {
			if i := slices.IndexFunc(spans, func(s span) bool { return s.holds(c.Rank()) }); i >= 0 {
				groups[i].run(c, body)
			}
		},
	})
	t.forks = groups[0]
}

// NextTeam makes the head of a team that is done the head of the next that its
// CPEs have to run, and reports whether there is one.
func (t *Thread) NextTeam() bool {
	step := 1
	if t.forks != nil {
		step = t.forks.leagueSize
	}
	t.team.number += step
	if t.team.number < t.team.teams {
		return true
	}
	t.team.number, t.team.teams = 0, 1
	return false
}
