package reuse

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAPackedTraceComesBackWhole(t *testing.T) {
	sites, random := Sites{Start: 1 << 30, Bytes: 4096}, rand.New(rand.NewPCG(1, 2))
	for _, noise := range []int{0, 1, 50, 100} {
		var trace []uint64
		for trip := range uint64(5000) {
			trace = append(trace, sites.Start+trip%3*100, 7, 1<<40+8*trip, 1<<41-16*trip)
			if random.IntN(100) < noise {
				trace = append(trace, random.Uint64())
			}
		}
		packer := NewPacker(sites)
		for piece := range slices.Chunk(trace, 37) {
			packer.Add(piece)
		}
		unpacker, got := NewUnpacker(sites, packer.Packed()), make([]uint64, len(trace))
		for piece := range slices.Chunk(got, 101) {
			unpacker.Read(piece)
		}
		if !slices.Equal(got, trace) {
			t.Errorf("with %d%% of noise, the trace has changed", noise)
		}
		if noise == 0 && packer.Bytes() > 400 {
			t.Errorf("%d words that step evenly take %d bytes", len(trace), packer.Bytes())
		}
	}
}

func TestAFullStoreKeepsWhatIsUsedAndMakesRoomForNewWork(t *testing.T) {
	const size = MostBytes / 100
	var s Store
	for i := range 1000 {
		s.Keep(Key(i), &i, size)
		if Find[int](&s, 0) == nil || s.Bytes() > MostBytes {
			t.Fatalf("after %d outcomes it holds %d bytes, or has lost the one in use", i, s.Bytes())
		}
	}
	if Find[int](&s, 1) != nil {
		t.Error("it still holds an early outcome that was never used")
	}
}

func TestWorkWhoseOutcomesGoUnusedIsSeldomRecorded(t *testing.T) {
	var s Store
	var recorded []int
	for n := 1; n <= 40; n++ {
		if s.Sight(7) {
			recorded = append(recorded, n)
		}
	}
	s.Used(7)
	if !slices.Equal(recorded, []int{2, 3, 4, 8, 16, 32}) || !s.Sight(7) {
		t.Errorf("recorded at sightings %v, or not after a use", recorded)
	}
}
