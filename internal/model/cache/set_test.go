package cache

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swrun/swrun/internal/model/memory"
)

func TestASetOfAnyWidthKeepsItsMostRecentLines(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for ways := 1; ways <= mostWays; ways++ {
		c := New(ways*lineBytes, lineBytes, ways)
		var held []memory.Addr // most recent first
		for i := range 20000 {
			addr := memory.Addr(base + lineBytes*(i/8+random.IntN(2*ways)))
			if i%500 == 0 {
				odd := func(a memory.Addr) bool { return a/lineBytes%2 == 1 }
				c.Drop(odd)
				held = slices.DeleteFunc(held, odd)
			}
			if hit, _, _ := c.Use(addr, 0); hit != slices.Contains(held, addr) {
				t.Fatalf("%d ways, access %d: hit is %v", ways, i, hit)
			}
			held = slices.Insert(slices.DeleteFunc(held, func(a memory.Addr) bool { return a == addr }), 0, addr)
			held = held[:min(len(held), ways)]
		}
	}
}
