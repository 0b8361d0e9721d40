package mem

import (
	"github.com/swrun/swrun/internal/gofront/gocost"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/pipeline"
)

// price is what one call of Run, SIMD, Count, Get or Set pays for.
type price struct {
	site  memory.Site
	index int // in order of first use
	// Its share of the straight-line code around it.
	cycles float64
	flops  int64
	body   pipeline.Cost
	waits  bool   // it stands in a loop that only another core can end
	rival  *rival // nil unless there is an audit
}

// priceTable holds the prices of one kind of core. A group's CPEs share one,
// since they never run at the same time.
type priceTable struct {
	recent  [1024]*price
	callers [256]knownCaller
	all     map[uintptr]*price
	waits   map[memory.Site]bool
	stacks  stacks
}

// priceAt returns the price of the marker that calls it.
func (c *Core) priceAt(hint uintptr, marker string) *price {
	recent := &c.prices.recent[hint%uintptr(len(c.prices.recent))]
	if p := *recent; p != nil && p.site == memory.Site(hint) {
		return p
	}
	p := c.prices.all[hint]
	if p == nil {
		p = c.derive(caller(1), marker)
	}
	*recent = p
	return p
}

func newPrice(site gocost.Site, model pipeline.Model, vector bool) *price {
	once, shares := model.Price(site.Once), max(site.Shares, 1)
	p := &price{cycles: once.PerTrip / float64(shares), flops: (once.Flops + int64(shares/2)) / int64(shares)}
	if vector {
		p.body = model.PriceSIMD(site.Body)
	} else {
		p.body = model.Price(site.Body)
	}
	return p
}

func (c *Core) derive(pc uintptr, marker string) *price {
	if p := c.prices.all[pc]; p != nil {
		return p
	}
	frame := frameAt(pc)
	site, err := c.process.program.Site(frame.File, frame.Line, marker)
	if err != nil {
		c.process.refuse(c, err)
	}
	p := newPrice(site, c.sim.Pipeline, marker == "SIMD")
	p.waits = c.waitsAt(memory.Site(pc))
	p.site, p.index = memory.Site(pc), len(c.prices.all)
	if c.sim.Audit != nil {
		p.rival = c.newRival(site, marker)
	}
	if c.prices.all == nil {
		c.prices.all = map[uintptr]*price{}
	}
	c.prices.all[pc] = p
	return p
}
