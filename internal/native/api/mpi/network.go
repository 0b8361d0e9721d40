package mpi

import (
	"math/bits"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
)

// network prices messages. Ranks fill the chips in order.
type network struct {
	chip.Network
	perChip int
}

func newNetwork(c cg.Config) network {
	return network{c.Chip.Network, max(1, c.Chip.Layout.Groups/c.Groups)}
}

func (n network) chipOf(rank int) int { return rank / n.perChip }

func (n network) overhead() engine.Time { return engine.Nanoseconds(n.CallNS) }

// link is the way between two ranks.
type link struct {
	latency engine.Time
	gbs     float64
}

func (l link) transfer(bytes int64) engine.Time {
	return engine.Nanoseconds(float64(bytes) / l.gbs)
}

func (n network) inside() link  { return link{engine.Nanoseconds(n.ChipNS), n.ChipGBs} }
func (n network) outside() link { return link{engine.Nanoseconds(n.LinkNS), n.LinkGBs} }

func (n network) between(a, b int) link {
	if n.chipOf(a) == n.chipOf(b) {
		return n.inside()
	}
	return n.outside()
}

// pattern is how a collective's data flows. It mirrors enum pattern.
type pattern int64

const (
	allCombine pattern = iota
	allGather
	allToAll
	broadcast
	scatter
	reduce
	gather
	rollCall // takes no time, and is only there to find who is missing
)

// tree is how a group's collectives travel: in doubling steps inside each chip, and between the chips.
type tree struct {
	link  // the latency of all steps, and the bandwidth of the slowest
	steps int
	size  int
}

func (n network) treeOf(members []int) tree {
	onChip, fullest := map[int]int{}, 0
	for _, rank := range members {
		onChip[n.chipOf(rank)]++
		fullest = max(fullest, onChip[n.chipOf(rank)])
	}
	near, far := bits.Len(uint(fullest-1)), bits.Len(uint(len(onChip)-1))
	t := tree{n.inside(), near + far, len(members)}
	if far > 0 {
		t.gbs = min(t.gbs, n.LinkGBs)
	}
	t.latency = engine.Time(near)*n.inside().latency + engine.Time(far)*n.outside().latency
	return t
}

// stream is how long a collective's data takes to pass the rank with that many bytes.
func (n network) stream(t tree, p pattern, bytes int64) engine.Time {
	switch p {
	case allCombine, broadcast, reduce: // a long buffer is scattered and then gathered
		return t.transfer(bytes * int64(min(t.steps, 2)))
	case allToAll:
		return engine.Time(t.size-1)*n.overhead() + t.transfer(bytes-bytes/int64(t.size))
	default:
		return t.transfer(bytes - bytes/int64(t.size))
	}
}
