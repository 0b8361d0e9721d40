// Package unified writes a patch. It is apart from package source, which a user's Go
// workload links, so that the user's go.mod needs no module for it.
package unified

import (
	"bytes"
	"fmt"
	"regexp"

	"github.com/rogpeppe/go-internal/diff"
)

// Changes is a file with some of its lines changed.
type Changes interface {
	// Texts is the file before and after, with a mark before each line that is as it was.
	Texts(mark func(line int) string) (before, after string)
}

// numbered matches the start of a diff's line with the number that Diff has put there.
var numbered = regexp.MustCompile(`(?m)^([-+ ](?:\x{feff})?)\x00\d+\x00`)

// Diff is the changes as a unified diff between files of those names.
func Diff(c Changes, nameBefore, nameAfter string) []byte {
	// The library matches only lines that are unique, as few are in a model. So each gets its number.
	before, after := c.Texts(func(line int) string { return fmt.Sprintf("\x00%d\x00", line) })
	text := diff.Diff(nameBefore, []byte(before), nameAfter, []byte(after))
	_, text, _ = bytes.Cut(text, []byte("\n")) // a line of its own, before the names
	return numbered.ReplaceAll(text, []byte("$1"))
}
