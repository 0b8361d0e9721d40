package workload

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/run/ledger"
)

// Tasks runs a target region in which thread 0 runs create, and all threads run
// the tasks that it makes. The baseline runs each task as it is made, at no cost.
func (h *Host) Tasks(name string, create func(*gomp.Thread), clauses ...gomp.RegionClause) {
	body := func(t *gomp.Thread) { t.Master(func() { create(t) }) }
	h.Target(name, body, append([]gomp.RegionClause{gomp.Tasking(gomp.WorkStealing())}, clauses...)...)
}

// Variants runs the version of a kernel that c chooses, on the MPE or as a
// target region, and returns its name. The baseline runs the [gomp.Plain] one.
func (h *Host) Variants(c *gomp.Choice, versions ...gomp.Version) string {
	run := func(v gomp.Version) {
		if v.OnMPE {
			h.omp.Host(v.Run)
		} else {
			h.omp.Target(v.Run)
		}
	}
	plain := gomp.Plain(versions)
	chosen := plain.Name
	h.run(ledger.Part{Name: c.Name()}, plain.Run, func() { chosen = h.omp.Variants(c, run, versions...) })
	return chosen
}
