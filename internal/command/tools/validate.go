package tools

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/internal/command"
	"github.com/swrun/swrun/internal/fidelity/calibrate"
	"github.com/swrun/swrun/internal/fidelity/validate"
	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/internal/support/atomicfile"
	"github.com/swrun/swrun/record"
)

func validateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate [CSV...]",
		Short: "Compare the model with measurements from real machines",
		Long: `Run the micro-benchmarks on the model, and compare them with measurements from
real machines: the published ones, or those in the given files.`,
	}
	tool := command.NewTool(cmd, "only this chip, by `NAME` or file")
	html := cmd.Flags().String("html", "", "write the comparison, with plots, to `FILE`")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		sets, err := validate.Published()
		if len(files) > 0 {
			sets, err = validate.Open(files)
		}
		err = cmp.Or(err, tool.CheckOutputs(files, *html))
		if err != nil {
			return err
		}
		var results []validate.Result
		for _, set := range sets {
			c, err := tool.Chip(set.Chip)
			if err != nil {
				return err
			}
			if set.Named && set.Chip != c.Name {
				continue
			}
			set.Chip = c.Name
			simulated, err := validate.Simulate(cmd.Context(), c, set.Points)
			if err != nil {
				return err
			}
			results = append(results, validate.Result{Set: set, Simulated: simulated})
		}
		if len(results) == 0 {
			return ofAnotherChip(sets[0])
		}
		if *html != "" {
			page, err := validate.HTML(results)
			if err != nil {
				return err
			}
			if err := atomicfile.Write(*html, page); err != nil {
				return err
			}
		}
		return tool.Publish(validate.Record(results), validate.Text(results), cmd.OutOrStdout())
	}
	return cmd
}

func ofAnotherChip(set validate.Set) error {
	return fmt.Errorf("%s is, by its name, of the %s and not of the chip that --chip gives", set.Name, set.Chip)
}

func calibrateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "calibrate CSV...",
		Short:   "Fit a chip file to measurements from a real machine",
		Example: "  swrun calibrate dma.csv rma.csv -o mine.toml && swrun amdahl roms --chip mine.toml",
		Args:    cobra.MinimumNArgs(1),
	}
	tool := command.NewTool(cmd, "the chip to start from, by `NAME` or file")
	output := cmd.Flags().StringP("output", "o", "", "write the chip file to `FILE`, and not to standard output")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		sets, err := validate.Open(files)
		err = cmp.Or(err, tool.CheckOutputs(files, *output))
		if err != nil {
			return err
		}
		longest := slices.MaxFunc(sets, func(a, b validate.Set) int {
			return cmp.Compare(len(a.Points), len(b.Points))
		})
		base, err := tool.Chip(longest.Chip)
		if err != nil {
			return err
		}
		sets = slices.DeleteFunc(sets, func(set validate.Set) bool {
			foreign := set.Named && set.Chip != base.Name
			if foreign {
				note := fmt.Sprintf("Leaving out %s, which is of the %s.", set.Name, set.Chip)
				fmt.Fprint(cmd.ErrOrStderr(), report.Paragraph(note))
			}
			return foreign
		})
		if len(sets) == 0 {
			return ofAnotherChip(longest)
		}
		fit, err := calibrate.Fit(cmd.Context(), base, sets)
		if err != nil {
			return err
		}
		reportTo := cmd.OutOrStdout()
		if *output == "" || *output == "-" {
			_, err = reportTo.Write(fit.Fitted.TOML())
			reportTo = cmd.ErrOrStderr()
		} else {
			err = atomicfile.Write(*output, fit.Fitted.TOML())
		}
		metrics := map[string]float64{
			"mean_error": fit.After, "initial_error": fit.Before, "cross_validated_error": fit.CrossValidated,
		}
		rec := &record.Record{Format: record.Format, Chip: base.Name, Target: "calibrate", Metrics: metrics}
		return cmp.Or(err, tool.Publish(rec, fit.Text(), reportTo))
	}
	return cmd
}
