package network

import (
	"testing"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/sim/chip"
)

// Round figures, in ns and bytes a ns. Four ranks fit on a chip.
func testPort(perChip int) (*Port, Tree) {
	const ranks = 16
	c := chip.Chip{Layout: chip.Layout{Groups: 4}, Network: chip.Network{
		CallNS: 10, ChipNS: 100, ChipGBs: 16, LinkNS: 300, LinkGBs: 2, CollectiveNS: 1000, ConnectNS: 50000, CopyGBs: 1,
	}}
	members := make([]int, ranks)
	for i := range members {
		members[i] = i
	}
	p := NewPort(c, Job{Ranks: ranks, Groups: 1, PerChip: perChip}, 0)
	return p, p.TreeOf(members)
}

func expect(t *testing.T, what string, got engine.Time, ns float64) {
	t.Helper()
	if got != engine.Nanoseconds(ns) {
		t.Errorf("%s takes %d ps, want %v ns", what, got, ns)
	}
}

func TestFewerRanksOnAChipAreFurtherApartAndHaveMoreOfItsLink(t *testing.T) {
	full, tree := testPort(0)
	expect(t, "a neighbour on the chip", full.To(1).Latency, 100)
	expect(t, "a tree over full chips", tree.Latency, 2*100+2*300)
	expect(t, "800 bytes from a full chip", full.To(4).Transfer(800), 800/2)
	lone, tree := testPort(1)
	expect(t, "a neighbour on another chip", lone.To(1).Latency, 300)
	expect(t, "a tree over 16 chips", tree.Latency, 4*300)
	expect(t, "800 bytes from a lone rank", lone.To(4).Transfer(800), 800/8)
}

func TestARankConnectsOnceToEachStranger(t *testing.T) {
	p, _ := testPort(0)
	for _, known := range []int{0, 3, 4, 8, 12, 15} {
		expect(t, "a rank on the chip, or a partner in a barrier", p.Connect(known), 0)
	}
	expect(t, "the first message", p.Connect(5), 50000)
	expect(t, "the second message", p.Connect(5), 0)
}

func TestCollectivesFollowTheirClosedForms(t *testing.T) {
	// Of 16 ranks, 8 are no partners of rank 0. Each has 8 bytes a ns.
	const small, large, strangers = 64, 8192, 8 * 50000
	for name, c := range map[string]struct {
		Collective
		prepare, stream float64
	}{
		"broadcast":     {Collective{Pattern: Broadcast, Bytes: large}, 0, 2 * large / 8},
		"small scatter": {Collective{Pattern: Scatter, Bytes: 16 * small}, 0, 4*10 + small + 15*small/8},
		"large scatter": {
			Collective{Pattern: Scatter, Bytes: 16 * large}, strangers - 15*large/8, 15*10 + large + 15*large/8,
		},
		"gather": {Collective{Pattern: Gather, Bytes: 16 * large}, 0, 4*10 + 16*large + 15*large/8},
		"gatherv": {
			Collective{Pattern: Gather, Varying: true, Bytes: 16 * small},
			strangers - 15*small/8, 15*10 + small + 15*small/8,
		},
	} {
		p, tree := testPort(1)
		c.Tree, c.IsRoot = tree, true
		expect(t, "preparing a "+name, p.Prepare(c.Collective), 1000+c.prepare)
		expect(t, "preparing another "+name, p.Prepare(c.Collective), 1000)
		expect(t, "the data of a "+name, p.Stream(c.Collective), c.stream)
	}
}
