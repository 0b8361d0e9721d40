package image

import (
	"cmp"
	"debug/dwarf"
	"encoding/binary"
	"slices"

	"github.com/swrun/swrun/internal/native/build/arch"
	"github.com/swrun/swrun/sim/finding"
)

// Base is what a local's place is counted from.
type Base byte

// The bases.
const (
	CallersSP Base = iota
	FramePointer
	SP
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
	// See plugin/aligned_locals.cc.
	clearedBits byte
	added       uint64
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
					return other.inScope && other.Base == l.Base && other.Address(0) == l.Address(0)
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

// The operations of DWARF that a place is made of.
const (
	opShiftLeft, opShiftRight, opAdd = 0x24, 0x25, 0x23
	opLiteral, opRegister, opFrame   = 0x30, 0x70, 0x91
)

// placeOf reads a location that is a base and its signed LEB128 operand, perhaps then aligned and added to.
func placeOf(entry *dwarf.Entry) (l Local, ok bool) {
	location, _ := entry.Val(dwarf.AttrLocation).([]byte)
	if len(location) < 2 {
		return l, false
	}
	host := arch.Host()
	bases := []byte{CallersSP: opFrame, FramePointer: opRegister + host.FramePointer, SP: opRegister + host.SP}
	operand, n := binary.Uvarint(location[1:])
	unused, rest := max(0, 64-7*n), location[1+max(n, 0):]
	l.Base, l.Offset = Base(slices.Index(bases, location[0])), int64(operand)<<unused>>unused
	if len(rest) >= 4 && slices.Equal(rest[1:4], []byte{opShiftRight, rest[0], opShiftLeft}) {
		l.clearedBits, rest = rest[0]-opLiteral, rest[4:]
		if len(rest) > 1 && rest[0] == opAdd {
			l.added, n = binary.Uvarint(rest[1:])
			rest = rest[1+max(n, 0):]
		}
	}
	return l, len(rest) == 0 && slices.Contains(bases, location[0])
}

// Address is where the local lies, given the value of its base.
func (l Local) Address(base uint64) uint64 {
	return (base+uint64(l.Offset))>>l.clearedBits<<l.clearedBits + l.added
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
