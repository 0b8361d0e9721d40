package omp

import (
	"slices"

	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/openmp"
)

// sharing is how a launch shares its work out, as far as its questions tell.
type sharing struct {
	// It has asked for a CPE's number, a thread's number, the size of its team, or for a team of a fixed size.
	core, thread, size, fixedSize bool
	// It has asked for a team's number, for how many teams there are, or for a fixed number of them.
	team, teams, fixedTeams bool
	// dealt says that the runtime has dealt out some of its work.
	dealt bool
}

// hasThreadsBuiltIn reports whether a team of one would do only the first thread's share.
func (s sharing) hasThreadsBuiltIn() bool {
	return s.core && (!s.size || !s.dealt) || s.thread && !s.size && (s.fixedSize || !s.dealt)
}

// hasTeamsBuiltIn is the same for a league of one team.
func (s sharing) hasTeamsBuiltIn() bool { return s.team && s.fixedTeams && !s.teams }

// leagueOf names a region's league among those that a baseline must run whole.
func leagueOf(l *launch) string { return l.name + ", its league" }

// dealing notes the requests by which the runtime shares out work.
func dealing(name string, h handler) handler {
	if name != "loop" && name != "section.next" && name != "task" {
		return h
	}
	return func(t *task, a *process.Args) uint64 {
		t.asks().dealt = true
		return h(t, a)
	}
}

func teamNumber(t *task, _ int) int {
	t.asks().team = true
	return t.thread.Team()
}

func teamCount(t *task, _ int) int {
	t.asks().teams = true
	return t.thread.Teams()
}

// teamsInBaseline is how many of the teams that a region asks for take turns in a baseline.
func (t *task) teamsInBaseline(asked int) int {
	t.asks().fixedTeams = asked > 1
	if slices.Contains(t.process.Options.WholeTeams, leagueOf(t.launch)) {
		return asked
	}
	return 1
}

// asks returns where to note the task's questions.
func (t *task) asks() *sharing {
	if t.launch == nil {
		return &sharing{}
	}
	return &t.launch.sharing
}

func threadNumber(t *task, _ int) int {
	t.asks().thread = true
	if t.explicit { // elsewhere it may be GCC that asks, to share out a loop
		return t.thread.OwnID()
	}
	return t.thread.ID()
}

func threadCount(t *task, _ int) int {
	t.asks().size = true
	return t.thread.Threads()
}

// runInBaseline runs a standard region as a team of one, and has the baseline made again if that was not enough.
func (t *task) runInBaseline(body func(*openmp.Thread)) {
	l := t.launch
	t.fiber = t.process.CPE(0) // for the same threadprivate variables as in the offloaded run
	t.openmp.Host(body, t.regionClauses(l)...)
	if l.sharing.hasThreadsBuiltIn() {
		t.process.NeedsTeam(l.name)
	}
	if l.sharing.hasTeamsBuiltIn() {
		t.process.NeedsTeam(leagueOf(l))
	}
}

// needsTeam reports whether a baseline must give the task's parallel construct all its threads.
func (t *task) needsTeam() bool {
	return t.process.Baseline && t.launch != nil && !t.launch.onHost && t.thread.Parent() == nil &&
		slices.Contains(t.process.Options.WholeTeams, t.launch.name)
}

// parallelInTurns runs a team's threads in turns on the MPE, for as long as their serial loop would take.
func (t *task) parallelInTurns(threads int, function, argument uint64) {
	t.process.AsSerialLoop(func() {
		t.thread.TakeTurns(threads, func(thread *openmp.Thread) {
			member := t.member(thread)
			member.fiber, member.core = t.process.CPE(thread.ID()), thread.ID()
			member.run(function, argument)
		})
	})
}
