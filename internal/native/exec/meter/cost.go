package meter

import (
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/pipeline"
)

// siteCost is what a site costs on one kind of core, its accesses, and how much it was used there.
type siteCost struct {
	// time is a block's steady rate, for its neighbours overlap its latencies.
	time     engine.Time
	accesses []access
	plain    int      // how many of those, from the first, are streams that every trip follows
	aligned  []access // those that trap unless they are aligned

	trips  int64
	cycles int64 // in cycleParts

	pipeline.SiteCost
}

func (t *trace) newCost(s *site) *siteCost {
	f := &siteCost{SiteCost: s.price(t.core.Pipeline, s.Vector)}
	f.accesses = t.program.accessesOf(s, !t.cached)
	if t.cached {
		f.accesses = joined(f.accesses)
	}
	f.time = t.core.Clock.Cycles(f.Body.PerTrip)
	if s.kind == loopSite {
		others := slices.DeleteFunc(slices.Clone(f.accesses), access.isPlain)
		f.accesses = slices.DeleteFunc(f.accesses, func(a access) bool { return !a.isPlain() })
		f.plain, f.accesses = len(f.accesses), append(f.accesses, others...)
	}
	if t.side == cpeSide {
		f.aligned = slices.DeleteFunc(slices.Clone(f.accesses), func(a access) bool { return a.align == 0 })
	}
	s.costs[t.side] = f
	return f
}

func (s *site) price(model pipeline.Model, vector bool) pipeline.SiteCost {
	f := pipeline.SiteCost{Model: model, Body: priceOps(model, s.Ops, func(_ int, o op) bool { return o.Arm == 0 })}
	for arm := 1; arm <= s.Arms; arm++ {
		with := priceOps(model, s.Ops, func(_ int, o op) bool { return o.Arm == 0 || o.Arm == arm })
		added := pipeline.Work{Cycles: max(0, with.PerTrip-f.Body.PerTrip), Flops: with.Flops - f.Body.Flops}
		f.Arms = append(f.Arms, added)
	}
	if vector {
		s.vectorise(&f)
	} else if s.Jammed > 0 && s.Arms == 0 {
		f.Body = model.PriceJammed(blockOf(s.Ops, everyOp), s.Jammed)
	}
	return f
}

// vectorise prices every arm on every trip, with a select for each test. Only
// the arms that a trip needed count towards its flops.
func (s *site) vectorise(f *pipeline.SiteCost) {
	body := blockOf(s.Ops, everyOp)
	for i, o := range body.Ops {
		if o.Kind == pipeline.Branch && !o.Uniform {
			body.Ops[i].Kind = pipeline.Select
		}
	}
	flops := f.Body.Flops
	f.Body = f.Model.PriceSIMD(body)
	f.Body.Flops = flops
	for i := range f.Arms {
		f.Arms[i].Cycles = 0
	}
}

func (s *site) partOfTrip(f *pipeline.SiteCost, reach int) pipeline.Work {
	part, ok := f.Partial[reach]
	if !ok {
		cost := priceOps(f.Model, s.Ops, func(i int, o op) bool { return i < reach && o.Arm == 0 })
		part = pipeline.Work{Cycles: cost.PerTrip, Flops: cost.Flops}
		if f.Partial == nil {
			f.Partial = map[int]pipeline.Work{}
		}
		f.Partial[reach] = part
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
