package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/workload"
)

// FrontEnd simulates targets that are not Go workloads, such as Fortran source.
type FrontEnd interface {
	// AddFlags gives run or amdahl the flags that only such targets take.
	AddFlags(cmd *cobra.Command)
	// Claims says whether a file is such a target.
	Claims(path string) bool
	// Chip names the chip that the target was built for, or is "".
	Chip(path string) string
	// Simulate returns the run's record, and the program's own exit status.
	Simulate(ctx context.Context, job Job) (rec *record.Record, status int, err error)
}

// Job is what a command line asks to have simulated.
type Job struct {
	Amdahl   bool
	Operands []string // TARGET, which may be several files
	Args     []string // what follows --
	Config   workload.Config
	Command  *cobra.Command // for its streams and the front end's flags
	// Rehearse, if set, is to be called before the main run, which may change the files that other runs read.
	Rehearse func(Rerun) error
}

// Rerun does a job again, perhaps with other flags, and with the same input. It
// neither shows its output nor changes the user's files. Several may run at once.
type Rerun func(context.Context, Job) (*record.Record, error)

// program is a front end's target. It keeps its standard output and its exit status.
type program struct{ FrontEnd }

func (t program) simulate(f *flags, job Job) (err error) {
	if !f.cmd.Flags().Changed("chip") {
		f.chip = cmp.Or(t.Chip(job.Operands[0]), f.chip)
	}
	job.Config, err = f.config()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(job.Operands, func(operand string) bool { return same(f.json, operand) }) {
		return fmt.Errorf("--json %s would overwrite the program", f.json)
	}
	if err := cmp.Or(f.refuse("a compiled program", "size", "opt"), f.checkOutputs(job.Operands, f.otherOutputs()...)); err != nil {
		return err
	}
	if job.Config.Protect != workload.Unprotected || len(job.Config.Replay) > 0 {
		return errors.New("--protect applies to Go workloads; a compiled program replicates its tasks with swrun_replicate")
	}
	if f.injection != nil {
		return t.inject(f, job)
	}
	if s := f.sweep; s != nil {
		if err := s.plan(f, job, nil, func(varied *flags) error { return varied.refuse("a compiled program", "size", "opt") }); err != nil {
			return err
		}
		job = s.points[0].job
		job.Rehearse = func(rerun Rerun) error { return s.runAll(f.cmd, 1, rerun) }
	}
	applyRange := f.rehearseRange(&job)
	var rec *record.Record
	var status int
	err = f.traced(&job, func() (err error) {
		rec, status, err = t.Simulate(f.cmd.Context(), job)
		return err
	})
	if err != nil {
		return err
	}
	applyRange(rec)
	return cmp.Or[error](f.conclude(rec, job, f.cmd.ErrOrStderr(), recordedOrRead(rec)), Status(status))
}

// recordedOrRead prefers the record's copy of a file, which was read where the compiler found it.
func recordedOrRead(rec *record.Record) report.Source {
	return func(file string) ([]byte, error) {
		if text, err := rec.Source(file); err == nil {
			return text, nil
		}
		return os.ReadFile(file)
	}
}
