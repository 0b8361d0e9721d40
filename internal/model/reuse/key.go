// Package reuse keeps the outcomes of work that has been simulated, so that the same
// work need not be simulated again. See "Reuse" in docs/reference/architecture.md.
//
// It knows nothing of what an outcome holds. It names work by keys, decides what
// is worth keeping, bounds the memory for that, and packs traces.
package reuse

import (
	"hash/maphash"
	"math/bits"
	"unsafe"
)

// Key is a 64-bit hash of some work, or of the state that it starts from.
// It differs from process to process, so no result may depend on its value.
type Key uint64

var seed = maphash.MakeSeed()

// Of is the key of a value. A pointer in it stands for itself, not for what it points to.
func Of[T comparable](value T) Key { return Key(maphash.Comparable(seed, value)) }

// OfWords is the key of a list of numbers.
func OfWords[T ~uint32 | ~uint64](words []T) Key {
	size := len(words) * int(unsafe.Sizeof(T(0)))
	return Key(maphash.Bytes(seed, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), size)))
}

// Then is the key of one thing followed by another.
func (k Key) Then(next Key) Key {
	return scramble(scramble(k) ^ next)
}

func scramble(k Key) Key {
	high, low := bits.Mul64(uint64(k)^0x2d358dccaa6c78a5, 0x9e3779b97f4a7c15)
	return Key(high ^ low)
}
