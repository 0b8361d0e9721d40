package ldm

// peaks is the most bytes that the stack and the heap have held.
type peaks struct{ stack, heap int64 }

// Use is the bytes that the stack and the heap hold, of the size that they share.
func (p *Pad) Use() (stack, heap, size int64) {
	for _, block := range p.heap {
		heap += int64(padded(int64(len(block.Bytes))))
	}
	return int64(p.ceiling()-p.stackTop()) + p.frames, heap, int64(p.size - p.cache)
}

// Watch begins a measurement. The function that it returns ends it, and says
// how far the stack and the heap have grown meanwhile. Measurements may nest.
func (p *Pad) Watch() func() (stack, heap int64) {
	stack, heap, _ := p.Use()
	outer, inner := p.peaks, &peaks{stack, heap}
	p.peaks = inner
	return func() (int64, int64) {
		p.peaks = outer
		if outer != nil {
			*outer = peaks{max(outer.stack, inner.stack), max(outer.heap, inner.heap)}
		}
		return inner.stack - stack, inner.heap - heap
	}
}

func (p *Pad) notePeaks() {
	if p.peaks != nil {
		stack, heap, _ := p.Use()
		*p.peaks = peaks{max(p.peaks.stack, stack), max(p.peaks.heap, heap)}
	}
}
