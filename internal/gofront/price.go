package gofront

import (
	"github.com/swrun/swrun/internal/gofront/gocost"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/library"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/pipeline"
)

// Price is what one call of Run, SIMD, Count, Get or Set pays for.
type Price struct {
	site        memory.Site
	index       int // in order of first use
	wait        gocost.Wait
	reach       engine.Time               // of its loop
	gathers     bool                      // it is a Get or Set of the MPE whose misses can overlap
	vector      bool                      // it is a SIMD
	chases      bool                      // its loop follows pointers
	alternative *pipeline.AlternativeCost // nil unless there is an audit
	file        string
	kept        []gocost.Kept
	// values counts the different ones that a Set has stored, up to 2.
	values int
	value  float64
	pipeline.SiteCost
}

// Waits reports whether the marker stands in a loop that only another core can end.
func (p *Price) Waits() bool { return p.wait.Waits }

// priceTable holds the prices of one kind of core. A group's CPEs share one,
// since they never run at the same time.
type priceTable struct {
	recent  [1024]*Price
	callers [256]knownCaller
	all     map[uintptr]*Price
	byIndex []*Price
	waits   map[memory.Site]gocost.Wait
	stacks  stacks
}

// PriceAt returns the price of the marker that calls it. The hint is that marker's ReturnAddress.
func (c *Core) PriceAt(hint uintptr, marker string) *Price {
	recent := &c.prices.recent[hint%uintptr(len(c.prices.recent))]
	if p := *recent; p != nil && p.site == memory.Site(hint) {
		return p
	}
	p := c.prices.all[hint]
	if p == nil {
		p = c.derive(CallerPC(1), marker)
	}
	*recent = p
	return p
}

// costOf gives a marker its share of the straight-line code around it, and its loop's body.
func (c *Core) costOf(site gocost.Site, model pipeline.Model, onCPE, vector bool) pipeline.SiteCost {
	once, shares := model.Price(site.Once), max(site.Shares, 1)
	cost := pipeline.SiteCost{Model: model}
	config := &c.sim.Machine().Config
	printing := func(t library.Text) float64 { return t.Cycles(&config.Chip.Library, onCPE, *config.CacheKB > 0) }
	cost.Once.Cycles = (once.PerTrip + printing(site.OnceText)) / float64(shares)
	cost.Once.Flops = (once.Flops + int64(shares/2)) / int64(shares)
	if vector && site.BodyText == (library.Text{}) {
		cost.Body = model.PriceSIMD(site.Body)
	} else {
		cost.Body = model.Price(site.Body)
		cost.Body.First += printing(site.BodyText)
		cost.Body.PerTrip += printing(site.BodyText)
	}
	return cost
}

func (c *Core) derive(pc uintptr, marker string) *Price {
	if p := c.prices.all[pc]; p != nil {
		return p
	}
	frame := frameAt(pc)
	site, err := c.process.program.Site(frame.File, frame.Line, marker)
	if err != nil {
		c.process.refuse(c, err)
	}
	p := &Price{SiteCost: c.costOf(site, c.sim.Pipeline, !c.sim.IsMPE(), marker == "SIMD")}
	p.gathers = c.sim.IsMPE() && site.Once.LoadsAhead()
	p.reach, p.chases = c.sim.Clock.Cycles(p.Body.Reach), site.Body.Chases()
	if p.gathers && len(site.Body.Ops) == 0 {
		p.reach = c.sim.Clock.Cycles(c.sim.Pipeline.Price(site.Once).Reach)
	}
	p.file, p.kept = frame.File, c.process.program.Kept(frame.File, frame.Line)
	p.wait = c.waitAt(memory.Site(pc))
	p.site, p.index, p.vector = memory.Site(pc), len(c.prices.byIndex), marker == "SIMD"
	if c.sim.Audit != nil {
		p.alternative = c.alternativeOf(site, marker)
	}
	if c.prices.all == nil {
		c.prices.all = map[uintptr]*Price{}
	}
	c.prices.all[pc], c.prices.byIndex = p, append(c.prices.byIndex, p)
	return p
}
