package cli

import (
	"context"
	"errors"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/internal/resilience/campaign"
	"github.com/swrun/swrun/internal/resilience/fault"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/workload"
)

// The limits of a campaign.
const (
	mostTrials = 1_000_000
	mostFaults = 1000
)

// injection is the flags of inject.
type injection struct {
	fault                    choice
	runs, faults, only, jobs count
	seed                     uint64
	within                   string
}

func (a App) injectCommand() *cobra.Command {
	cmd := a.simulating("inject", "Flip bits in many runs, and count how they end")
	cmd.Example = "  " + a.Name + " inject TARGET --fault ecc --protect replay --runs 100"
	f := a.addFlags(cmd)
	f.inherit()
	in := &injection{
		fault: choice{"flip", []string{"flip", "ecc"}}, runs: count{100, 1}, faults: count{1, 1}, only: count{least: 1},
		jobs: count{min(runtime.GOMAXPROCS(0), usualJobs), 1},
	}
	set := cmd.Flags()
	set.Var(&in.fault, "fault", "the `KIND` of fault: flip is silent, and ecc raises the error counter")
	set.Var(&in.runs, "runs", "make `N` runs")
	set.Uint64Var(&in.seed, "seed", 1, "the `SEED` of the faults' times and places")
	set.Var(&in.faults, "faults", "flip `N` bits in each run")
	set.StringVar(&in.within, "within", "", "strike only the data of this `NAME`")
	set.Var(&in.only, "only", "make only run `N`")
	set.Var(&in.jobs, "jobs", "simulate `N` runs at once")
	complete(cmd, "fault", cobra.FixedCompletions(in.fault.words, noFiles))
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if in.runs.value > mostTrials || in.faults.value > mostFaults {
			return errors.New("a campaign has at most 1,000,000 runs, of at most 1,000 faults each")
		}
		if err := f.refuse("inject, none of whose runs is the main one", "trace"); err != nil {
			return err
		}
		f.injection = in
		return a.simulate(f, args, false)
	}
	return cmd
}

// run carries out the campaign. Every run is a rerun, so none shows its output or changes a file.
func (in *injection) run(job Job, rerun Rerun) (*record.Record, error) {
	ctx, bar := job.Command.Context(), newProgress(job.Command.ErrOrStderr(), "inject")
	defer bar.close()
	c := campaign.Campaign{
		ECC: in.fault.value == "ecc", Seed: in.seed, Faults: in.faults.value, Within: in.within,
		First: 1, Last: in.runs.value, Jobs: in.jobs.value, Progress: bar.show,
	}
	if in.only.value > 0 {
		c.First, c.Last = in.only.value, in.only.value
	}
	rec, err := c.Run(ctx, func(ctx context.Context, plan *fault.Plan) (*record.Record, error) {
		struck := job
		struck.Config.Faults = plan
		return rerun(ctx, struck)
	})
	if err != nil || rec.Campaign == nil || job.Config.Protect == workload.Unprotected {
		return rec, err
	}
	rec.Campaign.Protect = string(job.Config.Protect)
	job.Config.Protect, job.Config.Replay = workload.Unprotected, nil
	bare, err := rerun(ctx, job)
	if err == nil {
		rec.Metrics["overhead"] = rec.Seconds/bare.Seconds - 1
	}
	return rec, err
}

// errRehearsed is how a rehearsal says that no main run is to follow.
var errRehearsed = errors.New("no main run")

// inject is run for a front end's target.
func (t program) inject(f *flags, job Job) error {
	var rec *record.Record
	job.Rehearse = func(rerun Rerun) (err error) {
		rec, err = f.injection.run(job, rerun)
		if err != nil {
			return err
		}
		return errRehearsed
	}
	refused, _, err := t.Simulate(f.cmd.Context(), job)
	if err == nil {
		rec = refused
	} else if !errors.Is(err, errRehearsed) {
		return err
	}
	rec.Target = job.Operands[0]
	return f.conclude(rec, job, f.cmd.OutOrStdout(), recordedOrRead(rec))
}
