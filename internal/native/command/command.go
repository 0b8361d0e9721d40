// Package command lets swrun run and swrun amdahl take C, C++ and Fortran
// sources, and programs that the driver has linked.
package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/swrun/swrun/cli"
	"github.com/swrun/swrun/internal/analysis/timeline"
	"github.com/swrun/swrun/internal/native/build/driver"
	"github.com/swrun/swrun/internal/native/exec/launch"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/native/exec/worker"
	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/workload"
)

// argv0Variable is how a program that was started directly passes on the name that it was started by.
const argv0Variable = "SWRUN_ARGV0"

// FrontEnd is the cli.FrontEnd for compiled programs.
type FrontEnd struct{}

// Claims takes sources and linked programs, and the vendor's so as to say what to do about them.
func (FrontEnd) Claims(path string) bool {
	return driver.IsSource(path) || driver.IsProgram(path) || driver.IsSunwayBinary(path)
}

// Chip is the one that a linked program was built for.
func (FrontEnd) Chip(path string) string { return driver.ChipOf(path) }

// Simulate builds the target if need be, and runs it.
func (FrontEnd) Simulate(ctx context.Context, job cli.Job) (*record.Record, int, error) {
	name := cmp.Or(os.Getenv(argv0Variable), job.Operands[0])
	if err := errors.Join(loader.Supported(), os.Unsetenv(argv0Variable)); err != nil {
		return nil, 0, err
	}
	result, err := simulate(ctx, job, name)
	if errors.Is(err, worker.ErrHandedOver) {
		return nil, 0, cli.Status(0)
	}
	if result.Signal != 0 && result.Signal != syscall.SIGPIPE {
		showWhereabouts(job.Command.ErrOrStderr(), result)
	}
	if refused, ok := errors.AsType[*driver.FindingsError](err); ok {
		result, err = worker.Result{Record: &record.Record{Chip: job.Config.Chip.Name, Stopped: true, Findings: refused.Findings}}, nil
		if job.Config.Trace != nil {
			_, err = io.WriteString(job.Config.Trace, timeline.Empty)
		}
	}
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return nil, 0, err
	}
	result.Record.Target = strings.Join(append([]string{name}, job.Operands[1:]...), " ")
	return result.Record, result.Status, nil
}

func simulate(ctx context.Context, job cli.Job, name string) (worker.Result, error) {
	cmd := job.Command
	stdin, isFile := cmd.InOrStdin().(*os.File)
	if !isFile {
		return worker.Result{}, errors.New("a compiled program needs a file or a pipe as its standard input")
	}
	streams := launch.Streams{In: stdin, Out: cmd.OutOrStdout(), Err: cmd.ErrOrStderr()}
	main, baseline, err := newJobs(ctx, job, name)
	if err != nil {
		return worker.Result{}, err
	}
	if !job.Amdahl && job.Rehearse == nil {
		return launch.Run(ctx, main, streams)
	}
	input, err := launch.NewInput(streams.In)
	if err != nil {
		return worker.Result{}, err
	}
	defer input.Close()
	if job.Rehearse != nil {
		if err := job.Rehearse(rerun(name, input)); err != nil {
			return worker.Result{}, err
		}
	}
	if job.Amdahl {
		return launch.Amdahl(ctx, baseline, main, input, streams)
	}
	return launch.RunAfter(ctx, main, input, streams)
}

func rerun(name string, input *launch.Input) cli.Rerun {
	return func(ctx context.Context, job cli.Job) (*record.Record, error) {
		main, baseline, err := newJobs(ctx, job, name)
		if err != nil {
			return nil, err
		}
		if job.Amdahl {
			result, err := launch.ExtraAmdahl(ctx, baseline, main, input)
			return result.Record, err
		}
		result, err := launch.Extra(ctx, main, input, io.Discard, io.Discard)
		return result.Record, err
	}
}

