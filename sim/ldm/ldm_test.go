package ldm

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swrun/swrun/internal/model/memory"
)

const size, cache = 256 << 10, 32 << 10

func TestBlocksNeverOverlapAndAllComeBack(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	pad := New(size, cache)
	var heap, stack []*memory.Allocation
	for range 5000 {
		n, available := random.Int64N(20<<10), pad.Available()
		switch random.IntN(5) {
		case 0, 1:
			block := pad.Alloc("heap", n, 0)
			if (block != nil) != (max(n, 1) <= available) {
				t.Fatalf("Alloc(%d) gave %v with %d available", n, block, available)
			}
			if block != nil {
				heap = append(heap, block)
			}
		case 2:
			if block := pad.Push("stack", n, 0); block != nil {
				stack = append(stack, block)
			}
		case 3:
			if len(heap) > 0 {
				i := random.IntN(len(heap))
				if !pad.Free(heap[i]) || pad.Free(heap[i]) {
					t.Fatal("a block must be freed once, and only once")
				}
				heap = slices.Delete(heap, i, i+1)
			}
		case 4:
			stack = stack[:random.IntN(len(stack)+1)]
			pad.Unwind(len(stack))
		}
		live := slices.Concat(heap, stack)
		slices.SortFunc(live, func(a, b *memory.Allocation) int { return int(a.Addr - b.Addr) })
		for i, block := range live {
			if block.Addr%Alignment != 0 || !pad.Holds(block.Addr, block.End()) ||
				i > 0 && live[i-1].End() > block.Addr {
				t.Fatalf("block %d of %d is misplaced", i, len(live))
			}
		}
	}
	for _, block := range heap {
		pad.Free(block)
	}
	pad.Unwind(0)
	if pad.Available() != size-cache {
		t.Errorf("%d bytes available at the end, want %d", pad.Available(), size-cache)
	}
}

func TestBlocksAreTheScratchpadItself(t *testing.T) {
	pad := New(size, cache)
	block := pad.Push("word", 4, 0)
	pad.SetWord(block.Addr, -1)
	if !slices.Equal(block.Bytes, []byte{255, 255, 255, 255}) || pad.Find(block.Addr+3) != block {
		t.Errorf("the block holds %v", block.Bytes)
	}
	pad.Alloc("tile", 1000, 0)
	got, want := pad.Budget(), "of 262144 bytes, the cache takes 32768, the heap 1024 and the stack 64"
	if got != want {
		t.Errorf("budget %q, want %q", got, want)
	}
}
