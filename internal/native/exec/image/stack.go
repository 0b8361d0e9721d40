package image

import (
	"debug/dwarf"
	"slices"

	"github.com/swrun/swrun/sim/finding"
)

// Stack returns the user's lines behind a list of return addresses, with the calls that were inlined.
// A frame that a signal stopped holds no return address, but the instruction itself, which is stopped.
func (im *Image) Stack(frames []uint64, stopped uint64) (stack []finding.Position) {
	for _, pc := range frames {
		if pc != stopped {
			pc--
		}
		if at := im.Position(pc); at.Line > 0 {
			calls := im.inlinedCalls(im.unitAt(pc), pc)
			slices.Reverse(calls)
			stack = append(append(stack, at), calls...)
		}
	}
	return slices.Compact(stack)
}

// inlinedCalls lists the user's lines at which the code at pc was inlined, the outermost first.
func (im *Image) inlinedCalls(u *unit, pc uint64) (calls []finding.Position) {
	for entry, reader := range im.entries(u) {
		if entry.Tag != dwarf.TagInlinedSubroutine {
			continue
		}
		file, _ := entry.Val(dwarf.AttrCallFile).(int64)
		line, _ := entry.Val(dwarf.AttrCallLine).(int64)
		if ranges, _ := im.debug.Ranges(entry); !holds(ranges, pc) {
			reader.SkipChildren()
		} else if int(file) < len(u.files) && isUsers(u.files[file]) {
			calls = append(calls, u.position(u.files[file], int(line)))
		}
	}
	return calls
}
