package cores

import (
	"github.com/swrun/swrun/mem"
)

// Op is how a reduction combines two values.
type Op uint8

// The operations.
const (
	Sum Op = iota
	Product
	Min
	Max
)

// Combine applies an operation.
func Combine[T mem.Elem](op Op, a, b T) T {
	switch op {
	case Product:
		return a * b
	case Min:
		return min(a, b)
	case Max:
		return max(a, b)
	}
	return a + b
}
