package athread_test

import (
	"slices"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

// A CPE issues gets far faster than they land, so nearly all of these are under way at once.
const manyGets = 20000

func TestOneWaitDoesForManyGets(t *testing.T) {
	simtest.Run(t, cg.Config{CPEs: 1}, source, func(m *athread.MPE) {
		from, to := counting(m, "from", manyGets), counting(m, "to", manyGets)
		simtest.Launch(m, func(c *athread.CPE) {
			tile, arrived := athread.Local[int32](c, "tile", manyGets), c.Reply()
			for i := range manyGets {
				c.IGet(tile.Span(i, 1), from.Span(manyGets-1-i, 1), arrived)
			}
			c.Wait(arrived, manyGets)
			c.Put(to.Span(0, manyGets), tile.Span(0, manyGets))
		})
		slices.Reverse(to.Host())
		if !slices.Equal(to.Host(), from.Host()) {
			t.Error("the gets have not reversed the array")
		}
	})
}

func TestManyGetsIntoOneBufferAreOneRace(t *testing.T) {
	config := cg.Config{CPEs: 4, Allow: []finding.Kind{finding.TransferRace}}
	findings := simtest.Try(t, config, source, func(m *athread.MPE) {
		from := counting(m, "from", 1)
		simtest.Launch(m, func(c *athread.CPE) {
			item, arrived := athread.Local[int32](c, "item", 1), c.Reply()
			for range manyGets {
				c.IGet(item.Span(0, 1), from.Span(0, 1), arrived)
			}
			c.Wait(arrived, manyGets)
		})
	})
	if len(findings) != 1 || findings[0].Kind != finding.TransferRace {
		t.Errorf("want one transfer-race, got %+v", findings)
	}
}

func TestAFenceOrdersTransfersAndIsNoWait(t *testing.T) {
	const n = 4096
	for _, early := range []bool{false, true} {
		findings := simtest.Try(t, cg.Config{CPEs: 1}, source, func(m *athread.MPE) {
			from, to := counting(m, "from", n), mem.New[int32](m, "to", n)
			simtest.Launch(m, func(c *athread.CPE) {
				tile, got, sent := athread.Local[int32](c, "tile", n), c.Reply(), c.Reply()
				c.IGet(tile.Span(0, n), from.Span(0, n), got)
				c.Fence()
				c.IPut(to.Span(0, 1), tile.Span(n-1, 1), sent) // which alone would be over first
				if !early {
					c.Wait(sent, 1)
				}
				tile.Set(c, 0, 7)
				c.Wait(sent, 1)
			})
			if to.Host()[0] != n-1 {
				t.Errorf("the put has sent %d", to.Host()[0])
			}
		})
		raced := len(findings) == 1 && findings[0].Kind == finding.TransferRace
		if raced != early || len(findings) > 1 {
			t.Errorf("a store with no wait: %v; the findings are %+v", early, findings)
		}
	}
}
