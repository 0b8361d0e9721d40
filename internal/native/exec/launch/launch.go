// Package launch is the front end for C, C++ and Fortran sources, and for programs
// that the driver has linked. It makes each run in a worker process of its own.
package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"time"

	"github.com/swrun/swrun/internal/native/build/driver"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/internal/native/exec/worker"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/internal/run/ledger"
	"github.com/swrun/swrun/internal/run/private"
	"github.com/swrun/swrun/internal/support/scratch"
	"github.com/swrun/swrun/internal/support/ulimit"
)

// self is this very swrun, even if its file has been replaced since it started.
const self = "/proc/self/exe"

// grace is how long an interrupted worker has to say where each core was.
const grace = 10 * time.Second

// runMain is the main run of a program: the one that may change the user's files.
// Where out and errs are files, they are handed over as they are.
func runMain(
	ctx context.Context, order worker.Order, input *private.Input, out, errs io.Writer,
) (worker.Result, error) {
	var pipes private.Pipes
	defer pipes.Close()
	in := input.HandOver(&pipes)
	if pipes.Err() != nil {
		return worker.Result{}, pipes.Err()
	}
	return inFolder(ctx, order, func(_ string, environment []string) (status syscall.WaitStatus, err error) {
		runtime.LockOSThread() // the worker is tied to the thread that starts it
		defer runtime.UnlockOSThread()
		path, args, err := command(order)
		if err != nil {
			return status, err
		}
		cmd := exec.Command(path)
		cmd.Args, cmd.Env, cmd.SysProcAttr = args, environment, diesWithParent()
		cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, errs
		cmd.WaitDelay = time.Second // for any child that it leaves holding a pipe of ours
		err = cmd.Start()
		if err != nil {
			return status, err
		}
		defer interruptWith(ctx, cmd.Process)()
		err = cmd.Wait()
		if cmd.ProcessState == nil {
			return status, err
		}
		return cmd.ProcessState.Sys().(syscall.WaitStatus), nil
	})
}

// runPrivate is any other run of a program. It reads the same input and sees the
// same files as a main run that comes later, and changes none of them. Several
// can go on at once. Its standard output goes to out, and its errors to errs.
func runPrivate(
	ctx context.Context, order worker.Order, input *private.Input, out, errs io.Writer,
) (worker.Result, error) {
	sum := ""
	result, err := inFolder(ctx, order, func(folder string, env []string) (status syscall.WaitStatus, err error) {
		path, args, err := command(order)
		if err != nil {
			return status, err
		}
		store := filepath.Join(folder, "files")
		library, err := preload(ctx, input)
		if err != nil {
			return status, err
		}
		attempt := func() (syscall.WaitStatus, error) {
			cmd := private.Command{Path: path, Args: args, Env: env, Shared: folder, Store: store, Preload: library}
			stop := func() bool { return false }
			cmd.Started = func(p *os.Process) { stop = interruptWith(ctx, p) }
			defer func() { stop() }()
			cmd.Written = order.Written
			return cmd.RunWith(input, out, errs)
		}
		if order.Options.Faults == nil {
			return attempt()
		}
		status, sum, err = attemptAll(ctx, order, folder, store, attempt)
		return status, err
	})
	if err == nil {
		result.Record.Digest = sum
	}
	return result, err
}

// preload returns the library that stands in for ptrace, or "" where that is allowed.
func preload(ctx context.Context, input *private.Input) (string, error) {
	denied := private.Denied()
	if denied == nil {
		return "", nil
	}
	if input.Waiting != nil {
		input.Waiting()
	}
	library, err := driver.Driver{}.Preload(ctx)
	if err != nil {
		return "", fmt.Errorf("%w; extra runs then need a small library, and swrun %w", denied, err)
	}
	return library, nil
}

// command starts an order's worker, or through mpiexec one for each rank.
func command(order worker.Order) (path string, args []string, err error) {
	if order.MPIExec == "" {
		return self, order.Args, nil
	}
	swrun, err := os.Executable()
	return order.MPIExec, []string{order.MPIExec, "-n", strconv.Itoa(order.Ranks), "-host", "localhost", swrun}, err
}

// interruptWith passes Ctrl-C on, since it may have come to this process alone.
func interruptWith(ctx context.Context, p *os.Process) (stop func() bool) {
	return context.AfterFunc(ctx, func() {
		_ = p.Signal(os.Interrupt) // it may have ended already
		time.AfterFunc(grace, func() { _ = p.Kill() })
	})
}

// starter runs a worker to its end.
type starter func(folder string, environment []string) (syscall.WaitStatus, error)

// inFolder has start run a worker to its end, and collects the result.
func inFolder(ctx context.Context, order worker.Order, start starter) (result worker.Result, err error) {
	if err := errors.Join(loader.Supported(), ctx.Err()); err != nil {
		return result, err
	}
	folder, err := scratch.Folder("run")
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(folder)
	environment, err := order.Prepare(folder)
	if err != nil {
		return result, err
	}
	stop := order.WatchProgress(folder)
	status, err := start(folder, environment)
	stop()
	if err != nil {
		return result, err
	}
	result, err = order.Collect(folder)
	switch {
	case errors.Is(err, run.ErrHandedOver):
		return result, err
	case err != nil && ctx.Err() != nil:
		return result, ctx.Err()
	case err != nil && order.MPIExec != "":
		return result, fmt.Errorf("%w: it was killed, perhaps because the host ran out of memory, "+
			"or %s could not start it", err, order.MPIExec)
	case err != nil:
		return result, lost(status)
	case result.Refusal != "":
		return result, errors.New(result.Refusal)
	}
	// A worker is sent the chip's values, but not where they come from.
	result.Record.Assumed = ledger.Assumed(result.Record, order.Options.Machine().Chip)
	return result, order.CollectTrace(folder, result)
}

// lost explains a worker that left no result.
func lost(status syscall.WaitStatus) error {
	switch {
	case ulimit.Addresses() != ulimit.None && status.ExitStatus() == 2: // as Go's runtime exits
		return fmt.Errorf("the simulation ended before the program did, probably because ulimit -v allows "+
			"only %d MB of addresses; raise that limit", ulimit.Addresses()>>20)
	case !status.Signaled():
		return fmt.Errorf("the simulation ended with status %d before the program did; "+
			"a call of exec does that", status.ExitStatus())
	case status.Signal() == syscall.SIGKILL:
		return errors.New("the simulation was killed, perhaps because the host ran out of memory")
	}
	return fmt.Errorf("the simulation was ended by a signal: %v", status.Signal())
}
