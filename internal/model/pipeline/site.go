package pipeline

// Work is an amount of computing, with every memory access a hit.
type Work struct {
	Cycles float64
	Flops  int64
}

// Add adds more work to w.
func (w *Work) Add(more Work) {
	w.Cycles += more.Cycles
	w.Flops += more.Flops
}

// Trips is the work of a loop of that many trips.
func (c *Cost) Trips(trips int) Work { return Work{c.Cycles(trips), c.Flops * int64(trips)} }

// SiteCost is what one place in a program costs on one kind of core, in any front end.
type SiteCost struct {
	// Once is the straight-line code that each run of the site pays for, besides its Body.
	Once Work
	// Body is a block, or one trip of a loop without its arms.
	Body Cost
	// Arms is what each conditional part adds to a trip.
	Arms []Work
	// Partial holds the trips that are left early, by how far they get. They are priced as they are met.
	Partial map[int]Work
	// Model priced it.
	Model Model
}

// Lanes is how many trips the body covers at a time.
func (c *SiteCost) Lanes() int { return max(c.Body.lanes, 1) }

// Shape is what an audit needs to know of a site's code.
type Shape struct {
	Body Block
	// Vector says that it runs on vectors already.
	Vector bool
	// Innermost says that Body is all of a loop's trip, and that every address in it moves by even steps.
	Innermost bool
	// Counted says that it is a loop in which a recurrence can be told from the loop's own counters.
	Counted bool
}

// AlternativeCost is what an audit compares a site with.
type AlternativeCost struct {
	// Cost is nil if there is no other way to run the site.
	Cost *SiteCost
	// Recurrent says that a trip needs a result of the one before.
	Recurrent bool
}

// Alternative prices a site of the MPE as it is on a CPE, and a site of a CPE on vectors, if it suits them.
func (s Shape) Alternative(onMPE bool, cpe Model, price func(m Model, vector bool) SiteCost) *AlternativeCost {
	alternative := &AlternativeCost{Recurrent: s.Counted && s.Body.Recurs()}
	switch {
	case onMPE:
		alternative.Cost = new(price(cpe, s.Vector))
	case s.Innermost && !s.Vector && s.Body.SuitsVectors():
		alternative.Cost = new(price(cpe, true))
	}
	return alternative
}
