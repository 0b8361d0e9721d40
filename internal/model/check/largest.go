package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
)

// Sized is an array that takes room in LDM.
type Sized struct {
	Name  string // as a message shows it
	Bytes int64
	Site  memory.Site
}

// Largest points at the few arrays that take the most. It sorts them.
func Largest(arrays []Sized) (notes []Note) {
	const most = 5
	slices.SortStableFunc(arrays, func(a, b Sized) int { return cmp.Compare(b.Bytes, a.Bytes) })
	for _, a := range arrays[:min(most, len(arrays))] {
		if a.Bytes >= arrays[0].Bytes/100 {
			notes = append(notes, Note{Site: a.Site, Message: fmt.Sprintf("%s takes %d bytes", a.Name, a.Bytes)})
		}
	}
	return notes
}
