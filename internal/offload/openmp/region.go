package openmp

import (
	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/internal/tasking"
	"github.com/swrun/swrun/sim/chip"
)

// Options is what the clauses of a target region have asked for.
type Options struct {
	Groups        int
	TeamsPerGroup int // 0: one team over all groups
	StackInMain   bool
	Tasks         tasking.Options
	meanwhile     Body
	wait          *func()
	reusable      bool
}

// A RegionClause modifies a target region.
type RegionClause func(*Options)

// Meanwhile has the MPE run body while the CPEs are at work on the region.
func Meanwhile(body Body) RegionClause {
	return func(o *Options) { o.Tasks.Enabled, o.meanwhile = true, body }
}

// NoWait has the MPE go on once the region has started. It must call wait before it starts another.
func NoWait(wait *func()) RegionClause { return func(o *Options) { o.wait = wait } }

// Reusable says that the region is Go code, which need not be simulated again if it repeats.
func Reusable() RegionClause { return func(o *Options) { o.reusable = true } }

func (o *Options) mayRepeat() bool { return o.reusable && !o.Tasks.Enabled && o.wait == nil }

func (o *Options) apply(clauses []RegionClause) {
	for _, clause := range clauses {
		clause(o)
	}
}

// region is one execution of a target construct.
type region struct {
	Options
	runtime  *Runtime
	partials []int // how many each rank has stored
}

func (rt *Runtime) newRegion(clauses []RegionClause) *region {
	r := &region{runtime: rt}
	r.Groups, r.StackInMain = rt.mpe.Groups(), rt.mpe.Process().Machine.Config.StackInMain
	r.Tasks.Scheduler = tasking.WorkStealing()
	r.apply(clauses)
	r.partials = make([]int, r.Groups*rt.mpe.CPEs())
	return r
}

// launch runs kernel on the CPEs. The MPE waits, unless it is a guest of theirs or the region has NoWait.
func (r *region) launch(guest func(), kernel func(*cores.CPE)) {
	if r.mayRepeat() {
		type shape struct {
			teams       int
			stackInMain bool
		}
		r.runtime.server.Repeat(reuse.Of(shape{r.TeamsPerGroup, r.StackInMain}), r.Groups,
			func(c *athread.CPE) { kernel((*cores.CPE)(c)) })
		r.loadPartials()
		return
	}
	r.runtime.mpe.Sim().Threads.Keep(func() {
		r.runtime.server.Start(r.Groups, func(c *athread.CPE) { kernel((*cores.CPE)(c)) })
		if guest != nil {
			guest()
		}
	})
	if r.wait != nil {
		*r.wait = r.join
		return
	}
	r.join()
}

func (r *region) join() {
	r.runtime.mpe.Sim().Threads.Keep(r.runtime.server.Wait)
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
		return []span{{0, r.Groups * cpes}}
	}
	var spans []span
	rows := (cpes + chip.Columns - 1) / chip.Columns
	for group := range r.Groups {
		first, last := EvenShare(teams, r.Groups, group)
		inGroup := min(last-first, rows)
		for i := range inGroup {
			from, to := EvenShare(rows, inGroup, i)
			from, to = from*chip.Columns, min(to*chip.Columns, cpes)
			spans = append(spans, span{group*cpes + from, to - from})
		}
	}
	return spans
}
