// Package run is the one way to run a program, whatever its language. A front
// end gives it a [Program], which can execute once. [Once], [Amdahl], [Range],
// [Sweep] and [Inject] decide which executions there are, and compare them.
//
// Only the main run may change the user's files. It always comes last, so that
// all runs find the same files.
package run

import (
	"context"
	"errors"
	"io"
	"syscall"

	"github.com/swrun/swrun/record"
)

// Program is what a front end makes of a target.
type Program interface {
	// Execute runs it once. Several extra runs may go on at the same time.
	Execute(context.Context, Options, Role) (Result, error)
}

// Role is what one execution is for. The zero value is a main run on its own.
type Role struct {
	// Baseline keeps the kernels on the MPE.
	Baseline bool
	// Extra marks a run that is neither the main run nor its baseline.
	Extra bool
	// Paired says that the run's Output will be compared with another's.
	Paired bool
	// Trial marks an extra run that keeps its Output.
	Trial bool
	// Confined says that the run is in a process that can change nothing outside.
	Confined bool
}

// IsMain reports whether the run may show its output and change the user's files.
func (r Role) IsMain() bool { return !r.Baseline && !r.Extra }

// Result is what came of an execution.
type Result struct {
	Outcome
	Record *record.Record
	// Output is nil unless the run is paired. A front end may leave it out of extra runs.
	Output Output `json:"-"`
}

// Outcome is how a run ended.
type Outcome struct {
	Status int
	// Exited is false if the run was stopped first.
	Exited bool
	// Windowed says that the program chose what to measure, with swrun_start or swrun_stop.
	Windowed bool
	// ReadClock says that the program has asked for the time, and CPEReadClock that a kernel has.
	ReadClock, CPEReadClock bool
	// NeedTeams names the regions that have their threads built in, and of which a baseline has done only a part.
	NeedTeams []string
	// Written holds the paths that a compiled program has opened to write, or renamed a file to.
	Written []string
	// Signal is the one that interrupted it, if any.
	Signal syscall.Signal
}

// Output is what a run made: a workload's arrays, or a compiled program's text.
type Output interface {
	// Compare notes in the run's record how this differs from what the same program's baseline made.
	Compare(baseline Output, r *record.Record)
	io.Closer
}

// ErrHandedOver is the end of a rank that the user's launcher started, when rank 0 reports for all.
var ErrHandedOver = errors.New("rank 0 has the result")

// RejectedError says that the compiler's findings kept a program from running at all.
type RejectedError struct{ Record *record.Record }

func (*RejectedError) Error() string { return "the compiler has rejected the program" }

// Once makes the main run, and no other.
func Once(ctx context.Context, p Program, o Options) (Result, error) {
	return execute(ctx, p, o, Role{})
}

// execute keeps from a run what only the user's own runs are to have.
func execute(ctx context.Context, p Program, o Options, role Role) (Result, error) {
	if !role.IsMain() {
		o.Trace = nil
	}
	if role.Extra {
		o.Progress, o.Reached = nil, nil
	}
	return p.Execute(ctx, o, role)
}

// release frees the run's output.
func (r *Result) release() {
	if r.Output != nil {
		_ = r.Output.Close() // nothing reads it again
		r.Output = nil
	}
}
