package race

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swrun/swrun/internal/model/memory"
)

// script plays a seeded program, in which cores mostly keep to their own
// parts, and returns what the checker found and whether it needed the shadow.
func script(seed uint64, exact bool) (found []Conflict, wrote []bool, screened bool) {
	const cores, part = 3, 3000
	random := rand.New(rand.NewPCG(seed, 9))
	k := NewChecker(func(c Conflict) { found = append(found, c) }, nil)
	if exact {
		k.Exact()
	}
	var clocks []*Clock
	for core := range cores {
		clocks = append(clocks, new(NewClock(core, cores)))
	}
	for step := range 40 {
		core, route := random.IntN(cores), Route(random.IntN(3))
		where := 3*core + int(route)
		if random.IntN(25) == 0 {
			where = random.IntN(3 * cores)
		}
		s := memory.Stream{
			Addr: base + memory.Addr(where*part+4*random.IntN(200)),
			Size: 4 + 4*random.Int64N(3), Stride: 4 * random.Int64N(20),
		}
		a := Access{Clock: clocks[core], Site: memory.Site(1 + step), Route: route, Write: random.IntN(2) == 0}
		f := s.Footprint(1 + random.IntN(25))
		if route == DMA {
			a.Ticket = Ticket(1 + step)
		}
		k.Touch(a, f)
		switch random.IntN(8) {
		case 0:
			Meet(clocks)
		case 1:
			clocks[core].Flush()
		case 2:
			k.Forget(clocks[core], f.Addr, 64)
		}
		if route == DMA && random.IntN(10) > 0 {
			k.Complete(a, f)
		}
	}
	k.Settle()
	for addr := memory.Addr(base); addr < base+3*cores*part; addr += 128 {
		wrote = append(wrote, k.Wrote(addr, 128))
	}
	return found, wrote, !k.exact
}

func TestTheJournalFindsWhatTheShadowAloneDoes(t *testing.T) {
	cleared, faulty := 0, 0
	for seed := range uint64(1500) {
		want, wantWrote, _ := script(seed, true)
		got, wrote, screened := script(seed, false)
		if !slices.Equal(got, want) || !slices.Equal(wrote, wantWrote) {
			t.Fatalf("seed %d: found %+v, want %+v", seed, got, want)
		}
		faulty += min(len(want), 1)
		if screened {
			cleared++
		}
	}
	if cleared < 200 || faulty < 200 {
		t.Errorf("the screen cleared %d programs and %d were faulty, which tests little", cleared, faulty)
	}
}
