package ledger

import (
	"context"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/analysis/advice"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/server"
	"github.com/swrun/swrun/sim/cg"
)

// Region runs an empty parallel loop in the way that a front end's programs offload one.
type Region func(*gomp.Runtime)

// Advise adds advice to the ledger's record, if the machine was audited and no fault stopped it.
func (l *Ledger) Advise(ctx context.Context, r *record.Record, empty Region) error {
	if !l.machine.Config.Audit || Faulted(r) {
		return nil
	}
	run := advice.Run{Machine: l.machine, Record: r, Outside: l.profile.Outside()}
	for _, a := range l.accounts {
		if a.Serial {
			run.Serial = append(run.Serial, a.profile)
		} else {
			run.Kernels = append(run.Kernels, a.profile)
		}
	}
	launch, err := LaunchLatency(ctx, l.machine.Config)
	if err != nil {
		return err
	}
	run.Launch = *launch
	run.Region, err = regionLatency(ctx, l.machine.Config, empty)
	if err == nil {
		r.Advice = run.Advice()
	}
	return err
}

func regionLatency(ctx context.Context, like cg.Config, empty Region) (seconds float64, err error) {
	like.Source, like.Threads = nil, 1
	process, err := mem.NewProcess(like, nil)
	if err != nil {
		return 0, err
	}
	err = athread.Run(ctx, process, func(mpe *athread.MPE) {
		s := server.New(mpe)
		omp := gomp.New(mpe, s)
		empty(omp)
		start := mpe.Seconds()
		empty(omp)
		seconds = mpe.Seconds() - start
		s.Stop()
	})
	return seconds, err
}
