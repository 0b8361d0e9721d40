package race

import (
	"math/rand/v2"
	"testing"
)

func TestGatheredStampsTellWhatEachWouldAlone(t *testing.T) {
	const cores = 2 * BlockCores
	random := rand.New(rand.NewPCG(4, 4))
	for trial := range 200 {
		clocks := newBench(cores).clocks
		singly, whole, consuming := NewClock(0, cores), NewClock(0, cores), NewClock(0, cores)
		var kept, consumed Stamps
		for range random.IntN(60) {
			from, to := clocks[1+random.IntN(6)+BlockCores*random.IntN(2)], clocks[1+random.IntN(6)]
			to.Acquire(from.Release())
			s := from.Release()
			if random.IntN(5) == 0 {
				s = to.ReleaseInto(s)
			}
			singly.Acquire(s)
			kept.Add(s)
			consumed.Add(s)
		}
		whole.Acquire(kept.Stamp())
		consuming.Consume(&consumed)
		for core := range cores {
			if want := singly.view.of(core); whole.view.of(core) != want || consuming.view.of(core) != want {
				t.Fatalf("trial %d: core %d is known up to %x and %x, want %x",
					trial, core, whole.view.of(core), consuming.view.of(core), want)
			}
		}
	}
}
