package omp

import (
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/process"
)

// copied charges for a plain copy that the glue has made for the caller at a return address.
func copied(t *task, a *process.Args) uint64 {
	to, from, bytes, caller := a[0], a[1], a[2], a[3]
	t.process.Meter.Copy(t.thread.Sim(), t.process.CallSite(caller), to, from, int64(bytes))
	return 0
}

// omnicopy copies by DMA if exactly one side is in the CPE's LDM, and returns whether it did.
func omnicopy(t *task, a *process.Args) uint64 {
	to, from, bytes, caller := a[0], a[1], int64(a[2]), a[3]
	c := t.thread.CPE()
	get, put := t.inLDM(to) && layout.Main().Holds(from), layout.Main().Holds(to) && t.inLDM(from)
	if c == nil || !get && !put {
		return 0
	}
	meter := gofront.Of(c)
	defer meter.Pin(meter.Pin(t.process.CallSite(caller)))
	if f := t.fiber; get {
		c.Get(f.Span(to, bytes), f.Span(from, bytes))
	} else {
		c.Put(f.Destination(to, bytes), f.Span(from, bytes))
	}
	return 1
}

func (t *task) inLDM(address uint64) bool {
	return layout.AllLDM().Holds(address) && layout.LDMRank(address) == t.fiber.Rank
}
