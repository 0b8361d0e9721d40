package process

import (
	"math/rand/v2"
	"testing"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
)

func TestBlocksAndHolesAlwaysTileTheHeap(t *testing.T) {
	h, random := newHeap(layout.ProgramHeap()), rand.New(rand.NewPCG(1, 2))
	live := make([]block, 50)
	for range 5000 {
		b, bytes := &live[random.IntN(len(live))], random.Uint64N(1<<random.IntN(24))
		switch {
		case b.Start == 0:
			alignment := uint64(1) << random.IntN(16)
			*b, _ = h.place(block{bytes: bytes}, alignment)
			if b.Start%max(alignment, memory.Alignment) != 0 || b.Bytes <= bytes {
				t.Fatalf("asked for %d bytes aligned to %d, got %+v", bytes, alignment, *b)
			}
		case random.IntN(2) == 0:
			*b, _ = h.resize(*b, bytes)
		default:
			h.remove(*b)
			*b = block{}
		}
		checkTiling(t, h, live)
	}
}

func checkTiling(t *testing.T, h *heap, live []block) {
	last, holes, used := block{Area: h.slabs}, 0, uint64(0)
	h.blocks.Ascend(func(b block) bool {
		if b.Start != last.End() || b.free && last.free || b.free != h.holes.Has(b.Area) {
			t.Fatalf("%+v follows %+v", b, last)
		}
		last = b
		if b.free {
			holes++
		}
		return true
	})
	for _, b := range live {
		if found, _ := h.find(b.End() - 1); b.Start != 0 && found != b {
			t.Fatalf("%+v has become %+v", b, found)
		}
		used += b.Bytes
	}
	if last.End() != layout.ProgramHeap().End() || holes != h.holes.Len() || used != h.used {
		t.Fatalf("the heap ends with %+v, lists %d of %d holes, and counts %d of %d bytes",
			last, h.holes.Len(), holes, h.used, used)
	}
}
