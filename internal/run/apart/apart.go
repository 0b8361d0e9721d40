// Package apart makes the extra runs of a Go workload in workers: further processes of
// this same program, which package private keeps from changing or reaching anything outside.
package apart

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/internal/run/ledger"
	"github.com/swrun/swrun/internal/run/private"
	"github.com/swrun/swrun/internal/support/scratch"
	"github.com/swrun/swrun/record"
)

// errNoWorker is for a system that allows no ptrace, or a main function that cannot run twice.
var errNoWorker = errors.New("no worker could start")

// Program is a workload whose main run alone is made in this process.
type Program struct {
	workload, kernel string
	here             run.Program
	input            *private.Input
}

// New takes the names of a workload and perhaps of one of its kernels, and how to run that here.
func New(workload, kernel string, here run.Program) (*Program, error) {
	source := *os.Stdin // which the main run may have replaced
	input, err := private.NewInput(&source)
	return &Program{workload, kernel, here, input}, err
}

// Close is for after the last run.
func (p *Program) Close() error { return p.input.Close() }

// Execute runs the workload once.
func (p *Program) Execute(ctx context.Context, o run.Options, role run.Role) (run.Result, error) {
	execute, files := p.inWorker, &private.Files{}
	if role.IsMain() {
		execute = p.runMain
	}
	o.Kernel = p.kernel
	result, err := execute(ctx, order{p.workload, o, role}, files)
	if errors.Is(err, errNoWorker) {
		warning := fmt.Sprintf("Extra runs could reach outside their copy of the working folder, since %v.", err)
		result, err = p.here.Execute(ctx, o, role)
		if err == nil {
			result.Record.Warnings = append(result.Record.Warnings, warning)
		}
	}
	if result.Output == nil {
		return result, cmp.Or(err, files.Close())
	}
	result.Output = output{result.Output, files, role.IsMain()}
	return result, err
}

func (p *Program) runMain(ctx context.Context, o order, _ *private.Files) (run.Result, error) {
	var pipes private.Pipes
	defer pipes.Close()
	in := p.input.HandOver(&pipes)
	if pipes.Err() != nil {
		return run.Result{}, pipes.Err()
	}
	*os.Stdin = *in // for the readers that already hold it, too
	o.Options.Apart = p
	return p.here.Execute(ctx, o.Options, o.Role)
}

func (p *Program) inWorker(ctx context.Context, o order, files *private.Files) (result run.Result, err error) {
	folder, err := scratch.Folder("run")
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(folder)
	text, err := json.Marshal(o)
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, orderFile), text, 0o600)
	}
	if err != nil {
		return result, err
	}
	stop := func() bool { return false }
	cmd := private.Command{
		Path: "/proc/self/exe", Args: start.args, Dir: start.dir, Shared: folder, Store: filepath.Join(folder, "files"),
		Env:     append(slices.Clip(start.environment), folderVariable+"="+folder),
		Started: func(worker *os.Process) { stop = context.AfterFunc(ctx, func() { _ = worker.Kill() }) },
	}
	if !o.Role.Extra {
		cmd.Written = files.Keep
	}
	var errs lastLine
	_, err = cmd.RunWith(p.input, io.Discard, &errs)
	stop()
	_, notBegun := os.Stat(filepath.Join(folder, begunFile))
	switch {
	case ctx.Err() != nil || err != nil && (notBegun == nil || errors.Is(err, private.ErrFull)):
		return result, cmp.Or(ctx.Err(), err)
	case notBegun != nil:
		return result, fmt.Errorf("%w (%w)", errNoWorker, cmp.Or(err, errors.New(string(errs))))
	}
	result, err = readReply(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return result, fmt.Errorf("%s has ended its process in an extra run; it last said %q", p.workload, errs)
	}
	if err == nil { // a worker is sent the chip's values, but not where they come from
		result.Record.Assumed = ledger.Assumed(result.Record, o.Options.Machine().Chip)
	}
	return result, err
}

// lastLine keeps the last line that is written to it.
type lastLine string

func (l *lastLine) Write(p []byte) (int, error) {
	if text := strings.TrimSpace(string(p)); text != "" {
		*l = lastLine(text[strings.LastIndexByte(text, '\n')+1:])
	}
	return len(p), nil
}

// output is a workload's results, and the files of its baseline.
type output struct {
	run.Output
	files *private.Files
	main  bool
}

func (o output) Compare(baseline run.Output, r *record.Record) {
	other := baseline.(output)
	o.Output.Compare(other.Output, r)
	if o.main {
		o.files.Compare(other.files, r)
	}
}

func (o output) Close() error { return errors.Join(o.Output.Close(), o.files.Close()) }
