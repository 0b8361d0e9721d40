package command

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/record"
)

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare OLD NEW",
		Short: "Show two saved runs side by side, kernel by kernel",
		Args:  recordFiles(2),
	}
	limit := cmd.Flags().String("fail-above", "",
		"exit with 3 if the run or any kernel is slower by more than `PERCENT`")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		gated := cmd.Flags().Changed("fail-above")
		percent, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(*limit, "%")), 64)
		if possible := percent >= 0 && percent < math.Inf(1); gated && (err != nil || !possible) {
			return fmt.Errorf("--fail-above takes a percentage of 0 or more, such as 5, and not %q", *limit)
		}
		var runs [2]*record.Record
		for i, path := range args {
			runs[i], err = record.Load(path)
			if err != nil {
				return err
			}
			if runs[i].Seconds == 0 && !runs[i].Failed() {
				return fmt.Errorf("%s holds no simulated time to compare", path)
			}
		}
		c := report.Compare(runs[0], runs[1])
		if _, err := io.WriteString(cmd.OutOrStdout(), c.Text(args[0], args[1])); err != nil || !gated {
			return err
		}
		regressions := c.Regressions(percent / 100)
		for _, regression := range regressions {
			cmd.PrintErrf("%s: %s\n", report.Clean(cmd.Root().Name()), report.Clean(regression))
		}
		if len(regressions) > 0 {
			return statusFailed
		}
		return nil
	}
	return cmd
}
