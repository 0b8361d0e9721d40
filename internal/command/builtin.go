package command

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/internal/run/apart"
	"github.com/swrun/swrun/internal/run/workdir"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/workload"
)

// interruptLimit is how long a workload has to notice Ctrl-C. Its own Go code may never look.
const interruptLimit = time.Second

// builtIn is a workload of this program, or one of its kernels.
type builtIn struct {
	workload.Workload
	kernel string
}

func (t builtIn) simulate(f *flags, sim simulation, _, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes no arguments after --; give its options as --opt KEY=VALUE", t.Name)
	}
	t.Source = gofront.Cached(t.Source)
	defer workdir.KeepCopy()()
	var program run.Program = t
	if apart.Available() && workdir.EffectsOf(t.Run, t.Source) != workdir.None {
		p, err := apart.New(t.Name, t.kernel, t)
		if err != nil {
			return err
		}
		defer p.Close()
		program = p
	}
	return sim.carryOut(f, subject{
		Program:  program,
		check:    func(f *flags) error { return f.refuse("a Go workload", f.compiledOnly...) },
		own:      t.Options,
		reportTo: f.cmd.OutOrStdout(),
		source:   func(*record.Record) report.Source { return t.source },
	})
}

// Execute is the workload's own, but does not wait long for one that ignores Ctrl-C.
func (t builtIn) Execute(ctx context.Context, o run.Options, role run.Role) (run.Result, error) {
	o.Kernel = t.kernel
	var result run.Result
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = t.Workload.Execute(ctx, o, role)
		done <- err
	}()
	select {
	case err := <-done:
		if ctx.Err() == nil {
			return result, err
		}
		return run.Result{}, cmp.Or(err, ctx.Err())
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return run.Result{}, cmp.Or(err, ctx.Err())
	case <-time.After(interruptLimit):
		return run.Result{}, ctx.Err()
	}
}

// source finds a file among the workload's own, whatever folders its name starts with.
func (t builtIn) source(file string) ([]byte, error) {
	if t.Source == nil {
		return nil, fs.ErrNotExist
	}
	for name := path.Clean(filepath.ToSlash(file)); name != ""; _, name, _ = strings.Cut(name, "/") {
		if text, err := fs.ReadFile(t.Source, name); err == nil {
			return text, nil
		}
	}
	return nil, fs.ErrNotExist
}
