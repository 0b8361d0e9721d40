package server_test

import (
	"embed"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/server"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
)

//go:embed *_test.go
var source embed.FS

func TestEveryCPERunsEachTaskOnceAndSeesTheLastOnesWrites(t *testing.T) {
	withoutRMA := chip.Default()
	withoutRMA.RMA.Present = false
	for _, config := range []cg.Config{{}, {CPEs: 1}, {CPEs: 11}, {Groups: 6}, {Groups: 2, Chip: withoutRMA}} {
		simtest.Run(t, config, source, func(m *athread.MPE) {
			s, all := server.New(m), m.Groups()*m.CPEs()
			runs, want := mem.New[int](m, "runs", all), make([]int, all)
			for round, groups := range []int{1, m.Groups(), 1, m.Groups(), m.Groups()} {
				s.Launch(groups, func(c *athread.CPE) {
					i := (c.Rank() + round) % c.Ranks()
					runs.Set(c, i, runs.Get(c, i)+1)
				})
				for i := range groups * m.CPEs() {
					want[i]++
				}
			}
			s.Stop()
			if !slices.Equal(runs.Host(), want) {
				t.Errorf("%d CPEs: runs %v", all, runs.Host())
			}
		})
	}
}

func TestALaunchCostsItsMessagesAndNotASpawn(t *testing.T) {
	p := chip.Default()
	simtest.Run(t, cg.Config{}, source, func(m *athread.MPE) {
		timeOf := func(f func()) float64 {
			start := m.Seconds()
			f()
			return 1e9 * (m.Seconds() - start)
		}
		empty, s := func(*athread.CPE) {}, server.New(m)
		simtest.Near(t, "a spawn", timeOf(func() { simtest.Launch(m, empty) }), p.Sync.SpawnNS+p.Cache.FlushNS, 1e-6)
		if first := timeOf(func() { s.Launch(1, empty) }); first < p.Sync.SpawnNS/2 {
			t.Errorf("the first launch took %v ns, so it did not pay for starting the CPEs", first)
		}
		// There and back for the MPE, two broadcasts of three hops, a flush and a barrier.
		broadcast := p.RMA.IssueCycles + p.RMA.LatencyCycles + 3*p.RMA.HopCycles
		want := 2*p.Sync.MailboxNS + p.Cache.FlushNS + (2*broadcast+p.Sync.BarrierCycles)/p.CPE.ClockGHz
		simtest.Near(t, "a later launch", timeOf(func() { s.Launch(1, empty) }), want, 0.1)
		s.Stop()
	})
}

func TestACPEThatReturnsDoesNotStandInAtABarrier(t *testing.T) {
	found := simtest.Try(t, cg.Config{}, source, func(m *athread.MPE) {
		server.New(m).Launch(1, func(c *athread.CPE) {
			if c.ID() != 9 {
				c.SyncArray()
			}
		})
	})
	if len(found) != 1 || !strings.Contains(simtest.Line(source, found[0].Position), "SyncArray") ||
		!strings.HasPrefix(found[0].Message, "nothing can advance: CPE 9 has left the kernel") {
		t.Errorf("findings: %+v", found)
	}
}
