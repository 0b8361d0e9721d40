package command

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/internal/resilience/campaign"
	"github.com/swrun/swrun/internal/run"
)

// The limits of a campaign.
const (
	mostTrials = 1_000_000
	mostFaults = 1000
)

func (a App) injectCommand() *cobra.Command {
	cmd := a.simulating("inject", "Flip bits in many runs, and count how they end")
	cmd.Example = "  " + a.Name + " inject TARGET --fault ecc --protect replay --runs 100"
	f := a.addFlags(cmd)
	c := campaign.Campaign{First: 1, Last: 100, Faults: 1, AtOnce: usualAtOnce()}
	only := 0
	addChoice(cmd, func(word string) { c.ECC = word == "ecc" },
		"fault", "the `KIND` of fault: flip is silent, and ecc raises the error counter", "flip", "ecc")
	addCount(cmd, &c.Last, "runs", "make `N` runs")
	cmd.Flags().Uint64Var(&c.Seed, "seed", 1, "the `SEED` of the faults' times and places")
	f.inherit()
	addCount(cmd, &c.Faults, "faults", "flip `N` bits in each run")
	cmd.Flags().StringVar(&c.Within, "within", "", "strike only the data of this `NAME`")
	addCount(cmd, &only, "only", "make only run `N`")
	addCount(cmd, &c.AtOnce, "jobs", "simulate `N` runs at once")
	runs := func(ctx context.Context, s subject, o run.Options) (run.Result, error) {
		bar := newProgress(cmd.ErrOrStderr(), "inject")
		defer bar.close()
		c.Progress = bar.show
		return run.Inject(ctx, s.Program, o, c)
	}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if c.Last > mostTrials || c.Faults > mostFaults {
			return errors.New("a campaign has at most 1,000,000 runs, of at most 1,000 faults each")
		}
		if err := f.refuse("inject, none of whose runs is the main one", "trace"); err != nil {
			return err
		}
		if only > 0 {
			c.First, c.Last = only, only
		}
		return a.simulate(f, simulation{runs: runs, layout: report.Run, noMainRun: true}, args)
	}
	return cmd
}
