// Package sensitivity finds how far a program's speedups depend on the chip
// parameters that nobody has measured.
package sensitivity

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/chip"
)

// confirmed is how many of the leading parameters are tried on whole runs.
const confirmed = 2

// Study is a program that can be run again on other chips.
type Study struct {
	Chip chip.Chip
	// Amdahl runs it, to its end or for that many launches. It is called from several goroutines.
	Amdahl func(ctx context.Context, c chip.Chip, stopAfter int) (*record.Record, error)
	// Progress is told the fraction of the runs that are done. It may be nil.
	Progress func(done float64)
}

// Add gives a record of the program its intervals.
//
// Each parameter is tried alone at both ends of its range, on the first time
// step only. Two whole runs then set all of them at once: to the ends that
// lowered the whole speedup, and to those that raised it. Where a kernel would
// have gone further with a parameter's other end, that factor is multiplied in.
func (s Study) Add(ctx context.Context, r *record.Record) error {
	variants, first := withoutIdleLibraries(variantsOf(s.Chip), r), firstStep(r)
	if r.MPI == nil {
		variants = slices.DeleteFunc(variants, func(v *variant) bool { return strings.HasPrefix(v.Key, "network.") })
	}
	probes, err := s.speedups(ctx, r, append(s.each(variants), s.Chip), first, 0, 0.7)
	if err != nil {
		return err
	}
	for i, v := range variants {
		v.effects = ratios(probes[i], probes[len(variants)])
	}
	worst, best := extremes(variants, 0, -1), extremes(variants, 0, +1)
	var leading []*variant
	if first > 0 {
		leading = leaders(variants, confirmed)
	}
	whole, err := s.speedups(ctx, r, append(s.each(leading), with(s.Chip, worst...), with(s.Chip, best...)), 0, 0.7, 1)
	if err != nil {
		return err
	}
	nominal, lowest, highest := speedupsOf(r, r), whole[len(leading)], whole[len(leading)+1]
	interval := func(part int) record.Interval {
		in := record.Interval{
			Low:  lowest[part] * product(extremes(variants, part, -1), part) / product(worst, part),
			High: highest[part] * product(extremes(variants, part, +1), part) / product(best, part),
		}
		for _, seen := range append(whole, nominal) {
			in.Low, in.High = min(in.Low, seen[part]), max(in.High, seen[part])
		}
		return in
	}
	r.Range = &record.Range{Speedup: interval(0)}
	for k := range r.Kernels {
		if r.Kernels[k].Speedup > 0 {
			r.Kernels[k].SpeedupRange = new(interval(k + 1))
		}
	}
	for i, v := range leading {
		v.effects = ratios(whole[i], nominal)
	}
	r.Range.Parameters = influencesOf(variants, r.Speedup)
	return nil
}

func (s Study) each(variants []*variant) (chips []chip.Chip) {
	for _, v := range variants {
		chips = append(chips, with(s.Chip, v))
	}
	return chips
}

// firstStep is the number of launches in one turn of the program's time loop,
// or 0 if it has none. The rarest kernel is taken to run once a turn.
func firstStep(r *record.Record) int {
	launches, turns, named := 0, 0, 0.0
	for _, k := range r.Kernels {
		if k.BaselineSeconds == 0 { // the baseline's launches may be out of step with these
			return 0
		}
		launches, turns = launches+k.Calls, min(cmp.Or(turns, k.Calls), k.Calls)
	}
	for _, k := range slices.Concat(r.Kernels, r.Serial) {
		named += k.Seconds
	}
	// Time outside the named parts may lie before or after the loop, where one step would misjudge it.
	// Ranks that stop after so many launches may stop at different steps.
	if turns < 2 || named < 0.9*r.Seconds || r.MPI != nil {
		return 0
	}
	return (launches + turns - 1) / turns
}
