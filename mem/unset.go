package mem

import (
	"math"
	"unsafe"

	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/memory"
)

// Fresh is Over for memory that nothing has set. Its elements are -1, or a NaN that is found when it is computed with.
func Fresh[T Elem](c Runner, block *memory.Allocation) *Array[T] {
	a := Over[T](c, block)
	if len(a.data) == 0 {
		return a
	}
	var one T = 1
	first := unsafe.Pointer(&a.data[0])
	switch isFloat := one/2 != 0; {
	case !isFloat:
		a.data[0] = -one
	case SizeOf[T]() == 8:
		*(*uint64)(first) = gofront.Unset64
	default:
		*(*uint32)(first) = gofront.Unset32
	}
	for done := 1; done < len(a.data); done *= 2 {
		copy(a.data[done:], a.data[:done])
	}
	if math.IsNaN(float64(a.data[0])) {
		c.base().meter().WatchUnset()
	}
	return a
}

func (a *Array[T]) isUnset(i int) bool {
	element := unsafe.Pointer(&a.data[i])
	if SizeOf[T]() == 8 {
		return *(*uint64)(element) == gofront.Unset64 && math.IsNaN(float64(a.data[i]))
	}
	return SizeOf[T]() == 4 && *(*uint32)(element) == gofront.Unset32 && math.IsNaN(float64(a.data[i]))
}

func (a *Array[T]) bytes(at, n int) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&a.data[at])), int64(n)*SizeOf[T]())
}

// watchLoan looks for an unset value at the two ends of what a loop borrows.
func (a *Array[T]) watchLoan(c *gofront.Core, at, n int, how use) {
	c.Borrows(a.block, a.bytes(at, n), how != reading, how != writing && (a.isUnset(at) || a.isUnset(at+n-1)))
}
