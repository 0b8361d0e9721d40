package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/internal/analysis/timeline"
	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/internal/support/atomicfile"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
	"github.com/swrun/swrun/workload"
)

// simulation is what one command does with a program, of whichever front end.
type simulation struct {
	runs   func(context.Context, subject, run.Options) (run.Result, error)
	layout func(*record.Record) string
	// paired says that it runs a baseline.
	paired bool
	// noMainRun says that the program shows no output, which leaves standard output to the report.
	noMainRun bool
}

// subject is a target that is ready to run.
type subject struct {
	run.Program
	// check refuses the flags that do not suit it.
	check func(*flags) error
	// inputs lists the files that no output may replace.
	inputs []string
	// own lists a workload's own options.
	own []workload.Option
	// reportTo is standard error for a program that keeps standard output.
	reportTo io.Writer
	// source finds the files that a record's findings name.
	source func(*record.Record) report.Source
}

// withBar gives the runs a progress bar, for a front end that can move one.
func withBar(
	cmd *cobra.Command, runs func(context.Context, run.Program, run.Options) (run.Result, error),
) func(context.Context, subject, run.Options) (run.Result, error) {
	return func(ctx context.Context, s subject, o run.Options) (run.Result, error) {
		bar := newProgress(cmd.ErrOrStderr(), cmd.Name())
		defer bar.close()
		o.Progress = bar.show
		if bar.out != nil {
			o.Reached = bar.showReached
		}
		return runs(ctx, s.Program, o)
	}
}

func (a App) runCommand() *cobra.Command {
	cmd := a.simulating("run", "Simulate once, and show where the time goes")
	f := a.addFlags(cmd)
	f.inherit()
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return a.simulate(f, simulation{runs: withBar(cmd, run.Once), layout: report.Run}, args)
	}
	return cmd
}

func (a App) amdahlCommand() *cobra.Command {
	cmd := a.simulating("amdahl", "Simulate on the MPE alone and offloaded, and show the speedup")
	cmd.Long += "\n\nWith --kernel in place of TARGET, apply Amdahl's formula and simulate nothing."
	f := a.addFlags(cmd)
	intervals := cmd.Flags().Bool("range", false, "give each speedup as an interval over the assumed parameters")
	f.inherit()
	kernels := cmd.Flags().StringArray("kernel", nil, "a kernel's `SHARE:SPEEDUP`, as 0.4:12 or 40%:12")
	complete(cmd, "kernel", cobra.NoFileCompletions)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(*kernels) > 0 {
			return formula(f, append(*kernels, args...))
		}
		sim := simulation{runs: withBar(cmd, run.Amdahl), layout: report.Amdahl, paired: true}
		if *intervals {
			sim.runs = func(ctx context.Context, s subject, o run.Options) (run.Result, error) {
				bar := newProgress(cmd.ErrOrStderr(), "--range")
				defer bar.close()
				return run.Range(ctx, s.Program, o, bar.showUntilDone)
			}
		}
		return a.simulate(f, sim, args)
	}
	return cmd
}

func (a App) adviseCommand() *cobra.Command {
	cmd := a.simulating("advise", "Simulate once, and say what to port next and what to change in what is ported")
	f := a.addFlags(cmd)
	f.direct.Advise = true
	f.inherit()
	var shown report.AdviceOptions
	goal := cmd.Flags().String("goal", "", "list all the nests that it takes to offload this `SHARE` of a step, as 90%")
	complete(cmd, "goal", cobra.NoFileCompletions)
	cmd.Flags().BoolVar(&shown.All, "all", false, "show every nest, and every loop's verdict")
	cmd.Flags().StringVar(&f.direct.VerdictProgram, "verdicts-from", "",
		"for a linked TARGET, the same `PROGRAM` built with SWRUN_VERDICTS=1")
	cmd.RunE = func(_ *cobra.Command, args []string) (err error) {
		if cmd.Flags().Changed("goal") {
			shown.Goal, err = parseGoal(*goal)
		}
		if err != nil {
			return err
		}
		return a.simulate(f, simulation{runs: withBar(cmd, run.Once), layout: shown.Advice}, args)
	}
	return cmd
}

func (a App) simulating(name, summary string) *cobra.Command {
	operands := " TARGET [-- ARGS]"
	if len(a.Workloads) == 1 {
		operands = " [TARGET]"
	}
	return &cobra.Command{
		Use:               name + operands,
		Short:             summary,
		Long:              summary + ".\n\n" + a.targetHelp(),
		ValidArgsFunction: a.completeTarget,
	}
}

func (a App) simulate(f *flags, sim simulation, words []string) error {
	if f.inheritedErr != nil {
		return f.inheritedErr
	}
	operands, args := words, []string(nil)
	if dash := f.cmd.ArgsLenAtDash(); dash >= 0 {
		operands, args = words[:dash], words[dash:]
	}
	t, err := a.resolve(operands)
	if err != nil {
		return err
	}
	return t.simulate(f, sim, operands, args)
}

// carryOut checks the command line, makes the runs and reports on them.
func (sim simulation) carryOut(f *flags, s subject) error {
	o, err := f.options()
	if err != nil {
		return err
	}
	err = cmp.Or(s.check(f), f.checkOutputs(s.inputs, append(f.forms.files(), f.trace)...))
	if err != nil {
		return err
	}
	stderr := f.cmd.ErrOrStderr()
	o.Found = func(found finding.Finding) { fmt.Fprint(stderr, report.Found(found)) }
	result, runErr := sim.traced(f, s, o)
	if stopped, ok := errors.AsType[*run.InterruptedError](runErr); ok {
		source := s.source(&record.Record{Findings: stopped.Findings})
		fmt.Fprint(stderr, "\n", report.Findings(stopped.Findings, source))
	}
	if errors.Is(runErr, run.ErrHandedOver) {
		return Status(0)
	}
	if result.Record == nil {
		return runErr
	}
	out := s.reportTo
	if sim.noMainRun {
		out = f.cmd.OutOrStdout()
	}
	// A main run that cannot be compared with its baseline has still been made, and is shown.
	err = f.conclude(result.Record, sim.layout, out, s.source(result.Record))
	return cmp.Or[error](runErr, err, Status(result.Status))
}

// traced makes the runs, while the main one streams its timeline into the file of --trace.
func (sim simulation) traced(f *flags, s subject, o run.Options) (result run.Result, err error) {
	if !f.cmd.Flags().Changed("trace") || sim.noMainRun {
		return sim.makeRuns(f.cmd.Context(), s, o)
	}
	if f.trace == "-" {
		return result, errors.New("--trace needs a file, since standard output is taken")
	}
	err = atomicfile.Stream(f.trace, func(file io.Writer) error {
		o.Trace = file
		result, err = sim.makeRuns(f.cmd.Context(), s, o)
		return err
	})
	return result, err
}

// makeRuns counts a program that the compiler rejects as a run with those findings.
func (sim simulation) makeRuns(ctx context.Context, s subject, o run.Options) (run.Result, error) {
	result, err := sim.runs(ctx, s, o)
	rejected, ok := errors.AsType[*run.RejectedError](err)
	if !ok {
		return result, err
	}
	err = nil
	if o.Trace != nil {
		_, err = io.WriteString(o.Trace, timeline.Empty)
	}
	return run.Result{Record: rejected.Record}, err
}
