package command

import (
	"context"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/internal/run"
)

// usualAtOnce bounds the runs that are in memory together.
func usualAtOnce() int { return min(runtime.GOMAXPROCS(0), 4) }

// sweep is the command of that name.
type sweep struct {
	run.Sweep
	flags *flags
	vary  []string
}

func (a App) sweepCommand() *cobra.Command {
	cmd := a.simulating("sweep", "Simulate once for each value of a setting, and compare the times")
	cmd.Example = "  " + a.Name + " sweep TARGET --vary cpes=8,16,32,64 --vary cache=32,128 --html sweep.html"
	f := a.addFlags(cmd)
	f.inherit()
	s := &sweep{Sweep: run.Sweep{AtOnce: usualAtOnce()}, flags: f}
	cmd.Flags().StringArrayVar(&s.vary, "vary", nil, "a flag, option or chip parameter and its values, as `KEY=A,B,C`")
	cmd.Flags().BoolVar(&s.Amdahl, "amdahl", false, "run each one's baseline too, and give its speedup")
	addCount(cmd, &s.AtOnce, "jobs", "simulate `N` runs at once")
	f.forms.addFlags(cmd, "html", "csv")
	complete(cmd, "vary", completeKey)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return a.simulate(f, simulation{runs: s.runs, layout: report.Run, paired: s.Amdahl}, args)
	}
	return cmd
}

func (s *sweep) runs(ctx context.Context, target subject, o run.Options) (run.Result, error) {
	err := s.plan(target)
	if err != nil {
		return run.Result{}, err
	}
	bar := newProgress(s.flags.cmd.ErrOrStderr(), "sweep")
	defer bar.close()
	s.Points[0].Options.Trace, s.Progress = o.Trace, bar.showUntilDone
	return s.Run(ctx, target.Program)
}
