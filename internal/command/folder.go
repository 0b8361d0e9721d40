package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/internal/support/scratch"
)

// folder holds a user's Go program that calls Main, and so takes our command line.
type folder string

func (dir folder) simulate(f *flags, _ simulation, _, args []string) error {
	if err := f.refuse("a Go workload", f.compiledOnly...); err != nil {
		return err
	}
	return dir.run(f.cmd, slices.Concat(f.given(), args))
}

// run builds the program and gives it the command, in our own working directory.
func (dir folder) run(cmd *cobra.Command, args []string) error {
	built, err := scratch.Folder("build")
	if err != nil {
		return err
	}
	defer os.RemoveAll(built)
	binary := filepath.Join(built, "workload")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	if err := dir.build(cmd.Context(), binary); err != nil {
		return err
	}
	child := exec.CommandContext(cmd.Context(), binary, append([]string{cmd.Name()}, args...)...)
	child.Args[0] = cmd.Root().Name()
	child.Env = append(os.Environ(), flagsVariable+"=") // they are among args already
	child.Stdin, child.Stdout, child.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
	child.Cancel = func() error { return child.Process.Signal(os.Interrupt) }
	child.WaitDelay = 2 * interruptLimit
	err = child.Run()
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return err
	}
	if wait, ok := exit.Sys().(syscall.WaitStatus); ok && wait.Signaled() {
		cmd.PrintErrf("%s: the workload was ended by a signal: %v\n", cmd.Root().Name(), wait.Signal())
		return bySignal + Status(wait.Signal())
	}
	return Status(exit.ExitCode())
}

func (dir folder) build(ctx context.Context, binary string) error {
	entries, err := os.ReadDir(string(dir))
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) == ".go" }) {
		return fmt.Errorf("the folder %s is no workload: it has no Go files", dir)
	}
	listing, err := dir.goTool(ctx, "list", "-buildvcs=false", "-f", `{{.Name}} {{join .Deps " "}}`, ".")
	if err != nil {
		return explainModule(err)
	}
	// Any other program would take our flags for its own, so it must not be started.
	words := strings.Fields(listing)
	if !strings.HasPrefix(listing, "main ") || !slices.Contains(words, module+"/cli") {
		return fmt.Errorf("the folder %s is no workload: it needs a main package that calls cli.Main", dir)
	}
	_, err = dir.goTool(ctx, "build", "-buildvcs=false", "-o", binary, ".")
	return err
}

// explainModule corrects the go command's advice, since swrun is not published.
func explainModule(err error) error {
	text := err.Error()
	if strings.Contains(text, "go.mod file not found") || strings.Contains(text, "provides package "+module) {
		return fmt.Errorf("%wTo use your clone of swrun from that folder:\n\tgo mod init NAME  (if it has no go.mod)\n"+
			"\tgo mod edit -replace %s=PATH/TO/CLONE\n\tgo mod tidy", err, module)
	}
	return err
}

func (dir folder) goTool(ctx context.Context, args ...string) (string, error) {
	var complaint strings.Builder
	tool := exec.CommandContext(ctx, "go", args...)
	tool.Dir, tool.Stderr, tool.WaitDelay = string(dir), &complaint, interruptLimit
	out, err := tool.Output()
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("building %s needs the go command, which is not on PATH", dir)
	case err != nil:
		return "", fmt.Errorf("the workload in %s does not build (%w):\n%s", dir, err, complaint.String())
	}
	return string(out), nil
}