// newJobs builds the program, and for amdahl its baseline.
func newJobs(ctx context.Context, job cli.Job, name string) (main, baseline worker.Job, err error) {
	main, err = newJob(ctx, job, name)
	if err != nil {
		return main, baseline, err
	}
	baseline = main
	baseline.Baseline = true
	switch other, _ := job.Command.Flags().GetString("baseline"); {
	case other == "":
	case job.Amdahl:
		baseline.Program, err = build(ctx, driver.Sources{Host: []string{other}, Chip: job.Config.Chip.Name}, job.Command.ErrOrStderr())
		if err != nil {
			return main, baseline, fmt.Errorf("--baseline: %w", err)
		}
		if driver.MPIExecOf(baseline.Program) == "" { // a serial program, whose speedup is then that of all ranks together
			baseline.Ranks, baseline.MPIExec = 1, ""
		} else {
			err = spread(&baseline, job)
		}
	case !strings.Contains(os.Getenv("SWRUN_FLAGS"), "--baseline"):
		err = errors.New("--baseline applies only to amdahl")
	}
	return main, baseline, err
}

func newJob(ctx context.Context, job cli.Job, name string) (worker.Job, error) {
	var options process.Options
	err := readSizes(job.Command, &options)
	if err == nil {
		slave, _ := job.Command.Flags().GetStringArray("slave")
		options.Program, err = build(ctx, driver.Sources{Host: job.Operands, Slave: slave, Chip: job.Config.Chip.Name}, job.Command.ErrOrStderr())
	}
	run := configured(worker.Job{Args: append([]string{name}, job.Args...), Options: options}, job.Config)
	if err == nil {
		err = spread(&run, job)
	}
	return run, err
}

func configured(job worker.Job, c workload.Config) worker.Job {
	job.StopAfter, job.Trace, job.TraceLimit, job.Faults = c.StopAfter, c.Trace, c.TraceLimit, c.Faults
	job.Config = cg.Config{
		Chip: c.Chip, Groups: c.Groups, CPEs: c.CPEs, CacheKB: c.CacheKB, StackInMain: c.StackInMain, Allow: c.Allow, Audit: c.Advise,
		SharedKB: job.Config.SharedKB, SharedMode: job.Config.SharedMode,
	}
	return job
}

// build returns the absolute path of the program that the files stand for.
func build(ctx context.Context, files driver.Sources, diagnostics io.Writer) (string, error) {
	operands := files.Host
	if driver.IsSunwayBinary(operands[0]) {
		return "", driver.StaleError{operands[0]}
	}
	if len(operands) == 1 && driver.IsProgram(operands[0]) {
		if len(files.Slave) > 0 {
			return "", fmt.Errorf("--slave goes with source files, and %s is linked already", operands[0])
		}
		path, err := filepath.Abs(operands[0])
		return path, cmp.Or(err, driver.CheckVersion(operands[0]))
	}
	if i := slices.IndexFunc(operands, func(path string) bool { return !driver.IsSource(path) }); i >= 0 {
		if len(operands) > 1 {
			return "", fmt.Errorf("%s is not a source file; a program's own arguments go after --", operands[max(i, 1)])
		}
		if _, err := os.Stat(operands[0]); err != nil {
			return "", err
		}
		return "", fmt.Errorf("%s is neither a source file nor a program that swrun cc has linked", operands[0])
	}
	return driver.Driver{Stdout: diagnostics, Stderr: diagnostics}.Build(ctx, files)
}

func showWhereabouts(w io.Writer, result worker.Result) {
	fmt.Fprintf(w, "\nswrun: stopped by a signal (%v)\n", result.Signal)
	for _, note := range result.Whereabouts {
		place := ""
		if note.Line > 0 {
			place = fmt.Sprintf("%s:%d: ", note.File, note.Line)
		}
		fmt.Fprintf(w, "  %s\n", report.Clean(place+note.Message))
	}
}
