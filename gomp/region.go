package gomp

import (
	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/sim/chip"
)

// region is one execution of a target construct.
type region struct {
	runtime       *Runtime
	groups        int
	teamsPerGroup int // 0: one team over all groups
	stackInMain   bool
	partials      []int // how many each rank has stored
	tasks
}

func (rt *Runtime) newRegion(clauses []RegionClause) *region {
	r := &region{runtime: rt, groups: rt.mpe.Groups(), stackInMain: rt.mpe.Process().Machine.Config.StackInMain}
	r.scheduler = WorkStealing()
	for _, clause := range clauses {
		clause(r)
	}
	r.partials = make([]int, r.groups*rt.mpe.CPEs())
	return r
}

// launch runs kernel on the CPEs. The MPE waits, unless it is a guest of theirs.
func (r *region) launch(guest func(), kernel func(*athread.CPE)) {
	r.runtime.mpe.Sim().Threads.Keep(func() {
		r.runtime.server.Start(r.groups, kernel)
		if guest != nil {
			guest()
		}
		r.runtime.server.Wait()
	})
	r.loadPartials()
}

// span is CPEs with consecutive ranks.
type span struct{ first, size int }

func (s span) holds(rank int) bool { return s.first <= rank && rank < s.first+s.size }

// deal splits the CPEs among that many teams, or as many as there are rows.
// One team spans all groups; of several, each has whole rows of one group.
func (r *region) deal(teams int) []span {
	cpes := r.runtime.mpe.CPEs()
	if teams <= 1 {
		return []span{{0, r.groups * cpes}}
	}
	var spans []span
	rows := (cpes + chip.Columns - 1) / chip.Columns
	for group := range r.groups {
		first, last := evenShare(teams, r.groups, group)
		inGroup := min(last-first, rows)
		for i := range inGroup {
			from, to := evenShare(rows, inGroup, i)
			spans = append(spans, span{group*cpes + from*chip.Columns, min(to*chip.Columns, cpes) - from*chip.Columns})
		}
	}
	return spans
}
