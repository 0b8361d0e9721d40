package image

import (
	"cmp"
	"debug/dwarf"
	"iter"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/sim/finding"
)

// notTheUsers matches the headers of the system and the compiler, and our own sources.
var notTheUsers = regexp.MustCompile(`^/usr/(local/)?(include|lib)/|/include/c\+\+/|/lib/gcc/|/sysroot/usr/include/|` +
	`/glue/(include/(swrun\w*/)?|modules/)?[^/]+$`)

// unit is one compiled file.
type unit struct {
	entry  *dwarf.Entry
	ranges [][2]uint64
	rows   []dwarf.LineEntry // by address; read when first needed
	files  []*dwarf.LineFile
}

// Caller returns the innermost line of the user's among a list of return addresses.
func (im *Image) Caller(frames ...uint64) finding.Position {
	for _, frame := range frames {
		if at := im.Position(frame - 1); at.Line > 0 {
			return at
		}
	}
	return finding.Position{}
}

// Position returns the user's line that an instruction belongs to, if any. Code
// inlined from a system header belongs to the line that called it.
func (im *Image) Position(pc uint64) finding.Position {
	u := im.unitAt(pc)
	if u == nil {
		return finding.Position{}
	}
	i, _ := slices.BinarySearchFunc(u.rows, pc+1, func(row dwarf.LineEntry, pc uint64) int {
		return cmp.Compare(row.Address, pc)
	})
	if i > 0 && isUsers(u.rows[i-1].File) {
		return u.position(u.rows[i-1].File, u.rows[i-1].Line)
	}
	if calls := im.inlinedCalls(u, pc); len(calls) > 0 {
		return calls[len(calls)-1]
	}
	return finding.Position{}
}

func isUsers(file *dwarf.LineFile) bool { return file != nil && !notTheUsers.MatchString(file.Name) }

func holds(ranges [][2]uint64, pc uint64) bool {
	return slices.ContainsFunc(ranges, func(r [2]uint64) bool { return r[0] <= pc && pc < r[1] })
}

func (im *Image) unitAt(pc uint64) *unit {
	if !layout.Image().Holds(pc) {
		return nil
	}
	if im.units == nil {
		im.readUnits()
	}
	for _, u := range im.units {
		if holds(u.ranges, pc) {
			if u.rows == nil {
				im.readRows(u)
			}
			return u
		}
	}
	return nil
}

// readUnits finds none in a stripped program, whose findings then have no lines.
func (im *Image) readUnits() {
	im.units = []*unit{}
	im.debug, _ = im.file.DWARF()
	if im.debug == nil {
		return
	}
	for reader := im.debug.Reader(); ; reader.SkipChildren() {
		entry, _ := reader.Next()
		if entry == nil {
			return
		}
		ranges, _ := im.debug.Ranges(entry)
		im.units = append(im.units, &unit{entry: entry, ranges: ranges})
	}
}

func (im *Image) readRows(u *unit) {
	reader, _ := im.debug.LineReader(u.entry)
	if reader == nil {
		return
	}
	for row := (dwarf.LineEntry{}); reader.Next(&row) == nil; {
		if !row.EndSequence {
			u.rows = append(u.rows, row)
		}
	}
	slices.SortStableFunc(u.rows, func(a, b dwarf.LineEntry) int { return cmp.Compare(a.Address, b.Address) })
	u.files = reader.Files()
}

// entries walks a unit depth first. Each entry comes with the reader that has just passed it.
func (im *Image) entries(u *unit) iter.Seq2[*dwarf.Entry, *dwarf.Reader] {
	return func(yield func(*dwarf.Entry, *dwarf.Reader) bool) {
		reader := im.debug.Reader()
		reader.Seek(u.entry.Offset)
		for {
			entry, _ := reader.Next()
			if entry == nil || entry.Tag == dwarf.TagCompileUnit && entry.Offset != u.entry.Offset ||
				!yield(entry, reader) {
				return
			}
		}
	}
}

// position names a file as the compiler's command line did, where the line table has its full path.
func (u *unit) position(file *dwarf.LineFile, line int) finding.Position {
	given, _ := u.entry.Val(dwarf.AttrName).(string)
	folder, _ := u.entry.Val(dwarf.AttrCompDir).(string)
	name := file.Name
	if path.Clean(name) == path.Clean(given) || path.Clean(name) == path.Join(folder, given) {
		name = given
	} else if relative, err := filepath.Rel(folder, name); err == nil && !path.IsAbs(given) {
		name = relative
	}
	return finding.Position{File: name, Line: line}
}
