package launch

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/record"
)

const (
	shownLines = 3
	shownBytes = 100
)

// transcript keeps a run's output, of any size.
type transcript struct {
	*os.File
	mingled bool // by several ranks, in an order of chance
}

func newTranscript(mingled bool) (transcript, error) {
	file, err := os.CreateTemp("", "swrun-output-")
	if err != nil {
		return transcript{}, err
	}
	return transcript{file, mingled}, os.Remove(file.Name())
}

// Write never fails, so that a full disk costs only the comparison.
func (t transcript) Write(p []byte) (int, error) {
	_, _ = t.File.Write(p)
	return len(p), nil
}

// Compare warns if the baseline has printed something else.
func (t transcript) Compare(baseline run.Output, r *record.Record) {
	text := differences(baseline.(transcript).lines(t.mingled), t.lines(t.mingled))
	if text != "" {
		r.Warnings = append(r.Warnings,
			"The baseline prints something else, which is harmless only if it is timing or rounding: "+text+".")
	}
}

// lines reads the output.
func (t transcript) lines(sorted bool) *bufio.Reader {
	all := io.NewSectionReader(t, 0, 1<<62)
	if !sorted {
		return bufio.NewReader(all)
	}
	text, _ := io.ReadAll(all) // a failure costs only the comparison
	return bufio.NewReader(bytes.NewReader(bytes.Join(slices.SortedFunc(bytes.Lines(text), bytes.Compare), nil)))
}

// differences words how the baseline's output differs from the main run's, or is "".
func differences(before, after *bufio.Reader) string {
	var shown []string
	count := 0
	for number := 1; ; number++ {
		was, _ := before.ReadString('\n')
		is, _ := after.ReadString('\n')
		if was == "" && is == "" {
			break
		}
		if was == is {
			continue
		}
		count++
		if count <= shownLines {
			shown = append(shown, fmt.Sprintf("line %d is %s there and %s here", number, quoted(was), quoted(is)))
		}
	}
	if count > shownLines {
		shown = append(shown, fmt.Sprintf("%d more differ", count-shownLines))
	}
	return strings.Join(shown, "; ")
}

func quoted(line string) string {
	if line == "" {
		return "missing"
	}
	return fmt.Sprintf("%.*q", shownBytes, strings.Join(strings.Fields(line), " "))
}
