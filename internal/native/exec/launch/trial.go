package launch

import (
	"bytes"
	"io"
	"slices"

	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/internal/support/alike"
)

// Difference words how one trial's output and files differ from another's, or is "".
func (t *transcript) Difference(reference, retimed run.Output) string {
	other := reference.(*transcript)
	was, is := other.lines(t.mingled), t.lines(t.mingled)
	if retimed != nil {
		was, is = withoutTimes(was, is, retimed.(*transcript).lines(t.mingled))
	}
	if text := alike.Text(was, is); text != "" {
		return "it prints something else: " + text
	}
	return t.files.Difference(&other.files)
}

// IsEmpty reports whether the run has printed and written nothing.
func (t *transcript) IsEmpty() bool {
	info, err := t.Stat()
	return t.files.Len() == 0 && err == nil && info.Size() == 0
}

// withoutTimes blanks, in two outputs, the words in which the first differs from its retimed twin.
func withoutTimes(was, is, retimed io.Reader) (io.Reader, io.Reader) {
	var texts [3][][]byte
	for i, output := range []io.Reader{was, is, retimed} {
		text, _ := io.ReadAll(output) // a failure shows as a difference
		texts[i] = slices.Collect(bytes.Lines(text))
	}
	for n := range min(len(texts[0]), len(texts[1]), len(texts[2])) {
		before, after, twin := bytes.Fields(texts[0][n]), bytes.Fields(texts[1][n]), bytes.Fields(texts[2][n])
		if len(before) != len(after) || len(before) != len(twin) {
			continue
		}
		for i := range before {
			if !bytes.Equal(before[i], twin[i]) {
				before[i], after[i] = []byte("(time)"), []byte("(time)")
			}
		}
		texts[0][n] = append(bytes.Join(before, []byte(" ")), '\n')
		texts[1][n] = append(bytes.Join(after, []byte(" ")), '\n')
	}
	return bytes.NewReader(slices.Concat(texts[0]...)), bytes.NewReader(slices.Concat(texts[1]...))
}
