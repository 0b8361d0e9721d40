package tools

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/internal/command"
	"github.com/swrun/swrun/internal/native/build/driver"
	"github.com/swrun/swrun/internal/report"
)

func ccCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "cc ARGS",
		Short: "Compile and link C, C++ or Fortran for the simulated chip",
		Long: `Compile and link C, C++ or Fortran for the simulated chip.

It takes GCC's arguments, and the suffix picks the language. Besides those:
  --spmd          run every bare target region on all CPEs
  --offload-parallel
                  run the host's parallel regions on the CPEs
  -Whost,A,B      flags for the MPE's code only
  -Wslave,A,B     flags for the CPEs' code only
  --as=COMMAND    act as gcc, g++ or gfortran
  --chip=NAME     act as the vendor's compiler for that chip
  -mhost, -mslave compile the whole file for the MPE, or for CPEs

SWRUN_GCC names the gcc to use, and SWRUN_CACHE the folder for our plugin.`,
		Example:               "  swrun cc -O2 -fopenmp heat.f90 -o heat && swrun amdahl ./heat",
		DisableFlagParsing:    true,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if asksForHelp(args) {
				return cmd.Help()
			}
			d := driver.Driver{Stdin: cmd.InOrStdin(), Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr()}
			err := d.CC(cmd.Context(), args)
			if exit, ok := errors.AsType[*driver.ExitError](err); ok {
				return command.Status(exit.Code)
			}
			if _, ok := errors.AsType[*driver.FindingsError](err); ok {
				fmt.Fprintln(cmd.ErrOrStderr(), report.CleanLines(err.Error()))
				return command.Status(3)
			}
			return err
		},
	}
}

func toolchainCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "toolchain DIR",
		Short:   "Fill DIR with sw9gcc, bsub, xfort.py and the other familiar commands, to put on PATH",
		Example: "  swrun toolchain ~/sunway && PATH=~/sunway:$PATH make FC=xfort.py",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return driver.Driver{}.Toolchain(args[0])
		},
	}
}
