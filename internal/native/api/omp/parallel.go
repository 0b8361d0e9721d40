package omp

import (
	"cmp"
	"fmt"

	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/openmp"
)

// parallel returns the size of the team that ran.
func parallel(t *task, a *process.Args) uint64 {
	function, argument, threads := a[0], a[1], t.teamSize(integer(a[2]))
	if described := a[3]; described != 0 && t.offloads && t.launch == nil && !t.mpeIsShared {
		return uint64(t.offloadParallel(described, function, argument, threads))
	}
	if threads > 1 && t.device() == hostDevice && !t.dynamic && !t.mpeIsShared {
		threads, t.mpeIsShared = min(threads, t.processors, process.MostMPEThreads), true
		t.thread.TakeTurns(threads, func(thread *openmp.Thread) {
			member := t.member(thread)
			member.fiber = t.process.MPEThread(thread.ID())
			member.run(function, argument)
		})
		t.mpeIsShared = false
		return uint64(threads)
	}
	if integer(a[2]) > 1 {
		t.asks().fixedSize = true
	}
	if t.needsTeam() {
		threads = min(threads, t.allCPEs())
		t.parallelInTurns(threads, function, argument)
		return uint64(threads)
	}
	threads = min(threads, t.thread.MaxThreads())
	t.thread.Parallel(threads, func(thread *openmp.Thread) {
		member := t.member(thread)
		member.run(function, argument)
		member.joinOwn()
	})
	return uint64(threads)
}

// member returns the implicit task of a thread that t has forked.
func (t *task) member(thread *openmp.Thread) *task {
	member := t.on(thread)
	member.explicit, member.final = false, false
	return member
}

// teamSize is the most that a parallel construct may have, given its num_threads clause or 0.
func (t *task) teamSize(asked int) int {
	if set := t.environment.threads; asked == 0 && t.threads == set && set < t.thread.MaxThreads() {
		t.process.Warn(fmt.Sprintf("OMP_NUM_THREADS is %d, so parallel regions left CPEs idle.", set))
	}
	if t.activeLevel(0) >= t.maxActiveLevels {
		return 1
	}
	return max(1, min(cmp.Or(asked, t.threads), t.threadLimit))
}

// teams is the start of a teams construct in a target region. The first to come
// is CPE 0, which has the heads of the other teams run the region's function too.
func teams(t *task, a *process.Args) uint64 {
	if t.inLeague {
		return 1
	}
	count := t.openLeague(integer(a[0]), integer(a[1]))
	if count == 1 && integer(a[0]) == 0 && t.thread.CPE() != nil {
		t.thread.Sim().Check.FreeLeague()
	}
	if t.process.Baseline && !t.launch.onHost {
		count = t.teamsInBaseline(count)
	}
	template := *t
	t.thread.ForkTeams(count, func(thread *openmp.Thread) {
		head := template.on(thread)
		head.processors = thread.MaxThreads()
		head.run(head.launch.function, head.launch.argument)
	})
	if t.thread.CPE() != nil {
		t.processors = t.thread.MaxThreads()
	}
	return 1
}

func nextTeam(t *task, _ *process.Args) uint64 { return truth(t.thread.NextTeam()) }

// hostTeams is a teams construct outside any target region.
func hostTeams(t *task, a *process.Args) uint64 {
	function, argument, league := a[0], a[1], t.on(t.thread)
	t.thread.League(league.openLeague(integer(a[2]), integer(a[3])), func(thread *openmp.Thread) {
		league.on(thread).run(function, argument)
	})
	return 0
}

// openLeague takes the construct's clauses, which are 0 if absent, and returns the number of teams.
func (t *task) openLeague(teams, threadLimit int) int {
	t.inLeague = true
	t.limitThreads(cmp.Or(threadLimit, t.teamsThreadLimit))
	return cmp.Or(teams, t.teams, 1)
}

func noReduction(t *task, _ *process.Args) uint64 {
	t.fiber.Crash("has an in_reduction clause for a variable that no enclosing construct reduces",
		"list it in a task_reduction clause of the taskgroup")
	return 0
}
