package race

// Stamps gathers any number of stamps into one. The zero Stamps is empty.
type Stamps struct {
	last    Stamp
	earlier draft
}

// Add includes a stamp.
func (g *Stamps) Add(s Stamp) {
	if g.last.includes(s) {
		return
	}
	if last := g.last; !s.includes(last) {
		g.absorb(last.view, int(last.core)/BlockCores+1)
		g.earlier.raise(int(last.core), last.tick)
	}
	g.last = s
}

// includes is a quick test that a stamp adds nothing to s.
func (s Stamp) includes(other Stamp) bool {
	return other.tick == 0 || !other.mixed && other.core == s.core && other.tick <= s.tick
}

// Stamp is all that happened before any of the releases.
func (g *Stamps) Stamp() Stamp {
	if g.earlier.view != nil {
		g.absorb(g.last.view, 0)
		g.last.view, g.last.mixed, g.earlier = g.earlier.view, true, draft{}
	}
	return g.last
}

// Consume is Acquire for stamps that are not needed again, which spares a copy of their merger.
func (c *Clock) Consume(g *Stamps) {
	if g.earlier.view == nil {
		c.Acquire(g.last)
	} else {
		g.absorb(g.last.view, blocksFor(c.cores))
		g.earlier.absorb(c.view)
		g.earlier.raise(int(g.last.core), g.last.tick)
		c.view = g.earlier.view
		c.epoch++
	}
	*g = Stamps{}
}

func (g *Stamps) absorb(v view, blocks int) {
	if missing := max(len(v), blocks) - len(g.earlier.view); missing > 0 {
		g.earlier.view = append(g.earlier.view, make(view, missing)...)
	}
	g.earlier.absorb(v)
}
