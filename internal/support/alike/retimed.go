package alike

import (
	"bytes"
	"io"
	"regexp"
	"slices"
)

// token does not go by blanks, since a number that fills its format touches its neighbours.
var token = regexp.MustCompile(stamp.String() + `|` + number.String() + `|\*+|\pL+|\S`)

// WithoutTimings blanks, in two outputs, the numbers and words in which the first differs from
// that of the same program on a machine of another speed.
func WithoutTimings(was, is, retimed io.Reader) (io.Reader, io.Reader) {
	var texts [3][][]byte
	for i, output := range []io.Reader{was, is, retimed} {
		text, _ := io.ReadAll(output) // a failure shows as a difference
		texts[i] = slices.Collect(bytes.Lines(text))
	}
	for n := range min(len(texts[0]), len(texts[1]), len(texts[2])) {
		if bytes.Equal(texts[0][n], texts[2][n]) {
			continue
		}
		before, after := token.FindAll(texts[0][n], -1), token.FindAll(texts[1][n], -1)
		twin := token.FindAll(texts[2][n], -1)
		if len(before) != len(after) || len(before) != len(twin) {
			continue
		}
		for i := range before {
			if !bytes.Equal(before[i], twin[i]) {
				before[i], after[i] = []byte("#"), []byte("#")
			}
		}
		texts[0][n] = append(bytes.Join(before, []byte(" ")), '\n')
		texts[1][n] = append(bytes.Join(after, []byte(" ")), '\n')
	}
	return bytes.NewReader(slices.Concat(texts[0]...)), bytes.NewReader(slices.Concat(texts[1]...))
}
