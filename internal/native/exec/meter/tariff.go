package meter

import (
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/pipeline"
)

// tariff is what a site costs on one kind of core, and how much it was used there.
type tariff struct {
	// cost is a block's, or that of a loop's trip without its arms.
	cost pipeline.Cost
	// time is a block's steady rate, for its neighbours overlap its latencies.
	time     engine.Time
	accesses []access
	plain    int           // how many of those, from the first, are streams that every trip follows
	arms     []price       // what each arm adds to a trip
	partial  map[int]price // of a trip that is left early, by its reach
	lanes    int
	aligned  []access // those that fault unless they are aligned

	trips  int64
	cycles float64
}

type price struct {
	cycles float64
	flops  int64
}

func (t *trace) newTariff(s *site) *tariff {
	f := priceSite(s, t.core.Pipeline, s.Vector)
	f.accesses = t.program.accessesOf(s, !t.cached)
	if t.cached {
		f.accesses = joined(f.accesses)
	}
	f.time = t.core.Clock.Cycles(f.cost.PerTrip)
	if s.kind == loopSite {
		others := slices.DeleteFunc(slices.Clone(f.accesses), access.isPlain)
		f.accesses = slices.DeleteFunc(f.accesses, func(a access) bool { return !a.isPlain() })
		f.plain, f.accesses = len(f.accesses), append(f.accesses, others...)
	}
	if t.side == cpeSide {
		f.aligned = slices.DeleteFunc(slices.Clone(f.accesses), func(a access) bool { return a.align == 0 })
	}
	s.tariffs[t.side] = f
	return f
}

// priceSite returns a tariff that has no accesses yet.
func priceSite(s *site, model pipeline.Model, vector bool) *tariff {
	f := &tariff{cost: priceOps(model, s.Ops, func(_ int, o op) bool { return o.Arm == 0 })}
	for arm := 1; arm <= s.Arms; arm++ {
		with := priceOps(model, s.Ops, func(_ int, o op) bool { return o.Arm == 0 || o.Arm == arm })
		f.arms = append(f.arms, price{max(0, with.PerTrip-f.cost.PerTrip), with.Flops - f.cost.Flops})
	}
	if vector {
		f.vectorise(s, model)
	} else if s.Jammed > 0 && s.Arms == 0 {
		f.cost = model.PriceJammed(blockOf(s.Ops, everyOp), s.Jammed)
	}
	return f
}

// vectorise prices every arm on every trip, with a select for each test. Only
// the arms that a trip needed count towards its flops.
func (f *tariff) vectorise(s *site, model pipeline.Model) {
	body := blockOf(s.Ops, everyOp)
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
		cost := priceOps(model, s.Ops, func(i int, o op) bool { return i < reach && o.Arm == 0 })
		part = (price{cost.PerTrip, cost.Flops})
		if f.partial == nil {
			f.partial = map[int]price{}
		}
		f.partial[reach] = part
	}
	return part
}

// A choice selects some of a site's ops.
type choice func(index int, o op) bool

func everyOp(int, op) bool { return true }

// priceOps returns the cost of the chosen ops, short loops included.
func priceOps(model pipeline.Model, ops []op, keep choice) pipeline.Cost {
	cost := model.Price(blockOf(ops, keep))
	for i, o := range ops {
		if len(o.Inner) > 0 && keep(i, o) {
			inner, trips := priceOps(model, o.Inner[0].Ops, everyOp), o.Inner[0].Trips
			cost.First += inner.Cycles(trips)
			cost.PerTrip += inner.Cycles(trips)
			cost.Flops += inner.Flops * int64(trips)
		}
	}
	return cost
}

// blockOf is the chosen instructions, with the dependences among them.
func blockOf(ops []op, keep choice) pipeline.Block {
	moved := map[int]int{}
	var kept []op
	for i, o := range ops {
		if len(o.Inner) == 0 && keep(i, o) {
			moved[i], kept = len(kept), append(kept, o)
		}
	}
	renumber := func(indexes []int) (out []int) {
		for _, i := range indexes {
			if to, ok := moved[i]; ok {
				out = append(out, to)
			}
		}
		return out
	}
	var b pipeline.Block
	for _, o := range kept {
		b.Ops = append(b.Ops, pipeline.Op{
			Kind: pipeline.Kind(o.Kind), Needs: renumber(o.Needs), Carried: renumber(o.Carried),
			Lanes: o.Lanes, Uniform: o.Uniform, Scattered: o.Scattered,
		})
	}
	return b
}
