package network

import (
	"math/bits"

	"github.com/swrun/swrun/internal/model/engine"
)

// Pattern is how a collective's data flows. It mirrors enum pattern of the MPI layer.
type Pattern int64

// The patterns.
const (
	AllCombine Pattern = iota
	AllGather
	AllToAll
	Broadcast
	Scatter
	Reduce
	Gather
	RollCall // takes no time, and is only there to find who is missing
)

// FromRoot reports whether the data only leaves the root.
func (p Pattern) FromRoot() bool { return p == Broadcast || p == Scatter }

// ToRoot reports whether the data only goes to the root.
func (p Pattern) ToRoot() bool { return p == Reduce || p == Gather }

// Tree is how a group's collectives travel: in doubling steps inside each chip, and between the chips.
type Tree struct {
	Link    // the latency of all steps, and the bandwidth of the slowest
	steps   int
	members []int
}

// TreeOf returns the tree of a group of ranks.
func (p *Port) TreeOf(members []int) Tree {
	onChip, fullest := map[int]int{}, 0
	for _, rank := range members {
		onChip[p.ChipOf(rank)]++
		fullest = max(fullest, onChip[p.ChipOf(rank)])
	}
	near, far := bits.Len(uint(fullest-1)), bits.Len(uint(len(onChip)-1))
	t := Tree{p.inside, near + far, members}
	switch {
	case near == 0 && far > 0:
		t.gbs = p.outside.gbs
	case far > 0:
		t.gbs = min(t.gbs, p.outside.gbs)
	}
	t.Latency = engine.Time(near)*p.inside.Latency + engine.Time(far)*p.outside.Latency
	return t
}

// Collective is one call of a group, as the port's rank makes it.
type Collective struct {
	Tree
	Pattern Pattern
	// Varying says that the pieces may differ in size, as in MPI_Gatherv.
	Varying bool
	IsRoot  bool
	Bytes   int64
}

// treeBytes is the largest piece that a scatter or an all-to-all hands on through the tree. It is fitted.
const treeBytes = 2 << 10

func (c Collective) piece() int64 { return c.Bytes / int64(len(c.members)) }

// isDirect reports whether each piece is a message of its own.
func (c Collective) isDirect() bool {
	switch c.Pattern {
	case Scatter, AllToAll:
		return c.Varying || c.piece() > treeBytes
	case Gather:
		return c.Varying
	default:
		return false
	}
}

// Prepare is what a collective costs the MPE before any data moves, beyond the call.
// Connections are made while other pieces travel, so only the time beyond that counts.
func (p *Port) Prepare(c Collective) engine.Time {
	if c.Pattern == RollCall || len(c.members) == 1 {
		return 0
	}
	var connecting engine.Time
	if c.isDirect() && (c.IsRoot || c.Pattern == AllToAll) {
		for _, rank := range c.members {
			connecting += p.Connect(rank)
		}
	}
	return engine.Nanoseconds(p.costs.CollectiveNS) + max(0, connecting-c.Transfer(c.Bytes-c.piece()))
}

// Stream is how long a collective's data takes to pass the rank that has the most.
func (p *Port) Stream(c Collective) engine.Time {
	if c.Pattern == AllCombine || c.Pattern == Broadcast || c.Pattern == Reduce {
		return c.Transfer(c.Bytes * int64(min(c.steps, 2))) // a long buffer is scattered and then gathered
	}
	messages, copied := c.steps, c.piece()
	switch {
	case c.isDirect():
		messages = len(c.members) - 1
	case c.Pattern == Gather: // the tree delivers to a buffer of the library's
		copied = c.Bytes
	}
	copying := Link{gbs: p.costs.CopyGBs}.Transfer(copied)
	return engine.Time(messages)*p.Overhead() + copying + c.Transfer(c.Bytes-c.piece())
}
