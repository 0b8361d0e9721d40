//go:build linux && (amd64 || arm64)

package loader

// #include "mistakes.h"
import "C"

import (
	"unsafe"

	"github.com/swrun/swrun/internal/native/exec/layout"
)

var _ [C.sizeof_struct_swrun_mistake]byte = [unsafe.Sizeof(Mistake{})]byte{}

// TakeMistakes empties the log. The result holds until the program is resumed.
func TakeMistakes() []Mistake {
	n := C.swrun_mistake_count
	C.swrun_mistake_count = 0
	return unsafe.Slice((*Mistake)(unsafe.Pointer(&C.swrun_mistakes)), n)
}

// FillUnset marks fresh memory as unset.
func FillUnset(a layout.Area) { C.swrun_fill_unset(0, C.uint64_t(a.Start), C.uint64_t(a.Bytes)) }

// Received keeps FillUnset away from some offsets of every LDM, where another core has written.
func Received(offsets layout.Area) {
	const wordBytes = 4
	received := C.swrun_received[:]
	for word := offsets.Start / wordBytes; word*wordBytes < min(offsets.End(), layout.LDMWindow); word++ {
		received[word] = 1
	}
}

// StackGrowth is the array of no constant size that the running fiber was last about to put on its stack.
func StackGrowth() Growth {
	g := C.swrun_growth
	return Growth{uint64(g.description), uint64(g.start), uint64(g.bytes)}
}

// ForgetLDMAddresses starts HoldsOneLDMAddress afresh.
func ForgetLDMAddresses() { C.swrun_spawns++ }

// HoldsOneLDMAddress reports whether several CPEs have stored an LDM address at a place, and all the same one.
func HoldsOneLDMAddress(place uint64) bool {
	return bool(C.swrun_holds_one_ldm_address(C.uint64_t(place)))
}
