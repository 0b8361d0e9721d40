// Package memory models main memory: its addresses and allocations, the shapes
// of accesses to it, and each core group's controller.
package memory

import "math/bits"

// Addr is a simulated address. The model never sees the host's addresses, so
// cache conflicts repeat from run to run.
type Addr int64

const (
	// Limit is the end of main memory's addresses. They start above zero.
	Limit Addr = 1 << 38
	// LDM is where a CPE sees its own scratchpad.
	LDM Addr = 1 << 40
	// far is where a core sees the scratchpads of others.
	far       Addr = 1 << 41
	farBits        = 24
	sharedBit Addr = 1 << (farBits - 1)

	// WordBytes is the grain of a cache line's dirty mask, and of DMA.
	WordBytes = 4
	// BlockBytes is the grain of a request to the controller.
	BlockBytes = 128
)

// InLDM reports whether a is in the scratchpad rather than in main memory.
func (a Addr) InLDM() bool { return a >= LDM }

// FarLDM is the address of another CPE's LDM. The CPE's rank is 64 times its group, plus its number.
func FarLDM(rank int) Addr { return far + Addr(rank)<<farBits }

// SharedLDM is the address of the LDM that a set of CPEs shares, given the rank of the first.
func SharedLDM(rank int) Addr { return FarLDM(rank) + sharedBit }

// Far reports whether a is in shared LDM or in another CPE's.
func (a Addr) Far() bool { return a >= far }

// Owner is the rank that a far address was made from, and whether it is in shared LDM.
func (a Addr) Owner() (rank int, shared bool) { return int((a - far) >> farBits), a&sharedBit != 0 }

// Site identifies a place in the user's source. Only the front end that made
// it can turn it into a file and line. Zero is nowhere.
type Site uint64

// Stream is one array's accesses in a loop: Size bytes a trip, Stride bytes on each time.
type Stream struct {
	Addr   Addr
	Stride int64
	Size   int64
	Site   Site
	Write  bool
	// Updates says that a stream which writes also reads, and no other stream stands for that.
	Updates bool
	// Held says that bytes which a trip shares with the one before are not accessed again.
	Held bool
	// Element is the bytes of each load or store, or 0 if the site says. Only a core with no cache can tell.
	Element uint8
}

// InTrip returns the bytes that one trip loads or stores.
func (s *Stream) InTrip(trip int64) (addr Addr, size int64) {
	addr, size = s.Addr+Addr(trip*s.Stride), s.Size
	if s.Held && trip > 0 {
		size = min(size, max(s.Stride, -s.Stride))
		if s.Stride > 0 {
			addr += Addr(s.Size - size)
		}
	}
	return addr, size
}

// Footprint returns the bytes that the stream touches in that many trips.
func (s *Stream) Footprint(trips int) Footprint {
	f := Footprint{Addr: s.Addr, Size: s.Size, Pitch: s.Stride, Count: int64(trips)}
	if f.Pitch < 0 {
		f.Addr += Addr(f.Pitch * (f.Count - 1))
		f.Pitch = -f.Pitch
	}
	if f.Pitch <= f.Size || trips == 1 {
		return Range(f.Addr, f.Size+f.Pitch*(f.Count-1))
	}
	return f
}

// Footprint is Count separate pieces of Size bytes, Pitch bytes from start to start.
type Footprint struct {
	Addr               Addr
	Size, Pitch, Count int64
}

// Range is the footprint of contiguous bytes.
func Range(addr Addr, size int64) Footprint {
	return Footprint{Addr: addr, Size: size, Pitch: size, Count: 1}
}

// End is one past the last byte.
func (f Footprint) End() Addr { return f.Addr + Addr(f.Pitch*(f.Count-1)+f.Size) }

// Piece returns the i-th piece.
func (f Footprint) Piece(i int64) (from, to Addr) {
	from = f.Addr + Addr(i*f.Pitch)
	return from, from + Addr(f.Size)
}

// FirstAfter is the index of the first piece that ends after a.
func (f Footprint) FirstAfter(a Addr) int64 {
	past := int64(a-f.Addr) - f.Size
	if past < 0 {
		return 0
	}
	return past/f.Pitch + 1
}

// Overlaps reports whether any piece has a byte in [from, to).
func (f Footprint) Overlaps(from, to Addr) bool {
	if to <= f.Addr || from >= f.End() {
		return false
	}
	start, _ := f.Piece(f.FirstAfter(from))
	return start < to
}

// Words has a bit for each word of [from, to) that f touches. The range is
// word aligned and at most 64 words long.
func (f Footprint) Words(from, to Addr) uint64 {
	if f.Count == 1 {
		return wordMask(max(f.Addr, from)-from, min(f.Addr+Addr(f.Size), to)-from)
	}
	var mask uint64
	for i := f.FirstAfter(from); i < f.Count; i++ {
		start, end := f.Piece(i)
		if start >= to {
			break
		}
		mask |= wordMask(max(start, from)-from, min(end, to)-from)
	}
	return mask
}

func wordMask(from, to Addr) uint64 {
	if to <= from {
		return 0
	}
	first, last := uint(from)/WordBytes, uint(to-1)/WordBytes
	return ^uint64(0) << (first & 63) & (^uint64(0) >> ((63 - last) & 63))
}

// Log2 is the shift that divides by a power of two.
func Log2(n int) uint { return uint(bits.TrailingZeros(uint(n))) }
