package meter

import (
	"github.com/swrun/swrun/sim/pipeline"
)

// tariff is what a site costs on one kind of core, and how much it was used there.
type tariff struct {
	// cost is a block's, or that of a loop's trip without its arms.
	cost     pipeline.Cost
	accesses []access
	arms     []price       // what each arm adds to a trip
	partial  map[int]price // of a trip that is left early, by its reach
	lanes    int

	trips  int64
	cycles float64
}

type price struct {
	cycles float64
	flops  int64
}

func (t *trace) newTariff(s *site) *tariff {
	model := t.core.Pipeline
	f := &tariff{
		cost:     model.Price(s.block(func(_ int, o op) bool { return o.Arm == 0 })),
		accesses: t.program.accessesOf(s),
	}
	if t.cached {
		f.accesses = joined(f.accesses)
	}
	for arm := 1; arm <= s.Arms; arm++ {
		with := model.Price(s.block(func(_ int, o op) bool { return o.Arm == 0 || o.Arm == arm }))
		f.arms = append(f.arms, price{max(0, with.PerTrip-f.cost.PerTrip), with.Flops - f.cost.Flops})
	}
	if s.Vector {
		f.vectorise(s, model)
	}
	s.tariffs[t.side] = f
	return f
}

// vectorise prices every arm on every trip, with a select for each test. Only
// the arms that a trip needed count towards its flops.
func (f *tariff) vectorise(s *site, model pipeline.Model) {
	body := s.block(func(int, op) bool { return true })
	for i, o := range body.Ops {
		if o.Kind == pipeline.Branch && !o.Uniform {
			body.Ops[i].Kind = pipeline.Select
		}
	}
	flops := f.cost.Flops
	f.cost, f.lanes = model.PriceSIMD(body), model.Core.VectorLanes
	f.cost.Flops = flops
	for i := range f.arms {
		f.arms[i].cycles = 0
	}
}

func (f *tariff) partOfTrip(s *site, reach int, model pipeline.Model) price {
	part, ok := f.partial[reach]
	if !ok {
		cost := model.Price(s.block(func(i int, o op) bool { return i < reach && o.Arm == 0 }))
		if part = (price{cost.PerTrip, cost.Flops}); f.partial == nil {
			f.partial = map[int]price{}
		}
		f.partial[reach] = part
	}
	return part
}
