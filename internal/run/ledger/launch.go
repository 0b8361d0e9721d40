package ledger

import (
	"context"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/offload/openmp"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/server"
	"github.com/swrun/swrun/sim/cg"
)

// RegionForm is how a front end's programs offload a parallel loop. The forms differ in cost.
type RegionForm int

// The forms.
const (
	// OnEveryCPE starts all threads at once, as a Go workload does.
	OnEveryCPE RegionForm = iota
	// ForkedByOne starts one thread, which forks the others, as standard OpenMP does.
	ForkedByOne
)

func (form RegionForm) runEmpty(omp *openmp.Runtime) {
	nothing := func(int) {}
	if form == OnEveryCPE {
		omp.Target(func(t *openmp.Thread) { (*gomp.Thread)(t).For(0, t.Threads(), nothing) })
		return
	}
	omp.TargetSerial(func(first *openmp.Thread) {
		first.Parallel(first.MaxThreads(), func(t *openmp.Thread) {
			(*gomp.Thread)(t).For(0, t.Threads(), nothing, gomp.NoWait)
		})
	})
}

// emptyLaunch is what it costs to launch nothing.
type emptyLaunch struct {
	record.Launch
	regionSeconds float64 // only advice needs it
}

// probeLaunch times an empty kernel on a fresh machine like the given one: by a spawn of
// its own, through a server that is already resident and, for advice, as a parallel loop.
func probeLaunch(ctx context.Context, like cg.Config, form RegionForm) (emptyLaunch, error) {
	var cost emptyLaunch
	like.Source, like.Threads = nil, 1
	process, err := gofront.NewProcess(like, nil)
	if err != nil {
		return cost, err
	}
	err = athread.Run(ctx, process, func(mpe *athread.MPE) {
		secondOfTwo := func(launch func()) float64 {
			launch()
			start := mpe.Sim().Now()
			launch()
			return (mpe.Sim().Now() - start).Seconds()
		}
		empty := func(*athread.CPE) {}
		mpe.Spawn(mpe.Groups(), empty)
		mpe.Join()
		cost.SpawnSeconds = mpe.Seconds()

		s := server.New(mpe)
		cost.ServerSeconds = secondOfTwo(func() { s.Launch(mpe.Groups(), empty) })
		if like.Audit {
			omp := openmp.New(mpe, s)
			cost.regionSeconds = secondOfTwo(func() { form.runEmpty(omp) })
		}
		s.Stop()
	})
	return cost, err
}
