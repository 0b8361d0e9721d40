// Package worker is the child process in which a compiled program runs. The
// program has that process's streams, folder, signals and libc to itself, and
// can do no harm to the swrun that reports on it.
package worker

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/swrun/swrun/internal/analysis/timeline"
	"github.com/swrun/swrun/internal/native/api/mpi"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/internal/run/private"
	"github.com/swrun/swrun/sim/finding"
)

// exitLimit is how long a program that was stopped or has crashed gets to write out its files.
const exitLimit = 30 * time.Second

// Order is one execution of a linked program.
type Order struct {
	Program string   // an absolute path
	Args    []string `json:"-"` // from argv[0] on
	// Options.Trace is sent the timeline when the run is over.
	Options run.Options
	// Role says, among other things, whether package private traces the run: it does all but the main one.
	Role run.Role
	// LineBuffered says that standard output ends up on a terminal, though it is a pipe here.
	LineBuffered bool
	// Calendar is the Unix time at which the program starts.
	Calendar uint64
	// Reference is for a run with faults.
	Reference Reference
	// Written, if set, is told of each file that a private run has written, and where its copy is.
	Written func(path, private string) `json:"-"`

	// Ranks is how many workers run the program together. MPIExec, if set, starts them all here;
	// Launched says that the user's own mpiexec or srun has started a swrun for each.
	Ranks    int
	MPIExec  string
	Launched bool
	UsesMPI  bool
}

// Result is what came of an Order.
type Result struct {
	run.Result
	// Whereabouts says where each core was when a signal ended the run.
	Whereabouts []finding.Note
	Refusal     string
	// Fatal says that the other ranks had to end because this one did.
	Fatal bool
	// Readings is that of Reference, for a run of a campaign.
	Readings map[int][]uint64
}

// Main carries out the order and exits, if this process is a worker. Otherwise it returns at once.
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
	order, traced, err := readOrder(folder)
	if err != nil {
		return err
	}
	rank := mpi.NewRank(order.place())
	rank.PerChip = order.Options.RanksPerChip
	if traced {
		file, err := os.Create(fileOf(folder, rank.Rank, traceFile))
		if err != nil {
			return err
		}
		defer file.Close()
		order.Options.Trace = file
	}
	result, finish, err := execute(folder, order, rank)
	if err != nil {
		result.Refusal = err.Error()
	}
	result.Fatal = err != nil || rank.Fatal(result.Outcome)
	err = result.save(fileOf(folder, rank.Rank, resultFile))
	// The result is safe now, whatever state the program's libraries are in.
	limit := time.AfterFunc(exitLimit, func() { syscall.Exit(0) })
	finish()
	if err != nil || !rank.Joined() {
		return err
	}
	limit.Stop()
	err = rank.Settle(result.Outcome, result.Fatal)
	if err != nil {
		return err
	}
	if order.Launched {
		err = handOver(rank, folder, traced)
	}
	limit.Reset(exitLimit)
	rank.Close()
	return err
}

func execute(folder string, order Order, rank *mpi.Rank) (result Result, finish func(), err error) {
	finish = func() {}
	attempt, err := beginAttempt(folder, order, rank.Rank)
	if err != nil {
		return result, finish, err
	}
	if !order.Role.IsMain() {
		err = private.Confine()
		if err != nil {
			return result, finish, err
		}
	}
	if order.LineBuffered {
		loader.BufferLines()
	}
	loader.SetCalendar(order.Calendar)
	loader.SeedEntropy(order.Options.Seed, rank.Rank)
	p, err := process.New(order.Program, order.Options, order.Role, append(services(), rank.Attach)...)
	if err != nil {
		return result, finish, err
	}
	p.Job = process.Job{Rank: rank.Rank, Ranks: rank.Ranks}
	if !order.Launched {
		p.Job.Folder = filepath.Join(folder, sharedFolder)
	}
	trace, err := timeline.WatchRank(p.Machine, order.Options.Trace, order.Options.TraceLimit, rank.Rank, rank.Ranks)
	if err != nil {
		return result, finish, err
	}
	if order.Role.IsMain() {
		p.Machine.Check.Found = func(f finding.Finding) { fmt.Fprint(os.Stderr, report.Found(f)) }
	}
	p.Guard, p.Unordered = attempt.guard, order.Reference.Unordered
	p.Readings.Given = order.Reference.Readings[rank.Rank]
	attempt.injector.Arm(p.Machine, p.Live)
	result.Outcome, err = p.Run(order.Args)
	p.Kept.Show()
	if attempt.guard.Again(p.Machine) {
		// Its buffers are dropped: flushed now, they would come out in another order than in a whole run.
		return result, func() {}, cmp.Or(attempt.handOn(), errStruck)
	}
	if err != nil {
		return result, p.Finish, err
	}
	result.Exited = result.Exited || rank.Killed() // which was to be its end
	if result.Signal != 0 {
		result.Whereabouts = p.Machine.Whereabouts()
	}
	cut, err := trace.Close()
	if err != nil {
		return result, p.Finish, err
	}
	result.Record, err = p.Record()
	if err != nil {
		return result, p.Finish, err
	}
	result.Record.Settings.Seed = order.Options.Seed
	attempt.injector.Describe(result.Record)
	result.Readings = map[int][]uint64{rank.Rank: p.Readings.Taken}
	result.Record.Status, result.Record.Warnings = result.Status, append(result.Record.Warnings, cut...)
	rank.Describe(result.Record, result.Outcome)
	return result, p.Finish, nil
}
