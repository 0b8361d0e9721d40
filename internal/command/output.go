package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/internal/support/atomicfile"
	"github.com/swrun/swrun/record"
)

// checkRecordFile finds out before a long run that its record could not be saved.
func (f *flags) checkRecordFile() error {
	if !f.cmd.Flags().Changed("json") || f.recordToStdout() {
		return nil
	}
	if same(f.json, f.chip) {
		return fmt.Errorf("--json %s would overwrite the chip file", f.json)
	}
	return atomicfile.Check(f.json)
}

// checkOutputs is checkRecordFile for a command with inputs, and with outputs of its own.
func (f *flags) checkOutputs(inputs []string, outputs ...string) error {
	return cmp.Or(f.checkRecordFile(), checkFiles(append(slices.Clip(inputs), f.chip), append(outputs, f.json)))
}

// checkFiles refuses outputs that cannot be written, or that would overwrite an input or each other.
func checkFiles(inputs, outputs []string) error {
	outputs = slices.DeleteFunc(slices.Clone(outputs), func(output string) bool {
		return output == "" || output == os.DevNull
	})
	for i, output := range outputs {
		isOutput := func(path string) bool { return same(path, output) }
		if slices.ContainsFunc(inputs, isOutput) {
			return fmt.Errorf("writing %s would overwrite an input", output)
		}
		clashes := func(other string) bool { return isOutput(other) || filepath.Clean(other) == filepath.Clean(output) }
		if slices.ContainsFunc(outputs[:i], clashes) {
			return fmt.Errorf("two outputs cannot both go to %s", output)
		}
		if output != "-" {
			if err := atomicfile.Check(output); err != nil {
				return err
			}
		}
	}
	return nil
}

func same(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func (f *flags) recordToStdout() bool {
	stdout, isFile := f.cmd.OutOrStdout().(*os.File)
	return f.json == "-" || isFile && f.json != os.DevNull && atomicfile.Is(f.json, stdout)
}

// publish saves the record and prints its report, each even if the other fails.
func (f *flags) publish(rec *record.Record, text string, out io.Writer) error {
	var saveErr error
	switch {
	case f.recordToStdout():
		out = f.cmd.ErrOrStderr() // leave the JSON fit for a pipe
		var encoded []byte
		encoded, saveErr = rec.JSON()
		if saveErr == nil {
			_, saveErr = f.cmd.OutOrStdout().Write(encoded)
		}
	case f.json != "":
		saveErr = rec.Save(f.json)
	}
	_, printErr := io.WriteString(out, text)
	return errors.Join(saveErr, printErr)
}

// conclude shows a finished run. Its findings go to standard error, as a compiler's do.
func (f *flags) conclude(
	rec *record.Record, layout func(*record.Record) string, out io.Writer, source report.Source,
) error {
	stderr := f.cmd.ErrOrStderr()
	err := f.forms.asked(f.cmd).write(rec, f.cmd.OutOrStdout())
	if slices.Contains(f.forms.files(), "-") {
		out = stderr
	}
	if rec.Sweep != nil {
		layout = report.Sweep
	} else if rec.Campaign != nil {
		layout = report.Campaign
	}
	err = errors.Join(err, f.publish(rec, layout(rec), out))
	if len(rec.Findings) > 0 {
		fmt.Fprint(stderr, "\n", report.Findings(rec.Findings, source))
	}
	if err != nil || verdict(rec) == "" {
		return err
	}
	fmt.Fprintf(stderr, "\n%s: %s\n", report.Clean(f.cmd.Root().Name()), report.Clean(verdict(rec)))
	return statusFailed
}

// verdict says why a command fails, or is "".
func verdict(rec *record.Record) string {
	switch {
	case rec.Errors() > 0:
		return report.Count(rec.Errors(), "error") + " found"
	case rec.Wrong():
		return "the result is wrong"
	case rec.Stopped && records.Halted(rec):
		return "a finding has halted the run, which --allow cannot undo"
	case rec.Sweep == nil || rec.Status != 0:
		return ""
	}
	for _, run := range rec.Sweep.Runs {
		if run.Failure != "" {
			return "the run with " + records.Label(rec.Sweep.Keys, run.Values) + " failed; run it alone to see why"
		}
	}
	return ""
}
