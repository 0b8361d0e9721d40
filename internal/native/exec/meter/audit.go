package meter

import (
	"regexp"
	"slices"

	"github.com/swrun/swrun/sim/cg"
)

// rival is what an audit compares a site with: itself on a CPE if it runs on
// the MPE, and otherwise itself on vectors.
type rival struct {
	*tariff           // nil if there is none
	recurrent, doesIO bool
}

// inputOutput matches the calls that read and write files: Fortran's, C's, C++'s streams and NetCDF's.
var inputOutput = regexp.MustCompile(`^(_gfortran_st_|_ZNS[io]|_ZSt(ls|rs|16__ostream|7getline)|nc_|nf_|__netcdf_MOD_|` +
	`(__(isoc\d+_)?)?(v?f?(printf|scanf)|f?(puts|gets|putc|getc)|putchar|getchar|getline|f?(read|write|open))(_chk)?$)`)

func (t *trace) rivalOf(s *site) *rival {
	if s.rivals[t.side] != nil {
		return s.rivals[t.side]
	}
	body, innermost := blockOf(s.Ops, everyOp), s.kind == loopSite && !s.Encloses
	// Unoptimised code keeps its counters in memory, where they look like any other recurrence.
	counted := slices.ContainsFunc(s.Ops, func(o op) bool { return o.Uniform && len(o.Carried) > 0 })
	r := &rival{recurrent: s.kind == loopSite && counted && body.Recurs(), doesIO: inputOutput.MatchString(s.Callee)}
	switch folds := slices.ContainsFunc(s.Ops, func(o op) bool { return len(o.Inner) > 0 }); {
	case t.side == mpeSide:
		r.tariff = priceSite(s, t.core.Audit.CPEPipeline(), s.Vector)
	case innermost && !folds && !s.Vector && s.columns == 0 && body.SuitsVectors():
		r.tariff = priceSite(s, t.core.Pipeline, true)
	}
	s.rivals[t.side] = r
	return r
}

// audit tells the audit of that many runs of a site, each priced by cycles.
func (t *trace) audit(s *site, counters *cg.Counters, runs int64, cycles func(*tariff) float64) {
	stats, r := counters.AuditStats(), t.rivalOf(s)
	stats.Recurrent, stats.DoesIO = stats.Recurrent || r.recurrent, stats.DoesIO || r.doesIO
	if s.Enters {
		stats.Entries += runs
	}
	if s.Heads {
		stats.Trips += runs
	}
	if r.tariff != nil {
		t.core.Audit.Reprice(counters.AuditStats(), float64(runs)*cycles(t.tariff(s)), float64(runs)*cycles(r.tariff))
	}
}

func (t *trace) auditLoop(s *site, words []uint64) {
	t.audit(s, t.core.Counters, 1, func(f *tariff) float64 { return t.priceLoop(s, f, words).cycles })
}

func blockCycles(f *tariff) float64 { return f.cost.PerTrip }
