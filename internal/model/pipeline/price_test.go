package pipeline

import (
	"math"
	"testing"

	"github.com/swrun/swrun/sim/chip"
)

// Round numbers of their own keep these closed forms apart from the chip files.
var (
	inOrder = Model{
		Core: chip.Core{
			IssueWidth: 2, Window: 1, FloatPipes: 1, MemoryPipes: 1, VectorLanes: 8,
			IntCycles: 1, IntMulCycles: 4, IntDivCycles: 30,
			FloatCycles: 7, SelectCycles: 2, DivCycles: 34, SqrtCycles: 32, LoadCycles: 4, CallCycles: 5,
			Registers: 32,
		},
		Libm: chip.Libm{ExpChain: 10, LogChain: 12, PowChain: 30, TrigChain: 20},
	}
	outOfOrder = func() Model {
		m := inOrder
		m.Core.Window, m.Core.VectorLanes = 64, 4
		return m
	}()
)

func independent(kind Kind, n int) (b Block) {
	for range n {
		b.Ops = append(b.Ops, Op{Kind: kind})
	}
	return b
}

func chain(kinds ...Kind) (b Block) {
	for i, kind := range kinds {
		b.Ops = append(b.Ops, Op{Kind: kind})
		if i > 0 {
			b.Ops[i].Needs = []int{i - 1}
		}
	}
	return b
}

func TestSteadyRates(t *testing.T) {
	sum := Block{Ops: []Op{{Kind: Load}, {Kind: Add, Needs: []int{0}, Carried: []int{1}}}}
	mixed := Block{Ops: append(independent(FMA, 8).Ops, independent(Load, 8).Ops...)}
	twoChains := Block{Ops: []Op{{Kind: Add}, {Kind: Add, Needs: []int{0}}, {Kind: Add}, {Kind: Add, Needs: []int{2}}}}
	for _, c := range []struct {
		name  string
		model Model
		block Block
		want  float64
	}{
		{"one floating-point pipe", inOrder, independent(FMA, 10), 10},
		{"two integer operations a cycle", inOrder, independent(Int, 10), 5},
		{"loads issue beside arithmetic", inOrder, mixed, 8},
		{"a chain stalls an in-order core", inOrder, chain(Load, Mul, Add, Store), 4 + 7 + 7 + 1},
		{"the compiler interleaves two chains", inOrder, twoChains, 7 + 2},
		{"an out-of-order core overlaps the trips", outOfOrder, chain(Load, Mul, Add, Store), 2},
		{"a recurrence binds an in-order core", inOrder, sum, 7},
		{"a recurrence binds an out-of-order core", outOfOrder, sum, 7},
		{"divides do not overlap", outOfOrder, independent(Div, 3), 3 * 34},
		{"nor do square roots", inOrder, independent(Sqrt, 2), 2 * 32},
		{"libm is a call and a chain", inOrder, independent(Exp, 1), 5 + 9*7},
		{"a wide vector takes several turns", outOfOrder, Block{Ops: []Op{{Kind: FMA, Lanes: 8}}}, 2},
	} {
		if got := c.model.Price(c.block).PerTrip; math.Abs(got-c.want) > 0.05*c.want {
			t.Errorf("%s: %.2f cycles a trip, want %v", c.name, got, c.want)
		}
	}
}

func TestALoopPaysItsLatencyOnce(t *testing.T) {
	cost := outOfOrder.Price(chain(Load, Mul, Add, Store))
	if got, want := cost.Cycles(101), 19+100*cost.PerTrip; got != want || cost.Cycles(0) != 0 {
		t.Errorf("%v cycles, want %v", got, want)
	}
}

func TestVectorsDivideTheTimeByTheirLanes(t *testing.T) {
	const trips = 8000
	speedup := func(m Model, b Block) float64 {
		scalar, vector := m.Price(b), m.PriceSIMD(b)
		if scalar.Flops != vector.Flops {
			t.Errorf("vectorising changed the flops from %d to %d", scalar.Flops, vector.Flops)
		}
		return scalar.Cycles(trips) / vector.Cycles(trips)
	}
	for _, m := range []Model{inOrder, outOfOrder} {
		got, want := speedup(m, chain(Load, FMA, Store)), float64(m.Core.VectorLanes)
		if math.Abs(got-want) > 0.02*want {
			t.Errorf("%.2f times on %v lanes", got, want)
		}
	}
	if got := speedup(inOrder, chain(Load, Exp, Store)); got > 1.3 {
		t.Errorf("libm has no vector form, yet it gained %.2f times", got)
	}
	gather := chain(Load, FMA, Store)
	gather.Ops[0].Scattered = true
	if got := speedup(inOrder, gather); got > 5 {
		t.Errorf("a gather gained %.2f times", got)
	}
}

func TestFlops(t *testing.T) {
	b := Block{Ops: []Op{{Kind: FMA, Lanes: 8}, {Kind: Div}, {Kind: Load}, {Kind: Int}, {Kind: Select}}}
	if got := b.Flops(); got != 17 {
		t.Errorf("%d flops, want 17", got)
	}
}
