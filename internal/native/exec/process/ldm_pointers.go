package process

// setLDMPointers finishes the initialisers that hold an address in the fiber's own LDM.
func (f *Fiber) setLDMPointers() {
	for _, pointer := range f.Process.Image.LDMPointers {
		if at := f.staticAddress(pointer.At); at != 0 {
			*At[uint64](at) = f.staticAddress(pointer.To)
		}
	}
}
