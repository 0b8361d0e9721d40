package launch

import (
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/internal/support/alike"
)

// Difference words how one trial's output and files differ from another's, or is "".
func (t *transcript) Difference(reference, retimed run.Output) string {
	other := reference.(*transcript)
	was, is := other.lines(t.mingled), t.lines(t.mingled)
	if retimed != nil {
		was, is = alike.WithoutTimings(was, is, retimed.(*transcript).lines(t.mingled))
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
