package command

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/workload"
)

func (a App) listCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "list [NAME]",
		Short:             "List the workloads, or one workload's kernels and options",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeWorkload,
		RunE:              a.list,
	}
}

func (a App) list(cmd *cobra.Command, args []string) error {
	text := a.overview()
	if len(args) > 0 || len(a.Workloads) == 1 {
		found, err := a.resolve(args)
		if err != nil {
			return err
		}
		switch t := found.(type) {
		case builtIn:
			text = describe(t.Workload)
		case folder:
			return t.run(cmd, nil)
		default:
			return fmt.Errorf("%s is a compiled program, whose kernels only a run can list", args[0])
		}
	}
	_, err := io.WriteString(cmd.OutOrStdout(), text)
	return err
}

func (a App) overview() string {
	var entries [][2]string
	for _, w := range a.Workloads {
		entries = append(entries, [2]string{w.Name, w.Summary})
	}
	return report.List("Workloads", entries) + "\n" +
		report.Paragraph("'"+a.Name+" list NAME' shows a workload's kernels and options.")
}

func describe(w workload.Workload) string {
	var kernels, options [][2]string
	for _, k := range w.Kernels {
		kernels = append(kernels, [2]string{w.Name + "/" + k.Name, k.Summary})
	}
	for _, o := range w.Options {
		meaning := o.Summary
		if len(o.Choices) > 0 {
			meaning += " (" + strings.Join(o.Choices, ", ") + ")"
		}
		options = append(options, [2]string{o.Name + "=" + o.Default, meaning})
	}
	text := report.Paragraph(strings.TrimSuffix(w.Name+": "+w.Summary, ": "))
	for _, section := range []string{
		report.List("Kernels", kernels),
		report.List("Options for --opt, with their defaults", options),
	} {
		if section != "" {
			text += "\n" + section
		}
	}
	return text
}
