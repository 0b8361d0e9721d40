package meter

import (
	"slices"

	"github.com/swrun/swrun/sim/cg"
)

// rival is what an audit compares a site with: itself on a CPE if it runs on
// the MPE, and otherwise itself on vectors.
type rival struct {
	*tariff   // nil if there is none
	recurrent bool
}

func (t *trace) rivalOf(s *site) *rival {
	if s.rivals[t.side] != nil {
		return s.rivals[t.side]
	}
	body, innermost := blockOf(s.Ops, everyOp), s.kind == loopSite && !s.Encloses
	// Unoptimised code keeps its counters in memory, where they look like any other recurrence.
	counted := slices.ContainsFunc(s.Ops, func(o op) bool { return o.Uniform && len(o.Carried) > 0 })
	r := &rival{recurrent: s.kind == loopSite && counted && body.Recurs()}
	switch folds := slices.ContainsFunc(s.Ops, func(o op) bool { return len(o.Inner) > 0 }); {
	case t.side == mpeSide:
		r.tariff = priceSite(s, t.core.CPEPipeline(), s.Vector)
	case innermost && !folds && !s.Vector && s.columns == 0 && body.SuitsVectors():
		r.tariff = priceSite(s, t.core.Pipeline, true)
	}
	s.rivals[t.side] = r
	return r
}

// audit tells the audit of that many runs of a site, each priced by cycles.
func (t *trace) audit(s *site, tab *cg.Tab, runs int64, cycles func(*tariff) float64) {
	sheet, r := tab.Sheet(), t.rivalOf(s)
	sheet.Recurrent = sheet.Recurrent || r.recurrent
	if s.Enters {
		sheet.Entries += runs
	}
	if s.Heads {
		sheet.Trips += runs
	}
	if r.tariff != nil {
		t.core.Reprice(tab, float64(runs)*cycles(t.tariff(s)), float64(runs)*cycles(r.tariff))
	}
}

func (t *trace) auditLoop(s *site, words []uint64) {
	t.audit(s, t.core.Tab, 1, func(f *tariff) float64 { return t.priceLoop(s, f, words).cycles })
}

func blockCycles(f *tariff) float64 { return f.cost.PerTrip }
