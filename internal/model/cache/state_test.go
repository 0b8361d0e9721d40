package cache

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swrun/swrun/internal/model/memory"
)

func TestACacheGoesOnFromItsStateAsTheOriginalDoes(t *testing.T) {
	const line, span = 128, 128 * 200
	random := rand.New(rand.NewPCG(3, 4))
	for _, ways := range []int{1, 4, 8, 16} {
		original, twin := New(4*ways*line, line, ways), New(4*ways*line, line, ways)
		for step := range 5000 {
			addr, dirty := memory.Addr(line+random.IntN(span)), uint64(random.IntN(3))<<33
			switch {
			case step%50 == 0:
				twin = New(4*ways*line, line, ways)
				twin.SetState(original.AppendState(nil))
			case step%7 == 0:
				end := addr + memory.Addr(1+random.IntN(8*line))
				original.Drop(func(at memory.Addr) bool { return at < end && at+line > addr })
				twin.DropRange(addr, end)
			}
			fresh, twinFresh := original.Fresh(addr, 1), twin.Fresh(addr, 1)
			hit, victim, mask := original.Use(addr, dirty)
			twinHit, twinVictim, twinMask := twin.Use(addr, dirty)
			if fresh != twinFresh || hit != twinHit || victim != twinVictim || mask != twinMask ||
				!slices.Equal(original.AppendState(nil), twin.AppendState(nil)) {
				t.Fatalf("with %d ways they part at step %d", ways, step)
			}
		}
	}
}
