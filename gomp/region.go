// Package gomp is OpenMP offload on the task server: target regions, teams and
// threads, loop schedules, barriers, critical sections, locks, reductions and tasks.
//
// A region is written once. Offloaded, it runs on every CPE; on the host, as a
// team of one on the MPE, which is the baseline of every speedup.
// A workload's Host opens regions.
package gomp

import (
	"github.com/swrun/swrun/internal/offload/openmp"
)

// A RegionClause modifies a target region.
type RegionClause = openmp.RegionClause

// Teams splits each core group into n teams of whole rows, as libvnest does. A
// group has as many teams as rows at most. Without it a region is one team.
func Teams(n int) RegionClause { return func(o *openmp.Options) { o.TeamsPerGroup = max(n, 1) } }

// OneGroup keeps a region on the first core group.
func OneGroup() RegionClause { return func(o *openmp.Options) { o.Groups = 1 } }

// StackInMain puts the region's private arrays in main memory, as device(1) does.
func StackInMain() RegionClause { return func(o *openmp.Options) { o.StackInMain = true } }

// regionBody is a function of the user's, as the runtime calls it.
func regionBody(body func(*Thread)) func(*openmp.Thread) {
	if body == nil {
		return nil
	}
	return func(t *openmp.Thread) { body((*Thread)(t)) }
}
