package roms

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
)

// scratchPitch leaves room in a row of scratch for a cell beyond the tile.
const scratchPitch = tileWidth + 1

// scratch returns rows on the thread's stack, which on a CPE is in LDM.
func scratch(t *gomp.Thread, name string, rows int) field {
	return gomp.Private[float64](t, name, rows*scratchPitch)
}

// clearRow zeroes n elements.
func clearRow(t *gomp.Thread, f field, at, n int) {
	l := t.Loop(n)
	out := f.Write(l, at)
	for i := range l.Run() {
		out[i] = 0
	}
}

// copyRow copies n elements.
func copyRow(t *gomp.Thread, dst field, to int, src field, from, n int) {
	l := t.Loop(n)
	out, in := dst.Write(l, to), src.Read(l, from)
	for i := range l.Run() {
		out[i] = in[i]
	}
}

// lendSides lends the cells on both sides of n faces. Along a row they are one stream.
func lendSides(l *mem.Loop, f field, at, stride, n int) (behind, here []float64) {
	if stride == 1 {
		both := f.ReadN(l, at-1, n+1)
		return both, both[1:]
	}
	return f.Read(l, at-stride), f.Read(l, at)
}

// toFaces averages n cells of src with their neighbours one stride behind.
func toFaces(t *gomp.Thread, dst field, to int, src field, from, stride, n int) {
	l := t.Loop(n)
	behind, here := lendSides(l, src, from, stride, n)
	out := dst.Write(l, to)
	for i := range l.Run() {
		out[i] = 0.5 * (behind[i] + here[i])
	}
}

// slot alternates between the two rows of a rolling buffer.
func slot(row int) int { return (row & 1) * scratchPitch }
