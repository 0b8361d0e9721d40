package workload

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/offload/openmp"
	"github.com/swrun/swrun/internal/run/ledger"
)

// Tasks runs a target region in which thread 0 runs create, and all threads run
// the tasks that it makes. The baseline runs each task as it is made, at no cost.
func (h *Host) Tasks(name string, create func(*gomp.Thread), clauses ...gomp.RegionClause) {
	body := func(t *gomp.Thread) { t.Master(func() { create(t) }) }
	h.Target(name, body, append([]gomp.RegionClause{gomp.Tasking(gomp.WorkStealing())}, clauses...)...)
}

// Variants runs the version of a kernel that c chooses, on the MPE or as a
// target region, and returns its name. The baseline runs the first for the MPE, or else the first.
func (h *Host) Variants(c *gomp.Choice, versions ...gomp.Version) string {
	run := func(v gomp.Version) {
		if v.OnMPE {
			h.omp.Runtime.Host(v.Run)
		} else {
			h.omp.Runtime.Target(v.Run)
		}
	}
	plain := openmp.Plain(versions)
	chosen := plain.Name
	baseline := func(t *gomp.Thread) { plain.Run((*openmp.Thread)(t)) }
	offloaded := func() { chosen = h.omp.Variants((*openmp.Choice)(c), run, versions...) }
	h.run(ledger.Part{Name: c.Name()}, baseline, offloaded)
	return chosen
}
