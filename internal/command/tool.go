package command

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/chip"
)

// Tool gives one of App.Commands the flags --chip, --set and --json.
type Tool struct{ f *flags }

// NewTool adds those flags to cmd.
func NewTool(cmd *cobra.Command, chipUsage string) Tool {
	f := &flags{cmd: cmd}
	cmd.Flags().StringVar(&f.chip, "chip", "", chipUsage)
	complete(cmd, "chip", completeChip)
	addSetFlag(cmd, &f.sets)
	addRecordFlag(cmd, &f.json)
	return Tool{f}
}

// Chip returns the chip of --chip, or else the named one, with --set applied.
func (t Tool) Chip(otherwise string) (chip.Chip, error) {
	if t.f.chip != "" {
		otherwise = t.f.chip
	}
	return loadChip(otherwise, t.f.sets)
}

// CheckOutputs finds out before a long run that the record or one of the other
// outputs could not be saved, or would overwrite an input.
func (t Tool) CheckOutputs(inputs []string, others ...string) error {
	return t.f.checkOutputs(inputs, others...)
}

// Publish saves the record if --json asks for it, and prints the report.
func (t Tool) Publish(rec *record.Record, report string, out io.Writer) error {
	return t.f.publish(rec, report, out)
}
