package race

// fewStamps is how many are merged as they come. More are first sifted by core.
const fewStamps = 8

// Stamps gathers any number of stamps into one. The zero Stamps is empty.
type Stamps struct {
	last    Stamp
	earlier draft
	merges  int
	// latest has a stamp of each core, which stands for that core's earlier ones at no cost.
	latest *[BlockCores]Stamp
}

// Add includes a stamp.
func (g *Stamps) Add(s Stamp) {
	if g.last.includes(s) {
		return
	}
	if !s.includes(g.last) {
		g.setAside(g.last)
	}
	g.last = s
}

func (g *Stamps) setAside(s Stamp) {
	if g.latest != nil {
		slot := &g.latest[s.core%BlockCores]
		*slot, s = s, *slot
		if slot.includes(s) {
			return
		}
	} else {
		g.merges++
		if g.merges == fewStamps {
			g.latest = new([BlockCores]Stamp)
		}
	}
	g.merge(s)
}

// includes is a quick test that a stamp adds nothing to s.
func (s Stamp) includes(other Stamp) bool {
	return other.tick == 0 || !other.mixed && other.core == s.core && other.tick <= s.tick
}

// Stamp is all that happened before any of the releases.
func (g *Stamps) Stamp() Stamp {
	if g.earlier.view != nil {
		g.mergeAll()
		g.last.view, g.last.mixed = g.earlier.view, true
		*g = Stamps{last: g.last}
	}
	return g.last
}

// Consume is Follow for stamps that are not needed again, which spares a copy of their merger.
func (c *Clock) Consume(g *Stamps) {
	if g.earlier.view == nil {
		c.Follow(g.last)
	} else {
		g.mergeAll()
		g.absorb(c.view, blocksFor(c.cores))
		c.view = g.earlier.view
		c.epoch++
	}
	*g = Stamps{}
}

func (g *Stamps) mergeAll() {
	g.merge(g.last)
	if g.latest != nil {
		for _, s := range g.latest {
			g.merge(s)
		}
	}
}

func (g *Stamps) merge(s Stamp) {
	g.absorb(s.view, int(s.core)/BlockCores+1)
	g.earlier.raise(int(s.core), s.tick)
}

func (g *Stamps) absorb(v view, blocks int) {
	if missing := max(len(v), blocks) - len(g.earlier.view); missing > 0 {
		g.earlier.view = append(g.earlier.view, make(view, missing)...)
	}
	g.earlier.absorb(v)
}
