// Package mem gives Go kernels their arrays, and meters the loops over them.
//
// A kernel computes real numbers on ordinary slices. It borrows them from a
// [Loop], which so learns what the loop reads and writes:
//
//	row := t.Loop(n)
//	x, y := xs.Read(row, at), ys.Update(row, at)
//	for i := range row.Run() {
//		y[i] += a * x[i]
//	}
//
// Run walks those streams through the core's cache, checks them for races, and
// charges the arithmetic of the loop's body, which it reads from the embedded
// source. No cost is declared, so none can drift from its code.
package mem
