// Package worker is the child process in which a compiled program runs. The
// program has that process's streams, folder, signals and libc to itself, and
// can do no harm to the swrun that reports on it.
package worker

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"syscall"
	"time"

	"github.com/swrun/swrun/internal/analysis/timeline"
	"github.com/swrun/swrun/internal/native/api/mpi"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/internal/native/exec/private"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/resilience/fault"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

// lastWords is how long a program that was stopped or has crashed gets to write out its files.
const lastWords = 30 * time.Second

// Job is one run of a linked program.
type Job struct {
	process.Options
	Args []string `json:"-"` // from argv[0] on
	// Faults is what swrun inject does to the run.
	Faults *fault.Plan
	// Private is for a run that package private traces.
	Private bool
	// LineBuffered says that standard output ends up on a terminal, though it is a pipe here.
	LineBuffered bool
	// Trace is sent the timeline when the run is over. Only its limit reaches the worker.
	Trace      io.Writer `json:"-"`
	TraceLimit int64

	// Ranks is how many workers run the program together. MPIExec, if set, starts them all here;
	// Launched says that the user's own mpiexec or srun has started a swrun for each.
	Ranks    int
	MPIExec  string
	Launched bool
	UsesMPI  bool
}

// Result is what came of a Job.
type Result struct {
	process.Outcome
	Record *record.Record
	// Whereabouts says where each core was when a signal ended the run.
	Whereabouts []finding.Note
	Refusal     string
	// Fatal says that the other ranks had to end because this one did.
	Fatal bool
}

// Main carries out the job and exits, if this process is a worker. Otherwise it returns at once.
func Main() {
	folder := os.Getenv(loader.WorkerVariable)
	if folder == "" {
		return
	}
	runtime.LockOSThread()
	alive := present(folder)
	_ = alive.RLock() // a folder that takes no lock only loses the wait for it
	err := errors.Join(os.Unsetenv(loader.WorkerVariable), work(folder))
	runtime.KeepAlive(alive)
	switch {
	case errors.Is(err, mpi.ErrOthersBusy):
		os.Exit(1) // which has mpiexec end them
	case err != nil:
		fmt.Fprintln(os.Stderr, "swrun:", err)
		os.Exit(2)
	}
	os.Exit(0)
}

func work(folder string) error {
	job, traced, err := readJob(folder)
	if err != nil {
		return err
	}
	rank := mpi.NewRank(job.place())
	if traced {
		file, err := os.Create(fileOf(folder, rank.Rank, traceFile))
		if err != nil {
			return err
		}
		defer file.Close()
		job.Trace = file
	}
	result, finish, err := run(job, rank)
	if err != nil {
		result.Refusal = err.Error()
	}
	result.Fatal = err != nil || rank.Fatal(result.Outcome)
	err = result.save(fileOf(folder, rank.Rank, resultFile))
	// The result is safe now, whatever state the program's libraries are in.
	limit := time.AfterFunc(lastWords, func() { syscall.Exit(0) })
	finish()
	if err != nil || !rank.Joined() {
		return err
	}
	limit.Stop()
	if err := rank.Settle(result.Outcome, result.Fatal); err != nil {
		return err
	}
	if job.Launched {
		err = handOver(rank, folder, traced)
	}
	limit.Reset(lastWords)
	rank.Close()
	return err
}

func run(job Job, rank *mpi.Rank) (result Result, finish func(), err error) {
	finish = func() {}
	if job.Private {
		if err := private.Confine(); err != nil {
			return result, finish, err
		}
	}
	if job.LineBuffered {
		loader.BufferLines()
	}
	p, err := process.New(job.Options, append(services(), rank.Attach)...)
	if err != nil {
		return result, finish, err
	}
	trace, err := timeline.WatchRank(p.Machine, job.Trace, job.TraceLimit, rank.Rank, rank.Ranks)
	if err != nil {
		return result, finish, err
	}
	injector := fault.New(job.Faults)
	injector.Arm(p.Machine, p.Live)
	result.Outcome, err = p.Run(job.Args)
	if err != nil {
		return result, p.Finish, err
	}
	if result.Signal != 0 {
		result.Whereabouts = p.Machine.Whereabouts()
	}
	cut, err := trace.Close()
	if err != nil {
		return result, p.Finish, err
	}
	result.Record, err = p.Record()
	injector.Describe(result.Record)
	result.Record.Status, result.Record.Warnings = result.Status, append(result.Record.Warnings, cut...)
	rank.Describe(result.Record, result.Outcome)
	return result, p.Finish, err
}
