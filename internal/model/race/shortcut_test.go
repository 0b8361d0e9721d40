package race

import (
	"math/rand/v2"
	"testing"

	"github.com/swrun/swrun/internal/model/memory"
)

// touchQuickly takes the shortest way that is open, as a core does.
func (b *bench) touchQuickly(core int, site memory.Site, addr memory.Addr, size int64, write bool) {
	if words := Words(addr, size); words == 0 || !b.checker.Lane(b.clocks[core], site, write).Add(addr, words) {
		b.checker.TouchCached(b.clocks[core], site, addr, size, write)
	}
}

func TestShortcutsLoseNoRaceAndMakeNoneUp(t *testing.T) {
	const cores, share = 3, 1500 // words that are mostly one core's
	random := rand.New(rand.NewPCG(7, 7))
	raced := 0
	for trial := range 300 {
		b, o := newBench(cores), newOracle(cores)
		core, word, races := 0, 0, false
		for step := 0; step < 400 && !races; step++ {
			switch other := random.IntN(cores); random.IntN(60) {
			case 0:
				core, word = other, other*share+random.IntN(share)
			case 1:
				word = random.IntN(cores * share)
			case 2, 3:
				b.handOver(core, other)
				o.order(core, other)
			}
			word += random.IntN(6)
			addr, size := base+4*memory.Addr(word), int64(4<<random.IntN(2)<<(random.IntN(20)/19*6))
			write := random.IntN(3) == 0
			b.touchQuickly(core, memory.Site(1+random.IntN(2)), addr, size, write)
			races = o.touch(core, write, memory.Range(addr, size))
			if races != (len(b.found) > 0) {
				t.Fatalf("trial %d, step %d: found %+v, but the oracle says %v", trial, step, b.found, races)
			}
		}
		if races {
			raced++
		}
	}
	if raced < 50 || raced > 290 {
		t.Errorf("%d trials of 300 raced, which tests little", raced)
	}
}

func TestShortcutsDoNotPileRecordsUp(t *testing.T) {
	b := newBench(2)
	for step := range 2000 {
		for word := range 8 {
			b.touchQuickly(0, 1, base+memory.Addr(64*(step%3)+8*word), 8, true)
		}
		b.flush(0)
		b.barrier()
	}
	if len(b.found) > 0 || b.checker.shadow.records.taken > 20 {
		t.Errorf("%d conflicts, %d records", len(b.found), b.checker.shadow.records.taken)
	}
}
