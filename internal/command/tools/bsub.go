package tools

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/internal/command"
	"github.com/swrun/swrun/internal/native/build/bsub"
)

func bsubCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "bsub [OPTIONS] PROGRAM [ARGS]",
		Short: "Run a program with the options of a Sunway machine's bsub",
		Long: `Run a program with the options of a Sunway machine's bsub.

  -b                  keep CPE stacks in LDM, and not in main memory
  -n N                MPI processes; or -N nodes, with -np on each
  -cgsp N, -mpecg N   CPEs in each core group; core groups
  -cache_size KB      the part of LDM that is data cache
  -ldm_share_mode M, -ldm_share_size KB
  -share_size MB, -cross_size MB, -host_stack MB, -priv_size MB
  -o FILE             append the output to FILE; with -I, show it too

The job runs at once. SWRUN_FLAGS holds further flags of swrun run.`,
		Example:               "  swrun bsub -I -b -q q_sw_expr -n 1 -cgsp 64 ./axpy",
		DisableFlagParsing:    true,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if asksForHelp(args) {
				return cmd.Help()
			}
			job, err := bsub.Parse(args)
			status := 0
			if err == nil {
				status, err = job.Run(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr())
			}
			if err != nil {
				return fmt.Errorf("bsub: %w", err)
			}
			return command.Status(status)
		},
	}
}

func asksForHelp(args []string) bool {
	return slices.Equal(args, []string{"--help"}) || slices.Equal(args, []string{"-h"})
}
