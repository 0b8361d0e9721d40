// Package worker is the child process in which a compiled program runs. The
// program has that process's streams, folder, signals and libc to itself, and
// can do no harm to the swrun that reports on it.
package worker

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/swrun/swrun/internal/fault"
	"github.com/swrun/swrun/internal/native/loader"
	"github.com/swrun/swrun/internal/native/private"
	"github.com/swrun/swrun/internal/native/process"
	"github.com/swrun/swrun/internal/timeline"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

// The files through which a worker and its parent talk.
const (
	jobFile    = "job.json"
	resultFile = "result.json"
	traceFile  = "trace.json"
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
}

// Result is what came of a Job.
type Result struct {
	process.Outcome
	Record *record.Record
	// Whereabouts says where each core was when a signal ended the run.
	Whereabouts []finding.Note
	Refusal     string
}

// Prepare leaves the job in an empty folder, and returns the environment in
// which swrun, started with the job's Args, carries it out.
func (j Job) Prepare(folder string) (environment []string, err error) {
	text, err := json.Marshal(j)
	if err != nil {
		return nil, err
	}
	if j.Trace != nil {
		if err := os.WriteFile(filepath.Join(folder, traceFile), nil, 0o600); err != nil {
			return nil, err
		}
	}
	return append(os.Environ(), loader.WorkerVariable+"="+folder), os.WriteFile(filepath.Join(folder, jobFile), text, 0o600)
}

// Collect reads what a worker has left in its folder.
func Collect(folder string) (Result, error) {
	var result Result
	text, err := os.ReadFile(filepath.Join(folder, resultFile))
	if err == nil {
		err = json.Unmarshal(text, &result)
	}
	return result, err
}

// CollectTrace passes on the timeline that a worker has left, if the job asks for one.
func (j Job) CollectTrace(folder string) error {
	if j.Trace == nil {
		return nil
	}
	file, err := os.Open(filepath.Join(folder, traceFile))
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(j.Trace, file)
	return err
}

// Main carries out the job and exits, if this process is a worker. Otherwise it returns at once.
func Main() {
	folder := os.Getenv(loader.WorkerVariable)
	if folder == "" {
		return
	}
	runtime.LockOSThread()
	if err := errors.Join(os.Unsetenv(loader.WorkerVariable), work(folder)); err != nil {
		fmt.Fprintln(os.Stderr, "swrun:", err)
		os.Exit(2)
	}
	os.Exit(0)
}

func work(folder string) error {
	job := Job{Args: os.Args}
	text, err := os.ReadFile(filepath.Join(folder, jobFile))
	if err == nil {
		err = json.Unmarshal(text, &job)
	}
	if err != nil {
		return err
	}
	if file, err := os.OpenFile(filepath.Join(folder, traceFile), os.O_WRONLY, 0); err == nil {
		defer file.Close()
		job.Trace = file
	}
	result, finish, err := run(job)
	if err != nil {
		result.Refusal = err.Error()
	}
	if text, err = json.Marshal(result); err == nil {
		err = os.WriteFile(filepath.Join(folder, resultFile), text, 0o600)
	}
	// The result is safe now, whatever state the program's libraries are in.
	time.AfterFunc(lastWords, func() { syscall.Exit(0) })
	finish()
	return err
}

func run(job Job) (result Result, finish func(), err error) {
	finish = func() {}
	if job.Private {
		if err := private.Confine(); err != nil {
			return result, finish, err
		}
	}
	if job.LineBuffered {
		loader.BufferLines()
	}
	p, err := process.New(job.Options, services()...)
	if err != nil {
		return result, finish, err
	}
	trace, err := timeline.Watch(p.Machine, job.Trace, job.TraceLimit)
	if err != nil {
		return result, finish, err
	}
	injector := fault.New(job.Faults)
	injector.Arm(p.Machine, p.Live)
	if result.Outcome, err = p.Run(job.Args); err != nil {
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
	return result, p.Finish, err
}
