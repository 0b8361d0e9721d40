// Package advice turns the audit of a run into what to port next, and what to
// change in the kernels that are ported. See docs/guide/advice.md for the method.
package advice

import (
	"cmp"
	"slices"

	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/cg"
)

// Run is an audited run that has ended.
type Run struct {
	Machine *cg.Machine
	Record  *record.Record
	// Kernels and Serial are the profiles of the record's, in their order.
	Kernels, Serial []*profile.Part
	Outside         *profile.Part
	SetUp           SetUp
	// Launch is the cost of an empty kernel, and Region that of an empty parallel loop in one.
	Launch record.Launch
	Region float64
}

// Advice works the advice out.
func (r Run) Advice() *record.Advice {
	a := &record.Advice{Kernels: []record.Diagnosis{}, RegionSeconds: r.Region}
	inSetUp := map[string]bool{}
	for i, k := range r.Record.Kernels {
		inSetUp[k.Name] = r.SetUp.Parts[r.Kernels[i]]
		a.Kernels = append(a.Kernels, r.diagnose(k, r.Kernels[i]))
	}
	largestFirst(a.Kernels, func(k record.Diagnosis) float64 {
		if inSetUp[k.Name] {
			return k.Seconds - r.Record.Seconds // after all the others
		}
		return k.Seconds
	})
	r.addPorting(a)
	return a
}

func largestFirst[T any](all []T, size func(T) float64) {
	slices.SortStableFunc(all, func(a, b T) int { return cmp.Compare(size(b), size(a)) })
}

func sum[T any](all []T, size func(T) float64) (total float64) {
	for _, one := range all {
		total += size(one)
	}
	return total
}

func placeOf(f record.Frame) record.Place { return record.Place{File: f.File, Line: f.Line} }

func comparePlaces(a, b record.Place) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
}

// contend is how long some cores take, if each needs think seconds by itself
// and together they need service seconds of one server. It is the mean value
// analysis of a closed queue, which is exact far from saturation and deep in it.
func contend(think, service float64, cores int) float64 {
	if think+service == 0 {
		return 0
	}
	each := service / float64(cores)
	think = max(0, think-each) // a latency includes its own service
	var queue, elapsed float64
	for n := 1; n <= cores; n++ {
		wait := each * (1 + queue)
		elapsed = think + wait
		queue = float64(n) * wait / elapsed
	}
	return elapsed
}

// latencies is the chip's, in seconds.
type latencies struct{ miss, uncached, barrier float64 }

func (r Run) latencies() latencies {
	c := r.Machine.Config.Chip
	return latencies{
		miss: c.Cache.MissNS / 1e9, uncached: c.Memory.UncachedNS / 1e9,
		barrier: c.Sync.BarrierCycles / c.CPE.ClockGHz / 1e9,
	}
}
