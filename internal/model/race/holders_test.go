package race

import (
	"math/rand/v2"
	"testing"

	"github.com/swrun/swrun/internal/model/memory"
)

func TestACrowdedPageLosesNoRaceAndMakesNoneUp(t *testing.T) {
	const cores, parts, partBytes = 20, 40, 96
	random := rand.New(rand.NewPCG(3, 3))
	raced := 0
	for trial := range 200 {
		b, o := newBench(cores), newOracle(cores)
		var owners [parts]int
		races := false
		for step := 0; step < 150 && !races; step++ {
			core, part := random.IntN(cores), random.IntN(parts)
			if step < 60 || random.IntN(40) > 0 {
				b.handOver(owners[part], core)
				o.order(owners[part], core)
			}
			owners[part] = core
			for n := random.IntN(5); n >= 0 && !races; n-- {
				size := 4 + 4*random.Int64N(6)
				addr, write := base+memory.Addr(part*partBytes+4*random.IntN(18)), random.IntN(2) == 0
				b.touchQuickly(core, 1, addr, size, write)
				races = o.touch(core, write, memory.Range(addr, size))
				if races != (len(b.found) > 0) {
					t.Fatalf("trial %d, step %d: found %+v, but the oracle says %v", trial, step, b.found, races)
				}
			}
		}
		if len(b.checker.shadow.find(base).holders) == 0 {
			t.Fatal("the page is not crowded")
		}
		if races {
			raced++
		}
	}
	if raced < 20 || raced > 180 {
		t.Errorf("%d trials of 200 raced, which tests little", raced)
	}
}

func TestACrowdKnowsOfWordsThatWereTouchedByShortcut(t *testing.T) {
	const cores = 12
	b := newBench(cores)
	b.write(0, 0)
	b.flush(0)
	b.barrier()
	for core := range cores {
		b.read(core, 0)
	}
	for word := 30; word < 40; word++ {
		b.touchQuickly(0, 2, base+memory.Addr(4*word), 4, false)
	}
	b.touchQuickly(1, 3, base+4*39, 4, true)
	if len(b.found) != 1 {
		t.Errorf("found %+v", b.found)
	}
}
