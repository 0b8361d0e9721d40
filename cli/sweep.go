package cli

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/swrun/swrun/record"
)

// usualJobs bounds the runs that are in memory together.
const usualJobs = 4

// sweep is the runs of the command of that name. The first is the main run.
type sweep struct {
	vary   []string
	amdahl bool
	jobs   count
	forms  forms

	keys   []string
	points []point
}

// point is one run of a sweep, with a command line of its own.
type point struct {
	values []string
	job    Job
	record *record.Record
}

func (a App) sweepCommand() *cobra.Command {
	cmd := a.simulating("sweep", "Simulate once for each value of a setting, and compare the times")
	cmd.Example = "  " + a.Name + " sweep TARGET --vary cpes=8,16,32,64 --vary cache=32,128 --html sweep.html"
	f := a.addFlags(cmd)
	f.inherit()
	s := &sweep{jobs: count{value: min(runtime.GOMAXPROCS(0), usualJobs), least: 1}}
	cmd.Flags().StringArrayVar(&s.vary, "vary", nil, "a flag, option or chip parameter and its values, as `KEY=A,B,C`")
	cmd.Flags().BoolVar(&s.amdahl, "amdahl", false, "run each one's baseline too, and give its speedup")
	cmd.Flags().Var(&s.jobs, "jobs", "simulate `N` runs at once")
	s.forms.addFlags(cmd, "html", "csv")
	complete(cmd, "vary", completeKey)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		f.sweep = s
		return a.simulate(f, args, s.amdahl)
	}
	return cmd
}

// runAll does the points from the given one on, several at once. An error ends
// the later runs only, so that the one reported does not depend on which was quickest.
func (s *sweep) runAll(cmd *cobra.Command, from int, rerun Rerun) error {
	bar := newProgress(cmd.ErrOrStderr(), "sweep")
	defer bar.close()
	var runs errgroup.Group
	runs.SetLimit(s.jobs.value)
	errs := make([]error, len(s.points))
	var done atomic.Int64
	for i, next := from, cmd.Context(); i < len(s.points) && next.Err() == nil; i++ {
		p, ctx := &s.points[i], next
		later, endLater := context.WithCancel(ctx)
		defer endLater()
		next = later
		runs.Go(func() (err error) {
			p.record, err = rerun(ctx, p.job)
			if err != nil {
				errs[i] = s.explain(p.values, err)
				endLater()
			}
			bar.show(float64(done.Add(1)) / float64(len(s.points)))
			return nil
		})
	}
	return cmp.Or(runs.Wait(), cmd.Context().Err(), cmp.Or(errs...))
}

func (s *sweep) explain(values []string, err error) error {
	return fmt.Errorf("with %s: %w", (&record.Sweep{Keys: s.keys}).Label(values), err)
}

// summarise adds every run's figures to the record of the main one.
func (s *sweep) summarise(main *record.Record) {
	s.points[0].record = main
	var values [][]string
	var runs []*record.Record
	for _, p := range s.points {
		values, runs = append(values, p.values), append(runs, p.record)
	}
	if !slices.Contains(runs, nil) { // or the program was refused before any run
		main.Sweep = record.NewSweep(s.keys, values, runs)
	}
}
