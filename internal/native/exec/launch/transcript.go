package launch

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

const (
	shownLines = 3
	shownBytes = 100
)

// transcript keeps a run's output, of any size.
type transcript struct{ *os.File }

func newTranscript() (transcript, error) {
	file, err := os.CreateTemp("", "swrun-output-")
	if err != nil {
		return transcript{}, err
	}
	return transcript{file}, os.Remove(file.Name())
}

// Write never fails, so that a full disk costs only the comparison.
func (t transcript) Write(p []byte) (int, error) {
	_, _ = t.File.Write(p)
	return len(p), nil
}

// lines reads the output. That of several ranks is mingled by chance, and so is best sorted.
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
