package bsub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/swrun/swrun/internal/native/build/driver"
)

const flagsVariable = "SWRUN_FLAGS"

// Run runs the job at once, and returns its exit status. Its options go ahead of
// those in SWRUN_FLAGS, so the user can overrule a Makefile, and a script hands them on.
func (j Job) Run(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) (int, error) {
	program, err := find(j.Command[0])
	if err != nil {
		return 0, err
	}
	cmd, err := command(ctx, program, j.Command[1:])
	if err != nil {
		return 0, err
	}
	flags := append(j.Flags(driver.ChipOf(program)), os.Getenv(flagsVariable))
	cmd.Env = append(os.Environ(), flagsVariable+"="+strings.Join(flags, " "))
	cmd.Env = append(cmd.Env, fmt.Sprint("RMS_MPE_CGS=", max(j.numbers["-mpecg"], 1))) // programs count groups by it
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
	if j.Output != "" {
		file, err := j.openOutput(program)
		if err != nil {
			return 0, err
		}
		defer file.Close()
		// Errors and our summary reach the terminal in any case.
		cmd.Stdout, cmd.Stderr = file, io.MultiWriter(file, stderr)
		if j.Interactive {
			cmd.Stdout = io.MultiWriter(file, stdout)
		}
	}
	return statusOf(cmd.Run())
}

// find looks for a bare name in the working directory first, as the real bsub does.
func find(name string) (string, error) {
	_, err := os.Stat(name)
	switch bare := filepath.Base(name) == name; {
	case err == nil && bare:
		return "./" + name, nil
	case err == nil:
		return name, nil
	case bare:
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s: %w", name, errors.Unwrap(err))
}

func command(ctx context.Context, program string, args []string) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var cmd *exec.Cmd
	switch {
	case driver.IsProgram(program):
		cmd = exec.CommandContext(ctx, self, append([]string{"run", program, "--"}, args...)...)
	case driver.IsScript(program):
		cmd = exec.CommandContext(ctx, program, args...)
	case driver.IsSunwayBinary(program):
		return nil, driver.StaleError{program}
	default:
		return nil, fmt.Errorf("%s is neither a script nor a program that swrun's compilers linked; "+
			"build it with the commands of swrun toolchain", program)
	}
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // so that it says where each core was
	cmd.WaitDelay = 15 * time.Second
	return cmd, nil
}

// openOutput appends, as the real bsub does.
func (j Job) openOutput(program string) (*os.File, error) {
	if driver.IsProgram(j.Output) || filepath.Clean(j.Output) == filepath.Clean(program) {
		return nil, fmt.Errorf("-o %s would write into a program", j.Output)
	}
	return os.OpenFile(j.Output, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
}

func statusOf(err error) (int, error) {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return 0, err
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return exit.ExitCode(), nil
}
