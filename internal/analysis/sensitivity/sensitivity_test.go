package sensitivity

import (
	"context"
	"testing"

	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/chip"
)

// formula is a program whose times are known in closed form. Its two kernels
// take opposite sides on the cost of exp, so no one chip is the worst for both.
func formula(c chip.Chip) *record.Record {
	mpe, cpe, exp := c.Host.MissNS, c.Cache.MissNS, float64(c.Libm.ExpChain)
	r := &record.Record{Kernels: []record.Kernel{
		{Name: "a", Calls: 10, BaselineSeconds: mpe * exp, Seconds: cpe},
		{Name: "b", Calls: 30, BaselineSeconds: mpe, Seconds: cpe * exp / 1000},
	}}
	for i, k := range r.Kernels {
		r.Kernels[i].Speedup = k.BaselineSeconds / k.Seconds
		r.Seconds, r.BaselineSeconds = r.Seconds+k.Seconds, r.BaselineSeconds+k.BaselineSeconds
	}
	r.Speedup = r.BaselineSeconds / r.Seconds
	return r
}

func TestIntervalsAreTheExtremesOverTheRanges(t *testing.T) {
	c := chip.Default()
	for _, p := range []chip.Parameter{
		{Key: "mpe_cache.miss_ns", Value: 100, Range: chip.Range{Low: 90, High: 110}},
		{Key: "cache.miss_ns", Value: 100, Range: chip.Range{Low: 25, High: 200}},
		{Key: "libm.exp_chain", Value: 10, Range: chip.Range{Low: 5, High: 20}},
	} {
		p.Confidence = chip.Assumed
		if err := c.SetParameter(p); err != nil {
			t.Fatal(err)
		}
	}
	r := formula(c)
	err := Study{Chip: c, Amdahl: func(_ context.Context, c chip.Chip, stopAfter int) (*record.Record, error) {
		if stopAfter != 0 && stopAfter != 4 {
			t.Errorf("a time step has 4 launches, not %d", stopAfter)
		}
		return formula(c), nil
	}}.Add(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	simtest.Near(t, "the whole, least", r.Range.Speedup.Low, 90*6/(200*1.005), 1e-9)
	simtest.Near(t, "the whole, most", r.Range.Speedup.High, 110*21/(25*1.02), 1e-9)
	simtest.Near(t, "b, least", r.Kernels[1].SpeedupRange.Low, 90/(200*0.020), 1e-9)
	simtest.Near(t, "b, most", r.Kernels[1].SpeedupRange.High, 110/(25*0.005), 1e-9)
	ranked := r.Range.Parameters
	if len(ranked) != 3 || ranked[0].Key != "cache.miss_ns" || ranked[2].Key != "mpe_cache.miss_ns" {
		t.Errorf("ranking: %+v", ranked)
	}
}
