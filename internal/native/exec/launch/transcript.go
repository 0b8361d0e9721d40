package launch

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/internal/run/private"
	"github.com/swrun/swrun/internal/support/alike"
	"github.com/swrun/swrun/record"
)

// transcript keeps a run's output, of any size.
type transcript struct {
	*os.File
	mingled bool // by several ranks, in an order of chance
	files   private.Files
}

func newTranscript(mingled bool) (*transcript, error) {
	file, err := os.CreateTemp("", "swrun-output-")
	if err != nil {
		return nil, err
	}
	return &transcript{File: file, mingled: mingled}, os.Remove(file.Name())
}

// Write never fails, so that a full disk costs only the comparison.
func (t *transcript) Write(p []byte) (int, error) {
	_, _ = t.File.Write(p)
	return len(p), nil
}

// Compare warns if the baseline has printed or written something else.
func (t *transcript) Compare(baseline run.Output, r *record.Record) {
	other := baseline.(*transcript)
	text := alike.Text(other.lines(t.mingled), t.lines(t.mingled))
	if text != "" {
		r.Warnings = append(r.Warnings, "The baseline prints something else: "+text+".")
	}
	t.files.Compare(&other.files, r)
}

// Close frees the output and the files.
func (t *transcript) Close() error { return errors.Join(t.File.Close(), t.files.Close()) }

// lines reads the output.
func (t *transcript) lines(sorted bool) io.Reader {
	all := io.NewSectionReader(t, 0, 1<<62)
	if !sorted {
		return all
	}
	text, _ := io.ReadAll(all) // a failure costs only the comparison
	return bytes.NewReader(bytes.Join(slices.SortedFunc(bytes.Lines(text), bytes.Compare), nil))
}
