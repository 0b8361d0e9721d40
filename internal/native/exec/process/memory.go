package process

import (
	"unsafe"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
)

// At is the program's memory at a host address.
func At[T any](addr uint64) *T { return (*T)(unsafe.Add(nil, addr)) }

// Bytes is a range of the program's memory.
func Bytes(addr, n uint64) []byte { return unsafe.Slice(At[byte](addr), n) }

// String copies a C string.
func String(addr uint64) string {
	var n uint64
	for *At[byte](addr + n) != 0 {
		n++
	}
	return string(Bytes(addr, n))
}

// Simulated translates a host address in main memory.
func Simulated(addr uint64) memory.Addr { return memory.Addr(addr - layout.MainBase) }

const pageBytes = 4 << 10

func roundUp(n, unit uint64) uint64 { return (n + unit - 1) / unit * unit }

func pageOf(addr uint64) uint64 { return addr &^ (pageBytes - 1) }

func between(start, end uint64) layout.Area { return layout.Area{Start: start, Bytes: end - start} }
