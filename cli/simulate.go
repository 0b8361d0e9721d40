package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/workload"
)

func (a App) runCommand() *cobra.Command {
	cmd := a.simulating("run", "Simulate once, and show where the time goes")
	f := a.addFlags(cmd)
	f.inherit()
	cmd.RunE = func(_ *cobra.Command, args []string) error { return a.simulate(f, args, false) }
	return cmd
}

func (a App) amdahlCommand() *cobra.Command {
	cmd := a.simulating("amdahl", "Simulate on the MPE alone and offloaded, and show the speedup")
	cmd.Long += "\n\nWith --kernel in place of TARGET, apply Amdahl's formula and simulate nothing."
	f := a.addFlags(cmd)
	cmd.Flags().BoolVar(&f.intervals, "range", false, "give each speedup as an interval over the assumed parameters")
	f.inherit()
	kernels := cmd.Flags().StringArray("kernel", nil, "a kernel's `SHARE:SPEEDUP`, as 0.4:12 or 40%:12")
	complete(cmd, "kernel", cobra.NoFileCompletions)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(*kernels) > 0 {
			return formula(f, append(*kernels, args...))
		}
		return a.simulate(f, args, true)
	}
	return cmd
}

func (a App) adviseCommand() *cobra.Command {
	cmd := a.simulating("advise", "Simulate once, and say what to port next and what to change in what is ported")
	f := a.addFlags(cmd)
	f.advise = true
	f.inherit()
	cmd.RunE = func(_ *cobra.Command, args []string) error { return a.simulate(f, args, false) }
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

func (a App) simulate(f *flags, args []string, amdahl bool) error {
	if f.inheritedErr != nil {
		return f.inheritedErr
	}
	job := Job{Amdahl: amdahl, Operands: args, Command: f.cmd}
	if dash := f.cmd.ArgsLenAtDash(); dash >= 0 {
		job.Operands, job.Args = args[:dash], args[dash:]
	}
	t, err := a.resolve(job.Operands)
	if err != nil {
		return err
	}
	return t.simulate(f, job)
}

func (t builtIn) simulate(f *flags, job Job) (err error) {
	if len(job.Args) > 0 {
		return fmt.Errorf("%s takes no arguments after --; give its options as --opt KEY=VALUE", t.Name)
	}
	job.Config, err = f.config()
	if err != nil {
		return err
	}
	check := func(f *flags) error { return f.refuse("a Go workload", f.foreign...) }
	if err := cmp.Or(check(f), f.checkOutputs(nil, f.otherOutputs()...)); err != nil {
		return err
	}
	job.Config.Kernel = t.kernel
	var rec *record.Record
	t.Source = mem.Cached(t.Source)
	if f.injection != nil {
		rec, err = f.injection.run(job, t.rerun)
	} else if s := f.sweep; s == nil {
		rec, err = t.once(f, job)
	} else if err = s.plan(f, job, t.Options, check); err == nil {
		for i := range s.points {
			s.points[i].job.Config.Rerun = i > 0
		}
		err = f.traced(&s.points[0].job, func() error { return s.runAll(f.cmd, 0, t.record) })
		rec = s.points[0].record
	}
	if err != nil {
		return err
	}
	return f.conclude(rec, job, f.cmd.OutOrStdout(), t.source)
}

func (t builtIn) once(f *flags, job Job) (rec *record.Record, err error) {
	bar := newProgress(f.cmd.ErrOrStderr(), t.Name)
	job.Config.Progress = bar.show
	err = f.traced(&job, func() (err error) {
		rec, err = t.record(f.cmd.Context(), job)
		return err
	})
	bar.close()
	if err != nil {
		return nil, err
	}
	return rec, f.addRange(rec, job, t.rerun)
}

func (t builtIn) rerun(ctx context.Context, job Job) (*record.Record, error) {
	job.Config.Rerun = true
	return t.record(ctx, job)
}

// patience is how long a workload has to notice Ctrl-C. Its own Go code may never look.
const patience = time.Second

func (t builtIn) record(ctx context.Context, job Job) (*record.Record, error) {
	simulate := workload.Run
	if job.Amdahl {
		simulate = workload.Amdahl
	}
	var rec *record.Record
	done := make(chan error, 1)
	go func() {
		var err error
		rec, err = simulate(ctx, t.Workload, job.Config)
		done <- err
	}()
	select {
	case err := <-done:
		return rec, cmp.Or(err, ctx.Err())
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return nil, cmp.Or(err, ctx.Err())
	case <-time.After(patience):
		return nil, ctx.Err()
	}
}
