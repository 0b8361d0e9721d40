package ledger

import (
	"context"

	"github.com/swrun/swrun/internal/analysis/advice"
	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
)

// Complete adds to the ledger's record what rests on the cost of an empty launch: that cost
// itself, if the run offloads, and advice, if the machine was audited and no finding halted it.
func (l *Ledger) Complete(ctx context.Context, r *record.Record, form RegionForm, offloads bool) error {
	advises := l.machine.Config.Audit && !records.Halted(r)
	if !offloads && !advises {
		return nil
	}
	cost, err := probeLaunch(ctx, l.machine.Config, form)
	if err != nil {
		return err
	}
	if advises {
		r.Advice = l.advice(r, cost)
	}
	if offloads {
		r.Launch = &cost.Launch
	}
	return nil
}

func (l *Ledger) advice(r *record.Record, cost emptyLaunch) *record.Advice {
	run := advice.Run{
		Machine: l.machine, Record: r, Outside: l.profile.Outside(), Launch: cost.Launch, Region: cost.regionSeconds,
	}
	run.SetUp = advice.SetUp{Loop: l.setUp.loop, Launches: l.setUp.launches, Parts: map[*profile.Part]bool{}}
	for _, a := range l.accounts {
		run.SetUp.Parts[a.profile] = l.setUp.parts[a]
		if a.Serial {
			run.Serial = append(run.Serial, a.profile)
		} else {
			run.Kernels = append(run.Kernels, a.profile)
		}
	}
	return run.Advice()
}
