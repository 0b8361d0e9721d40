package openmp

import (
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/internal/tasking"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
)

// team is the threads that barriers and loops bind to.
type team struct {
	*region
	span
	number, teams int     // its place in the league
	parent        *Thread // that forked it; nil for an initial thread's team
	// shares holds the state of each loop and reduction that only some of the threads have reached.
	shares  map[int]*share
	singles int
	tasks   tasking.Team

	// The barrier of threads that take turns on the MPE.
	arrivals int
	arrived  cg.Signal
}

func (r *region) initialTeam(rank, number, teams int) *team {
	tm := &team{region: r, span: span{rank, 1}, number: number, teams: teams}
	tm.initTasks()
	return tm
}

func (t *Thread) newTeam(size int) *team {
	outer := t.team
	tm := &team{region: outer.region, span: span{outer.first + t.id, size}, parent: t}
	tm.number, tm.teams = outer.number, outer.teams
	tm.initTasks()
	return tm
}

func (tm *team) newThread(core *mem.Core, c *cores.CPE, id, rank int) *Thread {
	t := &Thread{}
	tm.initThread(t, core, c, id, rank)
	return t
}

func (tm *team) initThread(t *Thread, core *mem.Core, c *cores.CPE, id, rank int) {
	*t = Thread{Core: core, cpe: c, team: tm, id: id, rank: rank, tasks: tm.tasks.Thread(t, core, id, c != nil)}
	t.personal = t.Fixed().Check.Personal()
}

// run makes a CPE one of the team's threads.
func (tm *team) run(c *cores.CPE, body func(*Thread)) {
	t := tm.newThread(c.Core, c, c.Rank()-tm.first, c.Rank())
	t.perform(body)
	t.storePartials()
}

// runAlone makes a thread the only one of a new team.
func (tm *team) runAlone(outer *Thread, body func(*Thread)) {
	if outer.cpe != nil {
		tm.run(outer.cpe, body)
		return
	}
	tm.newThread(outer.Core, nil, 0, outer.rank).perform(body)
}

func (tm *team) counter() memory.Addr { return tm.runtime.word(tm.first, counterWord) }

// share is what a team has in common in one loop or reduction.
type share struct {
	reached int // by that many threads
	taken   int // trips handed out
	turn    int // the first trip whose ordered section is not over
	value   any
}

// nextShare returns the state of the thread's next construct. The thread must
// be in step with its team's other groups, as it is inside an atomic.
func (t *Thread) nextShare() *share {
	tm := t.team
	t.shares++
	s := tm.shares[t.shares]
	if s == nil {
		if tm.shares == nil {
			tm.shares = map[int]*share{}
		}
		s = &share{}
		tm.shares[t.shares] = s
	}
	s.reached++
	if s.reached == tm.size {
		delete(tm.shares, t.shares)
	}
	return s
}
