package dma

import (
	"bytes"
	"testing"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/chip"
)

const block = memory.BlockBytes

// Round figures, so that each expected time can be worked out by hand.
var (
	testMemory = chip.Memory{ReadNS: 2, RowNS: 5, WriteNS: 3, PartialNS: 13, WriteStreams: 4, GrainBytes: block}
	testDMA    = chip.DMA{GetNS: 200, PutNS: 100, GetBlockNS: 4, PutBlockNS: 6, GetIntervalNS: 120, RealignNS: 50}
)

// rig is an idle core group with one array.
type rig struct {
	timeline   *engine.Timeline
	controller *memory.Controller
	array      *memory.Allocation
}

func newRig() rig {
	space := memory.NewSpace(1)
	array := space.Place("field", make([]byte, 1<<20), 0)
	return rig{engine.NewTimeline(), memory.NewController(testMemory, space, 0), array}
}

// finish submits a transfer to each of the engines at time 0, and returns when the last is complete.
func (r rig) finish(span Span, write bool, engines ...*Engine) (last engine.Time) {
	span.Array = r.array
	for _, e := range engines {
		e.Submit(0, span.Place(), write, func(at engine.Time) { last = max(last, at) })
	}
	r.timeline.Run(engine.Nanoseconds(1e9))
	return last
}

func (r rig) engine() *Engine { return NewEngine(testDMA, 0, r.timeline, r.controller) }

func TestDemandFollowsTheBlocksTouched(t *testing.T) {
	for name, c := range map[string]struct {
		span   Span
		write  bool
		blocks int64
		ns     float64
	}{
		"aligned get":           {Span{Size: 10 * block}, false, 10, 5 + 10*2},
		"misaligned get":        {Span{Offset: 8, Size: 10 * block}, false, 11, 5 + 11*2},
		"a column's get":        {Span{Size: 10 * 8, Block: 8, Gap: 2*block - 8}, false, 10, 10 * (5 + 2)},
		"aligned put":           {Span{Size: 10 * block}, true, 10, 10 * 3},
		"put of one word":       {Span{Size: 8}, true, 1, 13},
		"put of three sectors":  {Span{Size: 96}, true, 1, 13},
		"put across two halves": {Span{Offset: 56, Size: 16}, true, 1, 2 * 13},
		"misaligned put":        {Span{Offset: 8, Size: 10 * block}, true, 11, 2*13 + 9*3 + 13},
	} {
		r := newRig()
		c.span.Array = r.array
		blocks, service := Demand(c.span, c.write, r.controller, r.controller.Write)
		if blocks != c.blocks || service != engine.Nanoseconds(c.ns) {
			t.Errorf("%s: %d blocks and %d ps, want %d and %v ns", name, blocks, service, c.blocks, c.ns)
		}
	}
}

func TestALoneTransferTakesItsLatencyAndTheEnginesPace(t *testing.T) {
	for name, c := range map[string]struct {
		span  Span
		write bool
		ns    float64
	}{
		"long get":        {Span{Size: 100 * block}, false, 200 + 99*4},
		"one-block put":   {Span{Size: block}, true, 100},
		"long put":        {Span{Size: 100 * block}, true, 100 + 99*6},
		"misaligned put":  {Span{Offset: 8, Size: 64}, true, 100 + 50},
		"put inside 64 B": {Span{Offset: 8, Size: 56}, true, 100},
	} {
		r := newRig()
		got := r.finish(c.span, c.write, r.engine())
		if got != engine.Nanoseconds(c.ns) {
			t.Errorf("%s takes %d ps, want %v ns", name, got, c.ns)
		}
	}
}

func TestAGetPaysForItsClustersColumnAndItsFirstBurst(t *testing.T) {
	p := testDMA
	p.GetHopNS, p.GetRampNS = 15, 3
	for cluster, hops := range map[int]float64{0: 0, 3: 3, 4: 0, 14: 2} {
		for _, blocks := range []float64{5, 100} {
			r := newRig()
			got := r.finish(Span{Size: int64(blocks) * block}, false, NewEngine(p, cluster, r.timeline, r.controller))
			if want := engine.Nanoseconds(200 + hops*15 + (blocks-1)*4 + min(blocks-1, burst-1)*3); got != want {
				t.Errorf("%v blocks to cluster %d take %d ps, want %d", blocks, cluster, got, want)
			}
		}
	}
}

