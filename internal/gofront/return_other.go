//go:build !amd64 && !arm64

package gofront

import (
	"math/bits"
	"runtime"
)

// ReturnAddress has no quick way here, so every marker unwinds the stack.
func ReturnAddress() uintptr { return 0 }

func returnAddresses() (own, outer uintptr) { return 0, 0 }

func stackHash() (hash uint64) {
	var stack [deepestStack]uintptr
	for _, pc := range stack[:runtime.Callers(2, stack[:])] {
		hash = bits.RotateLeft64(hash, 19)*5 + uint64(pc)
	}
	return hash
}
