package audit

import (
	"math"
	"math/bits"

	"github.com/swrun/swrun/internal/model/memory"
)

const (
	registerBits = 7
	wordBytes    = 8
)

// Sketch counts accesses to words, and estimates to within about 10% how many
// different words they were. It is a HyperLogLog.
type Sketch struct {
	Words     int64
	registers [1 << registerBits]uint8
}

func (s *Sketch) add(f memory.Footprint, stride int64) {
	step := min(wordBytes, f.Size)
	if stride != 0 {
		step = min(step, max(stride, -stride))
	}
	for i := range f.Count {
		for at, end := f.Piece(i); at < end; at += memory.Addr(step) {
			hash := uint64(at) * 0x9e3779b97f4a7c15
			hash = (hash ^ hash>>32) * 0xbf58476d1ce4e5b9
			register := &s.registers[hash>>(64-registerBits)]
			*register = max(*register, uint8(bits.LeadingZeros64(hash<<registerBits))+1)
			s.Words++
		}
	}
}

// Distinct is the estimated number of different words.
func (s *Sketch) Distinct() float64 {
	const size = float64(len(s.registers))
	sum, empty := 0.0, 0.0
	for _, rank := range s.registers {
		sum += math.Ldexp(1, -int(rank))
		if rank == 0 {
			empty++
		}
	}
	estimate := 0.7213 / (1 + 1.079/size) * size * size / sum
	if estimate < 2.5*size && empty > 0 {
		estimate = size * math.Log(size/empty)
	}
	return min(estimate, float64(s.Words))
}
