package meter

// counts is what Describe reports of a site.
type counts struct {
	runs   int64
	trips  [2]int64
	cycles [2]float64
}

// Keep marks the counts so far as those to which Rewind returns. At first these are zero.
func (p *Program) Keep() {
	for _, s := range p.met {
		s.kept.runs = s.runs
		for side, f := range s.costs {
			if f != nil {
				s.kept.trips[side], s.kept.cycles[side] = f.trips, f.cycles
			}
		}
	}
}

// Rewind leaves all that has run since Keep out of the hot loops and the unpriced calls.
func (p *Program) Rewind() {
	for _, s := range p.met {
		s.runs = s.kept.runs
		for side, f := range s.costs {
			if f != nil {
				f.trips, f.cycles = s.kept.trips[side], s.kept.cycles[side]
			}
		}
	}
}
