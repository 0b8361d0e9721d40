package launch

import (
	"bufio"
	"fmt"
	"io"
	"os"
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

func (t transcript) lines() *bufio.Reader { return bufio.NewReader(io.NewSectionReader(t, 0, 1<<62)) }

// differences words how the baseline's output differs from the main run's, or is "".
func differences(baseline, main transcript) string {
	var shown []string
	count := 0
	for before, after, number := baseline.lines(), main.lines(), 1; ; number++ {
		was, _ := before.ReadString('\n')
		is, _ := after.ReadString('\n')
		if was == "" && is == "" {
			break
		}
		if was == is {
			continue
		}
		if count++; count <= shownLines {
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
