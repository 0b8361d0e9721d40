package memory

import (
	"math/rand/v2"
	"testing"

	"github.com/swrun/swrun/sim/chip"
)

func TestFootprintsCoverExactlyTheirStreams(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		s := Stream{Addr: Addr(8192 + random.IntN(300)), Stride: random.Int64N(200) - 100, Size: 1 + random.Int64N(40)}
		trips := 1 + random.IntN(20)
		touched := map[Addr]bool{}
		for trip := range int64(trips) {
			for b := range s.Size {
				touched[s.Addr+Addr(trip*s.Stride+b)] = true
			}
		}
		from := Addr(8192 + 4*(random.IntN(400)-200))
		var want uint64
		for b := range Addr(256) {
			if touched[from+b] {
				want |= 1 << (b / WordBytes)
			}
		}
		f := s.Footprint(trips)
		if got := f.Words(from, from+256); got != want || f.Overlaps(from, from+256) != (want != 0) {
			t.Fatalf("%+v for %d trips from %d: words %x, want %x", s, trips, from, got, want)
		}
	}
}

func TestArraysAreAlignedApartAndDealtInBlocks(t *testing.T) {
	space := NewSpace(6)
	small, large := space.Place("small", make([]byte, 100), 0), space.Place("large", make([]byte, 6<<20), 0)
	if large.Addr%Alignment != 0 || large.Addr < small.End()+Alignment {
		t.Errorf("arrays at %d and %d", small.Addr, large.Addr)
	}
	if space.Find(small.End()-1) != small || space.Find(small.End()) != nil || space.Find(large.Addr) != large {
		t.Error("Find does not follow the arrays' bounds")
	}
	for group := range 6 {
		if home := space.Home(large.Addr+Addr(group<<20+1<<19), 0); home != group {
			t.Errorf("the middle of block %d lives on group %d", group, home)
		}
	}
	if stack := space.Reserve(1 << 20); space.Home(stack+1<<19, 4) != 4 {
		t.Error("a stack is not local to its user")
	}
}

func TestTheControllerServesOneRequestAtATime(t *testing.T) {
	c := NewController(chip.Default().Memory, NewSpace(1), 0)
	first, second, later := c.Serve(100, 30), c.Serve(110, 30), c.Serve(500, 30)
	if first != 100 || second != 130 || later != 500 {
		t.Errorf("services start at %d, %d and %d", first, second, later)
	}
	if c.WriteService(^uint32(0), 7) != 7 || c.WriteService(0xffff, 7) != c.Partial ||
		c.WriteService(0x18000, 7) != 2*c.Partial {
		t.Error("partly written blocks are not priced by their halves")
	}
}
