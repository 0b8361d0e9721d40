package image

import "encoding/binary"

// LDMPointer is a variable in LDM whose initialiser is an LDM address. Both are thread-local offsets.
type LDMPointer struct{ At, To uint64 }

// readLDMPointers reads what plugin/ldm_pointers.cc wrote.
func (im *Image) readLDMPointers() error {
	section := im.file.Section(".swrun.ldm_pointers")
	if section == nil {
		return nil
	}
	im.LDMPointers = make([]LDMPointer, int(section.Size)/binary.Size(LDMPointer{}))
	return binary.Read(section.Open(), im.file.ByteOrder, im.LDMPointers)
}
