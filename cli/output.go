package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/swrun/swrun/internal/atomicfile"
	"github.com/swrun/swrun/internal/report"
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
	for _, output := range append(outputs, f.json) {
		if slices.ContainsFunc(inputs, func(input string) bool { return same(input, output) }) {
			return fmt.Errorf("writing %s would overwrite an input", output)
		}
	}
	for _, output := range outputs {
		if output != "" && output != "-" {
			if err := atomicfile.Check(output); err != nil {
				return err
			}
		}
	}
	return f.checkRecordFile()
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
		if encoded, saveErr = rec.JSON(); saveErr == nil {
			_, saveErr = f.cmd.OutOrStdout().Write(encoded)
		}
	case f.json != "":
		saveErr = rec.Save(f.json)
	}
	_, printErr := io.WriteString(out, text)
	return errors.Join(saveErr, printErr)
}

// conclude shows a finished run. Its findings go to standard error, as a compiler's do.
func (f *flags) conclude(rec *record.Record, job Job, out io.Writer, source report.Source) error {
	layout := report.Run
	if job.Amdahl {
		layout = report.Amdahl
	}
	err := f.publish(rec, layout(rec), out)
	stderr := f.cmd.ErrOrStderr()
	if len(rec.Findings) > 0 {
		fmt.Fprint(stderr, "\n", report.Findings(rec.Findings, source))
	}
	if err != nil || !rec.Failed() {
		return err
	}
	verdict := "the result is wrong"
	if rec.Errors() > 0 {
		verdict = report.Count(rec.Errors(), "error") + " found"
	}
	fmt.Fprintf(stderr, "\n%s: %s\n", report.Clean(f.cmd.Root().Name()), verdict)
	return statusFailed
}
