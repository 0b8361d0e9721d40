package gofront

import (
	"github.com/swrun/swrun/internal/model/memory"
)

// useKept shows the race check what a marker's code does with slices that earlier loops
// borrowed, and remembers the slices of its own loop if later code uses them. It charges nothing.
func (c *Core) useKept(p *Price, trips int, borrowed []memory.Stream) {
	for _, use := range p.kept {
		key := lender{p.file, use.LoopLine}
		if use.Streams == 0 {
			if c.kept == nil {
				c.kept = map[lender][]memory.Stream{}
			}
			c.kept[key] = append(c.kept[key][:0], borrowed...)
			continue
		}
		streams, elements := c.kept[key], int64(min(trips, 1))
		if use.EachTrip {
			elements = int64(trips)
		}
		if len(streams) != use.Streams || elements == 0 || streams[use.Stream].Addr.InLDM() {
			continue
		}
		s := streams[use.Stream]
		size := int64(s.Element)
		if addr := s.Addr + memory.Addr(use.First*size); c.trace == nil {
			c.sim.Check.Touch(p.site, memory.Range(addr, elements*size), use.Write)
		} else {
			c.send(touchOp, p.index, uint64(addr), uint64(elements*size), flag(use.Write, 1))
		}
	}
}

// lender is the place of a loop whose slices are kept.
type lender struct {
	file string
	line int
}

// Stores tells the race check whether a Set always stores the same value.
func (c *Core) Stores(p *Price, value float64) {
	if p.values == 0 || p.values == 1 && value != p.value {
		p.values, p.value = p.values+1, value
		c.sim.Check.Stores(p.site, value)
	}
}
