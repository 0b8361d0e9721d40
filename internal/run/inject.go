package run

import (
	"context"

	"github.com/swrun/swrun/internal/resilience/campaign"
	"github.com/swrun/swrun/internal/resilience/fault"
	"github.com/swrun/swrun/record"
)

// Inject carries out a campaign of faults. It has no main run, so nothing shows its output or changes a file.
func Inject(ctx context.Context, p Program, o Options, c campaign.Campaign) (Result, error) {
	r, err := c.Run(ctx, func(ctx context.Context, plan *fault.Plan) (*record.Record, error) {
		struck := o
		struck.Faults = plan
		result, err := execute(ctx, p, struck, Role{Extra: true})
		return result.Record, err
	})
	if err != nil {
		return Result{}, err
	}
	if r.Campaign == nil || o.Protect == "" {
		return Result{Record: r}, nil
	}
	r.Campaign.Protect = string(o.Protect)
	o.Protect, o.Replay = "", nil
	unprotected, err := execute(ctx, p, o, Role{Extra: true})
	if err != nil {
		return Result{}, err
	}
	r.Metrics["overhead"] = r.Seconds/unprotected.Record.Seconds - 1
	return Result{Record: r}, nil
}
