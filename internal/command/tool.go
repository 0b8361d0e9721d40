package command

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/internal/run"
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

// NewRunningTool adds the flags of a command that simulates compiled programs, but for the named ones.
func NewRunningTool(cmd *cobra.Command, compiled FrontEnd, without ...string) Tool {
	f := App{Compiled: compiled}.addFlags(cmd)
	f.unsuited = append([]string{"baseline", "size", "opt", "protect", "replay"}, without...)
	for _, name := range f.unsuited {
		cmd.Flags().Lookup(name).Hidden = true
	}
	f.inherit()
	return Tool{f}
}

// Options is all that the flags of a running tool say about a run.
func (t Tool) Options() (run.Options, error) {
	o, err := t.f.options()
	o.StopAfter, o.BaselineProgram = 0, "" // which SWRUN_FLAGS may hold for other commands
	return o, cmp.Or(t.f.inheritedErr, err, t.f.refuse(t.f.cmd.Name(), t.f.unsuited...))
}

// PublishesToStdout reports whether the record would go to standard output.
func (t Tool) PublishesToStdout() bool { return t.f.recordToStdout() }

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