func TestClosePiecesShareARowUnlessAnotherEngineIsAtWork(t *testing.T) {
	const pieces = 16
	for engines, rows := range map[int]float64{1: 1, 2: 2 * pieces} {
		r := newRig()
		all := []*Engine{r.engine(), r.engine()}
		r.finish(Span{Size: pieces * 64, Block: 64, Gap: 64}, false, all[:engines]...)
		if engines == 2 {
			rows -= burst // the last burst is alone
		}
		if got, want := r.controller.Served[0], engine.Nanoseconds(rows*5+float64(engines)*pieces*2); got != want {
			t.Errorf("%d engines ask for %d ps of service, want %d", engines, got, want)
		}
	}
}

func TestAnEngineTakesOnOneGetAnInterval(t *testing.T) {
	r := newRig()
	e := r.engine()
	got := r.finish(Span{Size: burst * block}, false, e, e, e)
	if want := engine.Nanoseconds(2*120 + 200 + (burst-1)*4); got != want {
		t.Errorf("three gets take %d ps, want %d", got, want)
	}
}

func TestAllEnginesTogetherRunAtTheControllersPace(t *testing.T) {
	const blocks = 4096
	r := newRig()
	var engines []*Engine
	for range chip.Clusters {
		engines = append(engines, r.engine())
	}
	got := r.finish(Span{Size: blocks * block}, false, engines...)
	service := engine.Nanoseconds(chip.Clusters * (5 + blocks*2))
	if got < service || got > service+engine.Nanoseconds(200+burst*4) {
		t.Errorf("the gets take %d ps, want the controller's %d and at most one burst's latency", got, service)
	}
	if want := int64(chip.Clusters * blocks * block); r.controller.Bytes != want {
		t.Errorf("the controller moved %d bytes, want %d", r.controller.Bytes, want)
	}
}

func TestAStridedSpanMovesItsBlocksAndNotItsGaps(t *testing.T) {
	span := Span{Array: &memory.Allocation{Bytes: []byte("-abc..def..g-")}, Offset: 1, Size: 7, Block: 3, Gap: 2}
	packed := make([]byte, span.Size)
	span.Gather(packed)
	span.Scatter(bytes.ToUpper(packed))
	if got := string(span.Array.Bytes); string(packed) != "abcdefg" || got != "-ABC..DEF..G-" {
		t.Errorf("gathered %q and left %q", packed, got)
	}
	whole, rest := span.Footprints()
	if span.Extent() != 11 || whole.Count != 2 || whole.End() != 9 || rest != memory.Range(11, 1) {
		t.Errorf("extent %d, footprints %+v and %+v", span.Extent(), whole, rest)
	}
}

func TestClustersAreSquaresOfFour(t *testing.T) {
	seen := map[int]int{}
	for cpe := range chip.CPEs {
		seen[Cluster(cpe)]++
		if got := ClustersOf(cpe + 1); got != len(seen) {
			t.Errorf("the first %d CPEs lie in %d clusters, want %d", cpe+1, got, len(seen))
		}
	}
	if len(seen) != chip.Clusters || Cluster(9) != Cluster(0) || Cluster(2) == Cluster(0) {
		t.Errorf("CPEs by cluster: %v", seen)
	}
}

func TestRMAQueuesAtTheSenderAndAtTheReceiver(t *testing.T) {
	clock := engine.Gigahertz(1)
	mesh := NewMesh(chip.RMA{LatencyCycles: 40, ReplyCycles: 50, HopCycles: 4, BlockCycles: 5}, clock)
	want := func(what string, got engine.Time, cycles float64) {
		t.Helper()
		if got != clock.Cycles(cycles) {
			t.Errorf("%s after %v cycles, want %v", what, clock.Count(got), cycles)
		}
	}
	const length, corners = 10 * 5, 6 * 4
	var entered [chip.Clusters]bool
	first, left := mesh.Send(0, 0, 10*block)
	want("the first leaves", left, length+50)
	want("it reaches the far corner", mesh.Deliver(first, 63, &entered), corners+length+40)
	want("it reaches another CPE of that cluster", mesh.Deliver(first, 62, &entered), corners+length+40)

	_, left = mesh.Send(0, 1, 10*block)
	want("a second from the same cluster leaves", left, 2*length+50)

	other, _ := mesh.Send(0, 2, 10*block)
	want("one from elsewhere arrives", mesh.Deliver(other, 63, new([chip.Clusters]bool)), corners+2*length+40)
}
