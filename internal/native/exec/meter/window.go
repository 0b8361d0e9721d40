package meter

// counts is what Describe reports of a site.
type counts struct {
	runs   int64
	trips  [2]int64
	cycles [2]int64
}

// Cycles are summed in whole parts, so that the order and grouping of the sum cannot matter.
const cycleParts = 1 << 10

func inParts(cycles float64) int64 { return int64(cycles*cycleParts + 0.5) }

func (s *site) counts() counts {
	c := counts{runs: s.runs}
	for side, f := range s.costs {
		if f != nil {
			c.trips[side], c.cycles[side] = f.trips, f.cycles
		}
	}
	return c
}

// add adds counts, or with a sign of -1 takes them away.
func (s *site) add(c *counts, sign int64) {
	s.runs += sign * c.runs
	for side, f := range s.costs {
		if f != nil {
			f.trips += sign * c.trips[side]
			f.cycles += sign * c.cycles[side]
		}
	}
}

// Keep marks the counts so far as those to which Rewind returns. At first these are zero.
func (p *Program) Keep() {
	for _, c := range p.called {
		c.kept = c.used
	}
	for _, s := range p.met {
		s.kept.runs = s.runs
		for side, f := range s.costs {
			if f != nil {
				s.kept.trips[side], s.kept.cycles[side] = f.trips, f.cycles
			}
		}
	}
}

// Rewind leaves all that has run since Keep out of the hot loops and the libraries.
func (p *Program) Rewind() {
	for _, c := range p.called {
		c.used = c.kept
	}
	for _, s := range p.met {
		s.runs = s.kept.runs
		for side, f := range s.costs {
			if f != nil {
				f.trips, f.cycles = s.kept.trips[side], s.kept.cycles[side]
			}
		}
	}
}
