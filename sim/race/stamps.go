package race

// Stamps gathers any number of stamps into one. The zero Stamps is empty.
type Stamps struct {
	last    Stamp
	earlier draft
}

// Add includes a stamp.
func (g *Stamps) Add(s Stamp) {
	if s.tick == 0 {
		return
	}
	if last := g.last; last.tick != 0 {
		g.absorb(last.view, last.core/BlockCores+1)
		g.earlier.raise(last.core, last.tick)
	}
	g.last = s
}

// Stamp is all that happened before any of the releases.
func (g *Stamps) Stamp() Stamp {
	if g.earlier.view != nil {
		g.absorb(g.last.view, 0)
		g.last.view, g.earlier = g.earlier.view, draft{}
	}
	return g.last
}

func (g *Stamps) absorb(v view, blocks int) {
	if missing := max(len(v), blocks) - len(g.earlier.view); missing > 0 {
		g.earlier.view = append(g.earlier.view, make(view, missing)...)
	}
	g.earlier.absorb(v)
}
