package meter

import (
	"regexp"
	"slices"

	"github.com/swrun/swrun/internal/model/pipeline"
	"github.com/swrun/swrun/sim/cg"
)

// inputOutput matches the calls that read and write files: Fortran's, C's, C++'s streams and NetCDF's.
var inputOutput = regexp.MustCompile(
	`^(_gfortran_st_|_ZNS[io]|_ZSt(ls|rs|16__ostream|7getline)|nc_|nf_|__netcdf_MOD_|` +
		`(__(isoc\d+_)?)?(v?f?(printf|scanf)|f?(puts|gets|putc|getc)|putchar|getchar|getline|` +
		`f?(read|write|open))(_chk)?$)`)

func (t *trace) alternativeOf(s *site) *pipeline.AlternativeCost {
	if s.alternatives[t.side] == nil {
		s.alternatives[t.side] = s.shape().Alternative(t.side == mpeSide, *t.core.Audit.CPEPipeline(), s.price)
		s.doesIO = inputOutput.MatchString(s.Callee)
	}
	return s.alternatives[t.side]
}

func (s *site) shape() pipeline.Shape {
	hasShortLoops := slices.ContainsFunc(s.Ops, func(o op) bool { return len(o.Inner) > 0 })
	// Unoptimised code keeps its counters in memory, where they look like any other recurrence.
	counted := slices.ContainsFunc(s.Ops, func(o op) bool { return o.Uniform && len(o.Carried) > 0 })
	return pipeline.Shape{
		Body:      s.blockOf(s.Ops, everyOp),
		Vector:    s.Vector,
		Innermost: s.kind == loopSite && !s.Encloses && !hasShortLoops && s.columns == 0,
		Counted:   s.kind == loopSite && counted,
	}
}

// audit tells the audit of that many runs of a site, each priced by cycles.
func (t *trace) audit(s *site, counters *cg.Counters, runs int64, cycles func(*pipeline.SiteCost) float64) {
	stats, alternative := counters.AuditStats(), t.alternativeOf(s)
	stats.Recurrent = stats.Recurrent || alternative.Recurrent
	stats.DoesIO = stats.DoesIO || s.doesIO
	if s.Enters {
		stats.Entries += runs
	}
	if s.Heads {
		stats.Trips += runs
	}
	if alternative.Cost != nil {
		own, other := cycles(&t.costOf(s).SiteCost), cycles(alternative.Cost)
		t.core.Audit.Reprice(stats, float64(runs)*own, float64(runs)*other)
	}
}

func (t *trace) auditLoop(s *site, words []uint64) {
	t.audit(s, t.core.Counters, 1, func(f *pipeline.SiteCost) float64 { return s.priceLoop(f, words).Cycles })
}

func blockCycles(f *pipeline.SiteCost) float64 { return f.Body.PerTrip }
