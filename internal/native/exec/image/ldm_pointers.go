package image

import (
	"encoding/binary"

	"github.com/swrun/swrun/internal/native/build/arch"
)

// LDMPointer is a variable in LDM whose initialiser is an LDM address. Both are thread-local offsets.
type LDMPointer struct{ At, To uint64 }

// readLDMPointers reads what plugin/ldm_pointers.cc wrote.
func (im *Image) readLDMPointers() error {
	section := im.file.Section(".swrun.ldm_pointers")
	if section == nil {
		return nil
	}
	im.LDMPointers = make([]LDMPointer, int(section.Size)/binary.Size(LDMPointer{}))
	err := binary.Read(section.Open(), im.file.ByteOrder, im.LDMPointers)
	offset := arch.Host().ThreadLocal
	for i, written := range im.LDMPointers {
		im.LDMPointers[i] = LDMPointer{offset(written.At), offset(written.To)}
	}
	return err
}
