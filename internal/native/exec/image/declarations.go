package image

import (
	"debug/dwarf"
	"debug/elf"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/swrun/swrun/sim/finding"
)

// Function returns the name and the line of the function that starts at addr.
func (im *Image) Function(addr uint64) (name string, at finding.Position) {
	if u := im.unitAt(addr); u != nil {
		name, at = im.declaration(u, func(entry *dwarf.Entry) bool {
			if entry.Tag != dwarf.TagSubprogram {
				return false
			}
			ranges, _ := im.debug.Ranges(entry)
			return holds(ranges, addr)
		})
	}
	if name != "" {
		return name, at
	}
	symbols, _ := im.file.DynamicSymbols()
	if i := slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Value == addr }); i >= 0 {
		return strings.TrimPrefix(symbols[i].Name, "slave_"), at
	}
	return "", at
}

// Declaration returns the line of the variable that starts at an address, or at
// a thread-local offset. It reads all debug information, so it is for findings.
func (im *Image) Declaration(start uint64) finding.Position {
	if im.units == nil {
		im.readUnits()
	}
	for _, u := range im.units {
		_, at := im.declaration(u, func(entry *dwarf.Entry) bool {
			// One operation and its 8-byte operand give an address; a second makes it thread-local.
			location, _ := entry.Val(dwarf.AttrLocation).([]byte)
			return (len(location) == 9 || len(location) == 10) && binary.LittleEndian.Uint64(location[1:]) == start
		})
		if at.Line > 0 {
			return at
		}
	}
	return finding.Position{}
}

// declaration describes the first entry of a unit that matches.
func (im *Image) declaration(u *unit, matches func(*dwarf.Entry) bool) (name string, at finding.Position) {
	for entry := range im.entries(u) {
		if matches(entry) {
			return im.describe(u, entry)
		}
	}
	return "", at
}

func (im *Image) describe(u *unit, entry *dwarf.Entry) (name string, at finding.Position) {
	if u.rows == nil {
		im.readRows(u)
	}
	name, _ = im.inherited(entry, dwarf.AttrName).(string)
	file, _ := im.inherited(entry, dwarf.AttrDeclFile).(int64)
	if line, _ := im.inherited(entry, dwarf.AttrDeclLine).(int64); int(file) < len(u.files) && isUsers(u.files[file]) {
		at = u.position(u.files[file], int(line))
	}
	return name, at
}

// inherited is an attribute of an entry, or of the earlier one that it completes.
func (im *Image) inherited(entry *dwarf.Entry, attribute dwarf.Attr) any {
	if value := entry.Val(attribute); value != nil {
		return value
	}
	for _, link := range []dwarf.Attr{dwarf.AttrSpecification, dwarf.AttrAbstractOrigin} {
		if offset, ok := entry.Val(link).(dwarf.Offset); ok {
			reader := im.debug.Reader()
			reader.Seek(offset)
			if earlier, _ := reader.Next(); earlier != nil {
				return im.inherited(earlier, attribute)
			}
		}
	}
	return nil
}
