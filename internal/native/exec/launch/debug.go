package launch

import (
	"context"
	_ "embed"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/swrun/swrun/internal/native/exec/worker"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/internal/run/private"
	"github.com/swrun/swrun/internal/support/install"
)

//go:embed debug.py
var gdbScript []byte

// FindDebugger returns the path of gdb.
func FindDebugger() (string, error) {
	gdb, err := exec.LookPath("gdb")
	if err != nil {
		return "", errors.New("swrun debug needs gdb on PATH" + install.Hint(install.Debugger))
	}
	return gdb, nil
}

// runInDebugger is runMain with the worker as gdb's own program, so that gdb has no fork to follow.
func runInDebugger(
	ctx context.Context, order worker.Order, input *private.Input, out, errs io.Writer,
) (worker.Result, error) {
	if order.MPIExec != "" || order.Launched {
		return worker.Result{}, errors.New("swrun debug runs one rank")
	}
	gdb, err := FindDebugger()
	if err != nil {
		return worker.Result{}, err
	}
	swrun, err := os.Executable()
	if err != nil {
		return worker.Result{}, err
	}
	// Ctrl-C is gdb's from here on.
	signal.Reset(os.Interrupt)
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)

	quit := false
	result, err := inFolder(ctx, order, func(folder string, environment []string) (syscall.WaitStatus, error) {
		var none syscall.WaitStatus // the status is gdb's, and not the program's
		script := filepath.Join(folder, "debug.py")
		if err := os.WriteFile(script, gdbScript, 0o600); err != nil {
			return none, err
		}
		args := []string{"-q", "-iex", "set auto-load python-scripts off", "-x", script}
		for _, command := range order.Options.DebugCommands {
			args = append(args, "-ex", command)
		}
		cmd := exec.CommandContext(ctx, gdb, append(args, swrun)...)
		cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = environment, input.Source(), out, errs
		err := cmd.Run()
		quit = err == nil
		return none, err
	})
	if quit && err != nil && result.Refusal == "" { // before the program's end, so there is nothing to report
		return result, run.ErrHandedOver
	}
	return result, err
}
