package process

// setLDMPointers finishes the initialisers that hold an address in the fiber's own LDM.
func (f *Fiber) setLDMPointers() {
	base := f.self.LDMTLS - f.self.LDMTLSStart
	for _, pointer := range f.Process.Image.LDMPointers {
		*At[uint64](base + pointer.At) = base + pointer.To
	}
}
