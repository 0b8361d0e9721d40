package ldm

import "slices"

// Frames tells the pad how far a compiled program's stack frames reach into its free space.
func (p *Pad) Frames(bytes int64) {
	deeper := bytes > p.frames
	p.frames = bytes
	if deeper {
		p.grew()
	}
}

func (p *Pad) grew() {
	p.notePeaks()
	if p.Grew != nil {
		p.Grew()
	}
}

// Used is the number of bytes that are taken.
func (p *Pad) Used() int64 {
	stack, heap, _ := p.Use()
	return int64(p.cache) + stack + heap
}

// Uses yields what those bytes are taken for.
func (p *Pad) Uses(yield func(name string, bytes int64) bool) {
	if !yield("data cache", int64(p.cache)) || !yield("stack frames", p.frames) {
		return
	}
	for _, block := range slices.Concat(p.heap, p.stack) {
		if !yield(block.Name, int64(padded(int64(len(block.Bytes))))) {
			return
		}
	}
}
