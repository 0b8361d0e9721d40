package image

import (
	"cmp"
	"debug/dwarf"
	"encoding/binary"
	"slices"

	"github.com/swrun/swrun/sim/finding"
)

// Base is what a local's place is counted from.
type Base byte

// The bases, as the DWARF operations that name them.
const (
	CallersSP    Base = 0x91
	FramePointer Base = 0x76
	SP           Base = 0x77
)

// Local is a variable with a fixed place in its function's frame.
type Local struct {
	Name     string
	Declared finding.Position
	Base     Base
	Offset   int64
	// Bytes is its size. Something else in the same place may Reach further.
	Bytes, Reach int64
	inScope      bool
}

// Locals lists those of the function that holds an address, from all its blocks and inlined
// calls. One that is out of scope there is left out if one in scope has taken its place.
func (im *Image) Locals(pc uint64) []Local {
	locals, known := im.locals[pc]
	if !known {
		if u := im.unitAt(pc); u != nil {
			all := im.findLocals(u, pc)
			locals = slices.DeleteFunc(slices.Clone(all), func(l Local) bool {
				return !l.inScope && slices.ContainsFunc(all, func(other Local) bool {
					return other.inScope && other.Base == l.Base && other.Offset == l.Offset
				})
			})
		}
		im.locals[pc] = locals
	}
	return locals
}

func (im *Image) findLocals(u *unit, pc uint64) []Local {
	for entry, reader := range im.entries(u) {
		if entry.Tag != dwarf.TagSubprogram || !entry.Children {
			continue
		}
		if ranges, _ := im.debug.Ranges(entry); holds(ranges, pc) {
			return im.readLocals(u, reader, pc, true, im.largestTemporary(ranges))
		}
	}
	return nil
}

// readLocals reads the children of the entry that the reader has just passed.
func (im *Image) readLocals(u *unit, reader *dwarf.Reader, pc uint64, inScope bool, temporary int64) (locals []Local) {
	for {
		entry, _ := reader.Next()
		switch {
		case entry == nil || entry.Tag == 0:
			return locals
		case entry.Children && (entry.Tag == dwarf.TagLexDwarfBlock || entry.Tag == dwarf.TagInlinedSubroutine):
			ranges, _ := im.debug.Ranges(entry)
			locals = append(locals,
				im.readLocals(u, reader, pc, inScope && (ranges == nil || holds(ranges, pc)), temporary)...)
		case entry.Tag == dwarf.TagVariable || entry.Tag == dwarf.TagFormalParameter:
			if l, ok := placeOf(entry); ok {
				l.Name, l.Declared = im.describe(u, entry)
				l.inScope, l.Bytes = inScope, im.sizeOf(u, im.inherited(entry, dwarf.AttrType))
				l.Reach = max(l.Bytes, temporary)
				if l.Bytes == 0 {
					l.Reach = unknownReach
				}
				locals = append(locals, l)
			}
			fallthrough
		default:
			reader.SkipChildren()
		}
	}
}

const unknownReach = 1 << 40

// placeOf reads a location that is one operation and its signed LEB128 operand.
func placeOf(entry *dwarf.Entry) (l Local, ok bool) {
	location, _ := entry.Val(dwarf.AttrLocation).([]byte)
	if len(location) < 2 {
		return l, false
	}
	operand, n := binary.Uvarint(location[1:])
	unused := max(0, 64-7*n)
	l.Base, l.Offset = Base(location[0]), int64(operand)<<unused>>unused
	return l, n == len(location)-1 && (l.Base == CallersSP || l.Base == FramePointer || l.Base == SP)
}

// sizeOf is the bytes of the type at an offset, or 0 if that is no constant. Package dwarf knows only C's arrays.
func (im *Image) sizeOf(u *unit, at any) int64 {
	offset, ok := at.(dwarf.Offset)
	if !ok {
		return 0
	}
	reader := im.debug.Reader()
	reader.Seek(offset)
	entry, _ := reader.Next()
	if entry == nil || entry.Val(dwarf.AttrDataLocation) != nil {
		return 0
	}
	if size := entry.Val(dwarf.AttrByteSize); size != nil {
		bytes, _ := size.(int64)
		return bytes
	}
	bytes := im.sizeOf(u, entry.Val(dwarf.AttrType))
	for entry.Tag == dwarf.TagArrayType && entry.Children {
		dimension, _ := reader.Next()
		if dimension == nil || dimension.Tag != dwarf.TagSubrangeType {
			break
		}
		lower, fixedStart := cmp.Or(dimension.Val(dwarf.AttrLowerBound), any(u.firstIndex())).(int64)
		upper, fixedEnd := dimension.Val(dwarf.AttrUpperBound).(int64)
		if !fixedStart || !fixedEnd {
			return 0
		}
		bytes *= max(0, upper-lower+1)
	}
	return bytes
}

func (u *unit) firstIndex() int64 {
	const fortran77, fortran90, fortran95, fortran03, fortran08 = 7, 8, 0xe, 0x22, 0x23
	switch language, _ := u.entry.Val(dwarf.AttrLanguage).(int64); language {
	case fortran77, fortran90, fortran95, fortran03, fortran08:
		return 1
	}
	return 0
}

// largestTemporary reads what plugin/temporaries.cc wrote of a function.
func (im *Image) largestTemporary(ranges [][2]uint64) (bytes int64) {
	section := im.file.Section(".swrun.temporaries")
	if section == nil {
		return 0
	}
	const recordBytes = 16
	for records, _ := section.Data(); len(records) >= recordBytes; records = records[recordBytes:] {
		if holds(ranges, im.file.ByteOrder.Uint64(records)) {
			bytes = max(bytes, int64(im.file.ByteOrder.Uint64(records[8:])))
		}
	}
	return bytes
}
