package meter

import (
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/pipeline"
	"github.com/swrun/swrun/sim/chip"
)

// siteCost is what a site costs on one kind of core, its accesses, and how much it was used there.
type siteCost struct {
	// time is a block's steady rate, for its neighbours overlap its latencies.
	time     engine.Time
	accesses []access
	plain    int      // how many of those, from the first, are streams that every trip follows
	aligned  []access // those that trap unless they are aligned

	reach     engine.Time
	chases    bool // its loads wait for those of the trip before
	codeBytes int
	fetched   []int64 // a stamp for the instruction cache of each CPE; nil on the MPE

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
	f.time, f.reach = t.core.Clock.Cycles(f.Body.PerTrip), t.core.Clock.Cycles(f.Body.Reach)
	if s.kind == loopSite {
		others := slices.DeleteFunc(slices.Clone(f.accesses), access.isPlain)
		f.accesses = slices.DeleteFunc(f.accesses, func(a access) bool { return !a.isPlain() })
		f.plain, f.accesses = len(f.accesses), append(f.accesses, others...)
	}
	f.chases, f.codeBytes = s.kind == loopSite && s.blockOf(s.Ops, everyOp).Chases(), codeBytes(s.Ops)
	if t.side == cpeSide {
		f.fetched = make([]int64, len(t.core.Machine().Groups)*chip.CPEs)
		f.aligned = slices.DeleteFunc(slices.Clone(f.accesses), func(a access) bool { return a.align == 0 })
	}
	s.costs[t.side] = f
	return f
}

func (s *site) price(model pipeline.Model, vector bool) pipeline.SiteCost {
	f := pipeline.SiteCost{Model: model, Body: s.priceOps(model, s.Ops, func(_ int, o op) bool { return o.Arm == 0 })}
	for arm := 1; arm <= s.Arms; arm++ {
		with := s.priceOps(model, s.Ops, func(_ int, o op) bool { return o.Arm == 0 || o.Arm == arm })
		added := pipeline.Work{Cycles: max(0, with.PerTrip-f.Body.PerTrip), Flops: with.Flops - f.Body.Flops}
		f.Arms = append(f.Arms, added)
	}
	if vector {
		s.vectorise(&f)
	} else if jam := model.Compiler.Jam; jam > 1 && s.Jammable >= jam && s.Arms == 0 {
		f.Body = model.PriceJammed(s.blockOf(s.Ops, everyOp), jam)
	}
	return f
}

// vectorise prices every arm on every trip, with a select for each test. Only
// the arms that a trip needed count towards its flops.
func (s *site) vectorise(f *pipeline.SiteCost) {
	body := s.blockOf(s.Ops, everyOp)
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
		cost := s.priceOps(f.Model, s.Ops, func(i int, o op) bool { return i < reach && o.Arm == 0 })
		part = pipeline.Work{Cycles: cost.PerTrip, Flops: cost.Flops}
		if f.Partial == nil {
			f.Partial = map[int]pipeline.Work{}
		}
		f.Partial[reach] = part
	}
	return part
}

func codeBytes(ops []op) int {
	bytes := 0
	for _, o := range ops {
		if o.Origin <= written {
			bytes += pipeline.InstructionBytes
		}
		for _, inner := range o.Inner {
			bytes += codeBytes(inner.Ops)
		}
	}
	return bytes
}

// fetch takes a site's code through a CPE's instruction cache.
func (t *trace) fetch(f *siteCost) {
	if uint(t.rank) < uint(len(f.fetched)) {
		t.core.Fetch(&f.fetched[t.rank], f.codeBytes)
	}
}

// A choice selects some of a site's ops.
type choice func(index int, o op) bool

func everyOp(int, op) bool { return true }

// priceOps returns the cost of the chosen ops, short loops included.
func (s *site) priceOps(model pipeline.Model, ops []op, keep choice) pipeline.Cost {
	block := s.blockOf(ops, keep)
	cost := model.Price(block)
	if slices.ContainsFunc(ops, func(o op) bool { return o.Origin == neighbour }) {
		own := s.blockOf(ops, func(_ int, o op) bool { return o.Origin != neighbour })
		cost.PerTrip *= float64(len(own.Ops)) / float64(len(block.Ops))
		cost.Flops = own.Flops()
	}
	for i, o := range ops {
		if len(o.Inner) > 0 && keep(i, o) {
			inner, trips := s.priceOps(model, o.Inner[0].Ops, everyOp), o.Inner[0].Trips
			cost.First += inner.Cycles(trips)
			cost.PerTrip += inner.Cycles(trips)
			cost.Flops += inner.Flops * int64(trips)
		}
	}
	return cost
}

// blockOf is the chosen instructions, with the dependences among them.
func (s *site) blockOf(ops []op, keep choice) pipeline.Block {
	moved := map[int]int{}
	var kept []op
	for i, o := range ops {
		if len(o.Inner) == 0 && o.Origin != translated && keep(i, o) {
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
	b := pipeline.Block{Effort: s.Effort, Held: s.Held, Watched: s.kind == loopSite}
	if s.Encloses && b.Effort != pipeline.Unoptimised {
		b.Effort = pipeline.Light // only an innermost loop is unrolled
	}
	for _, o := range kept {
		b.Ops = append(b.Ops, pipeline.Op{
			Kind: pipeline.Kind(o.Kind), Needs: renumber(o.Needs), Carried: renumber(o.Carried),
			Lanes: o.Lanes, Bytes: o.Bytes, Uniform: o.Uniform, Scattered: o.Scattered, Written: o.Origin != compiled,
		})
	}
	return b
}
