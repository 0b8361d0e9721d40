package command

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/internal/support/atomicfile"
	"github.com/swrun/swrun/record"
)

// form is a kind of file that a record can be written as.
type form struct {
	flag, usage string
	render      func(*record.Record) ([]byte, error)
	file        string
}

// forms is those that a command offers.
type forms []*form

func (all *forms) addFlags(cmd *cobra.Command, names ...string) {
	known := map[string]form{
		"html":  {usage: "write one self-contained page to `FILE`", render: report.HTML},
		"csv":   {usage: "write the table to `FILE` for a spreadsheet", render: report.CSV},
		"pprof": {usage: "write the profile to `FILE` for go tool pprof", render: report.Pprof},
	}
	for _, name := range names {
		f := known[name]
		f.flag = name
		cmd.Flags().StringVar(&f.file, name, "", f.usage+"; - is standard output")
		*all = append(*all, &f)
	}
}

// asked is the forms that the command line names.
func (all forms) asked(cmd *cobra.Command) (some forms) {
	for _, f := range all {
		if cmd.Flags().Changed(f.flag) {
			some = append(some, f)
		}
	}
	return some
}

func (all forms) files() (files []string) {
	for _, f := range all {
		files = append(files, f.file)
	}
	return files
}

// write writes each form, even if another fails.
func (all forms) write(rec *record.Record, stdout io.Writer) error {
	var errs []error
	for _, f := range all {
		data, err := f.render(rec)
		switch {
		case err != nil:
			err = fmt.Errorf("--%s: %w", f.flag, err)
		case f.file == "-":
			_, err = stdout.Write(data)
		default:
			err = atomicfile.Write(f.file, data)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report RECORD",
		Short: "Show a run that --json has saved, or write it as a page, table or profile",
		Args:  recordFiles(1),
	}
	var offered forms
	offered.addFlags(cmd, "html", "csv", "pprof")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		rec, err := record.Load(args[0])
		if err != nil {
			return err
		}
		asked := offered.asked(cmd)
		if len(asked) == 0 {
			_, err = io.WriteString(cmd.OutOrStdout(), report.Saved(rec))
			return err
		}
		if err := checkFiles(args, asked.files()); err != nil {
			return err
		}
		return asked.write(rec, cmd.OutOrStdout())
	}
	return cmd
}

func recordFiles(n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != n {
			return fmt.Errorf("%s takes %s, as --json FILE saves one, and not %d",
				cmd.Name(), report.Count(n, "run record"), len(args))
		}
		return nil
	}
}
