package pipeline

import (
	"testing"

	"github.com/swrun/swrun/sim/chip"
)

func TestJammedSumsShareTheirLatency(t *testing.T) {
	m := Model{Core: chip.Default().CPE}
	m.Core.BranchCycles = 0
	sum := Block{Ops: []Op{
		{Kind: FMA, Carried: []int{0}},
		{Kind: Int, Carried: []int{1}, Uniform: true},
		{Kind: Branch, Needs: []int{1}, Uniform: true},
	}}
	latency := float64(m.Core.FloatCycles)
	for copies, want := range map[int]float64{1: latency, 4: latency / 4, 16: 1} {
		if cost := m.PriceJammed(sum, copies); cost.PerTrip != want || cost.Flops != 2 {
			t.Errorf("%d copies cost %+v, want %v cycles and 2 flops a trip", copies, cost, want)
		}
	}
}
