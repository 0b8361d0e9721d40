// Package driver compiles and links programs for the simulated chip, by running
// stock GCC with our plugin and glue.
package driver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/swrun/swrun/sim/finding"
)

// Driver is the compiler driver. The zero value works, silently.
type Driver struct {
	Self  string // the swrun that programs and wrappers start; by default this executable
	Dir   string // the working directory; by default the process's
	GCC   string // by default $SWRUN_GCC, or gcc on PATH
	Cache string // by default $SWRUN_CACHE, or swrun in the user's cache

	Stdin          io.Reader
	Stdout, Stderr io.Writer

	verbose bool // each tool's command line is shown
}

// ExitError is the failure of a tool that has already said what is wrong.
type ExitError struct {
	Tool string
	Code int
}

func (e *ExitError) Error() string {
	return fmt.Sprintf("%s failed with exit status %d", e.Tool, e.Code)
}

// FindingsError is a link that was refused because the program could not run on the chip.
type FindingsError struct {
	Findings []finding.Finding
}

func (e *FindingsError) Error() string {
	var text strings.Builder
	for _, f := range e.Findings {
		fmt.Fprintf(&text, "%s:%d: %s: %s: %s\n", f.File, f.Line, f.Severity, f.Kind, f.Message)
		for _, note := range f.Notes {
			fmt.Fprintf(&text, "%s:%d: note: %s\n", note.File, note.Line, note.Message)
		}
		fmt.Fprintf(&text, "  fix: %s\n", f.Fix)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// CC does what GCC would do with args, for the simulated chip.
func (d Driver) CC(ctx context.Context, args []string) error {
	d, err := d.withDefaults()
	if err != nil {
		return err
	}
	if served, err := d.runUtility(ctx, args); served {
		return err
	}
	line, err := parseCommandLine(args, d.Dir)
	if err != nil {
		return err
	}
	if line.isQuery() {
		return d.answer(ctx, line)
	}
	d.verbose = line.verbose
	inv, err := d.newInvocation(ctx, line)
	if err != nil {
		return err
	}
	defer inv.close()
	if line.stage == linking {
		return inv.compileAndLink(ctx)
	}
	return inv.compileOnly(ctx)
}

// invocation is one command line being carried out.
type invocation struct {
	Driver
	line    commandLine
	kit     kit
	scratch string
	mpi     *mpi                   // once the program has turned out to use it
	used    func() map[string]bool // at a link; see usedSymbols
	read    []string               // the files that the compiler has read so far
}

func (d Driver) newInvocation(ctx context.Context, line commandLine) (*invocation, error) {
	kit, err := d.openKit(ctx)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "swrun-cc-")
	return &invocation{Driver: d, line: line, kit: kit, scratch: scratch}, err
}

func (inv *invocation) close() {
	if inv.line.keepsFiles {
		fmt.Fprintf(inv.Stderr, "swrun: the temporary files are in %s\n", inv.scratch)
		return
	}
	_ = os.RemoveAll(inv.scratch)
}

func (d Driver) withDefaults() (Driver, error) {
	var err error
	if d.Self == "" {
		d.Self, err = os.Executable()
		if err != nil {
			return d, err
		}
	}
	if d.Stdout == nil {
		d.Stdout = io.Discard
	}
	if d.Stderr == nil {
		d.Stderr = io.Discard
	}
	d.Dir, err = filepath.Abs(d.Dir)
	return d, err
}

// resolve turns a path of the command line into one that this process can open.
func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	// Not Join, which would fold ".." across a symbolic link.
	return dir + string(filepath.Separator) + path
}

func (d Driver) command(ctx context.Context, tool string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, tool, args...)
	if d.verbose {
		fmt.Fprintln(d.Stderr, cmd)
	}
	cmd.Dir = d.Dir
	// Interrupted, and not killed, GCC removes its temporary files and half-written output.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 5 * time.Second
	cmd.Env = append(cmd.Environ(), nestedVariable+"="+tool)
	return cmd
}

// run runs a tool on the user's behalf, with the user's streams.
func (d Driver) run(ctx context.Context, tool string, args ...string) error {
	cmd := d.command(ctx, tool, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = d.Stdin, d.Stdout, d.Stderr
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return &ExitError{Tool: filepath.Base(tool), Code: exit.ExitCode()}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", tool, err)
	}
	return nil
}

// output runs a tool for our own needs. What it prints is shown only if it fails.
func (d Driver) output(ctx context.Context, tool string, args ...string) (string, error) {
	cmd := d.command(ctx, tool, args...)
	cmd.Env = append(cmd.Env, "LC_ALL=C")
	printed, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", tool, err, printed)
	}
	return strings.TrimSpace(string(printed)), nil
}
