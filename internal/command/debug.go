package command

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/internal/run"
)

func (a App) debugCommand() *cobra.Command {
	cmd := a.simulating("debug", "Run a compiled program under gdb")
	cmd.Long = cmd.Short + ".\n\nTARGET is C, C++ or Fortran source files, which are built with -O0,\n" +
		"or a program linked by swrun."
	f := a.addFlags(cmd)
	f.direct.Debug = true
	f.inherit()
	cmd.Flags().StringArrayVar(&f.direct.DebugCommands, "ex", nil, "a `COMMAND` for gdb to start with")
	complete(cmd, "ex", cobra.NoFileCompletions)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) > 0 {
			t, err := a.find(args[0])
			if _, compiled := t.(program); err == nil && !compiled {
				return errors.New("debug takes C, C++ or Fortran; for a Go workload, use a Go debugger")
			}
		}
		once := func(ctx context.Context, s subject, o run.Options) (run.Result, error) {
			o.Afresh = true // so that the simulator knows where each core is
			return run.Once(ctx, s.Program, o)
		}
		return a.simulate(f, simulation{runs: once, layout: report.Run}, args)
	}
	return cmd
}
