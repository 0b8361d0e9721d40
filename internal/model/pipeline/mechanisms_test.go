package pipeline

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/swrun/swrun/sim/chip"
)

// looped adds a loop's counter and branch to its body.
func looped(b Block) Block {
	counter := len(b.Ops)
	b.Ops = append(b.Ops, Op{Kind: Int, Uniform: true, Carried: []int{counter}},
		Op{Kind: Branch, Uniform: true, Needs: []int{counter}})
	return b
}

func wantCycles(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 1e-9 {
		t.Errorf("%s: %v cycles, want %v", what, got, want)
	}
}

func TestBranches(t *testing.T) {
	m := inOrder
	m.Core.BranchCycles, m.Core.MispredictShare = 4, 0.1
	loop := looped(independent(FMA, 10))
	guessedRight := m.Price(loop)
	wantCycles(t, "a taken branch", guessedRight.PerTrip, 10+4)
	m.Core.MispredictCycles = 20
	wantCycles(t, "leaving the loop", m.Price(loop).First, guessedRight.First+20)
	loop.Ops = append(loop.Ops, Op{Kind: Branch})
	wantCycles(t, "a choice that is not seen", m.Price(loop).PerTrip, 10+4+4/2+0.1*20)
	loop.Watched = true
	wantCycles(t, "a choice that is seen", m.Price(loop).PerTrip, 10+4+4/2)
}

func TestOnlyBranchesWithNoPatternAreGuessedWrong(t *testing.T) {
	for taken, want := range map[uint64]int{
		0: 0, math.MaxUint64: 0, 1 << 20: 1, 0x5555_5555_5555_5555: 0, 0x0303_0303_0303_0303: 0, 0xffff_ffff: 1,
	} {
		if got := Mispredictions(taken, 64); got != want {
			t.Errorf("%#x: %d wrong guesses, want %d", taken, got, want)
		}
	}
	random, wrong := rand.New(rand.NewPCG(1, 2)), 0
	for range 100 {
		wrong += Mispredictions(random.Uint64(), 64)
	}
	if wrong < 6400/3 || wrong > 6400/2 {
		t.Errorf("%d wrong guesses of 6400 coin tosses", wrong)
	}
}

func TestUnrollingSharesTheBranchButKeepsARecurrence(t *testing.T) {
	m := inOrder
	m.Core.BranchCycles, m.Compiler = 4, chip.Compiler{Unroll: 4, AskedUnroll: 8, UnrollInstructions: 40}
	loop := looped(independent(FMA, 2))
	for effort, want := range map[Effort]float64{Usual: 2 + 4.0/4, Unrolling: 2 + 4.0/8, Light: 2 + 4} {
		loop.Effort = effort
		wantCycles(t, "two products", m.Price(loop).PerTrip, want)
	}
	wantCycles(t, "a long body", m.Price(looped(independent(FMA, 30))).PerTrip, 30+4)
	wantCycles(t, "a sum", m.Price(looped(Block{Ops: []Op{{Kind: Add, Carried: []int{0}}}})).PerTrip, 7)
}

func TestUnoptimisedCodeIsNotScheduled(t *testing.T) {
	b := Block{Effort: Unoptimised, Ops: []Op{
		{Kind: Add}, {Kind: Add, Needs: []int{0}}, {Kind: Add}, {Kind: Add, Needs: []int{2}},
	}}
	wantCycles(t, "two chains in turn", inOrder.Price(b).PerTrip, 2*(7+1))
	m := outOfOrder
	m.Core.UnoptimisedCycles = 2.5
	wantCycles(t, "out of order", m.Price(b).PerTrip, 4*2.5)
}

func TestValuesBeyondTheRegistersAreSpilled(t *testing.T) {
	count := func(b Block, kind Kind) (n float64) {
		for _, op := range inOrder.withSpills(b) {
			if op.Kind == kind {
				n++
			}
		}
		return n
	}
	stores := independent(Store, 10)
	stores.Held = inOrder.Core.Registers
	wantCycles(t, "pointers that fit", inOrder.Price(stores).PerTrip, 10)
	stores.Held += 6
	wantCycles(t, "loads for six pointers more", count(stores, Load), 6)
	if got := inOrder.Price(stores).PerTrip; got < 16 {
		t.Errorf("ten stores and six loads take %v cycles on one pipe", got)
	}
	alive := independent(FMA, 40)
	for i := range 40 {
		alive.Ops = append(alive.Ops, Op{Kind: Add, Needs: []int{i}})
	}
	wantCycles(t, "stores for 40 results", count(alive, Store), 40-32)
	wantCycles(t, "loads for 40 results", count(alive, Load), 40-32)
}

func TestALoopLargerThanTheInstructionCacheIsFetchedInEachTrip(t *testing.T) {
	c := chip.Default()
	c.Code.KB = 1
	m, bubble := OfCPE(c, true), float64(c.CPE.BranchCycles)
	wantCycles(t, "one that fits", m.Price(looped(independent(FMA, 254))).PerTrip, 254+bubble)
	fetch := 16 * c.Code.MissNS * c.CPE.ClockGHz
	wantCycles(t, "16 lines", m.Price(looped(independent(FMA, 510))).PerTrip, 510+bubble+fetch)
}

func TestLibmReadsItsTablesFromMainMemory(t *testing.T) {
	c := chip.Default()
	c.CPE.ClockGHz, c.Memory.UncachedNS, c.Cache.MissNS, c.Libm.TableMissShare = 2, 100, 150, 0.1
	exp := func(loads float64, cached bool) float64 {
		c.Libm.TableLoads = loads
		return OfCPE(c, cached).Price(independent(Exp, 1)).First
	}
	wantCycles(t, "with no cache", exp(3, false)-exp(0, false), 3*200)
	wantCycles(t, "with one", exp(3, true)-exp(0, true), 3*0.1*300)
}

func TestVectorLatenciesAreThoseOfTheVendorsGuide(t *testing.T) {
	m := OfCPE(chip.Default(), true)
	for _, c := range []struct {
		kind         Kind
		bytes, wants int
	}{
		{FMA, 0, 7}, {FMA, 2, 4}, {Div, 0, 75}, {Div, 4, 55}, {Div, 2, 40}, {Sqrt, 0, 78}, {Sqrt, 4, 57}, {Sqrt, 2, 53},
		{RSqrt, 0, 539}, {RSqrt, 4, 119}, {Reciprocal, 0, 8}, {Select, 0, 1}, {MinMax, 0, 20}, {IntMul, 0, 60},
		{IntDiv, 0, 600}, {Shuffle, 0, 3}, {Sum, 0, 42}, {IntSum, 0, 29}, {Extreme, 0, 45},
	} {
		op := Op{Kind: c.kind, Bytes: c.bytes, Lanes: 8, Carried: []int{0}}
		if got := m.Price(Block{Ops: []Op{op}}).PerTrip; got != float64(c.wants) {
			t.Errorf("%+v takes %v cycles, want %d", op, got, c.wants)
		}
	}
}

func TestOnlyALoadThatNeedsTheLastOneChases(t *testing.T) {
	list := Block{Ops: []Op{{Kind: Load, Carried: []int{0}}}}
	gather := Block{Ops: []Op{
		{Kind: Load}, {Kind: Load, Needs: []int{0}}, {Kind: Add, Needs: []int{1}, Carried: []int{2}},
	}}
	if !list.Chases() || gather.Chases() {
		t.Errorf("a list chases: %v, and a gather: %v", list.Chases(), gather.Chases())
	}
}
