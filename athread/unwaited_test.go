package athread_test

import (
	"slices"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/testkit/simtest"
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
