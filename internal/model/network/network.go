// Package network prices MPI's messages and collectives, as one rank of a job sees them.
package network

import (
	"math/bits"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/sim/chip"
)

// Job is how many ranks there are, and where. They fill the chips in order.
type Job struct {
	Ranks   int
	Groups  int // of each rank
	PerChip int // ranks; 0 for as many as fit
}

// Port is one rank's way onto the network.
type Port struct {
	costs           chip.Network
	inside, outside Link
	rank            int
	job             Job
	connected       map[int]bool
}

// NewPort returns the port of a rank that has not yet sent anything.
func NewPort(c chip.Chip, job Job, rank int) *Port {
	full := max(1, c.Layout.Groups/job.Groups)
	if job.PerChip == 0 {
		job.PerChip = full
	}
	n := c.Network
	share := float64(full) / float64(job.PerChip) // fewer ranks have more of the chip's interface each
	return &Port{
		costs: n, rank: rank, job: job, connected: map[int]bool{},
		inside:  Link{engine.Nanoseconds(n.ChipNS), n.ChipGBs},
		outside: Link{engine.Nanoseconds(n.LinkNS), n.LinkGBs * share},
	}
}

// ChipOf is the number of the chip that holds a rank.
func (p *Port) ChipOf(rank int) int { return rank / p.job.PerChip }

// Overhead is what any call costs the MPE.
func (p *Port) Overhead() engine.Time { return engine.Nanoseconds(p.costs.CallNS) }

// Link is the way between two ranks.
type Link struct {
	Latency engine.Time
	gbs     float64
}

// Transfer is how long that many bytes take to pass.
func (l Link) Transfer(bytes int64) engine.Time { return engine.Nanoseconds(float64(bytes) / l.gbs) }

// To is the way to another rank.
func (p *Port) To(rank int) Link {
	if p.ChipOf(rank) == p.ChipOf(p.rank) {
		return p.inside
	}
	return p.outside
}

// Connect is what the MPE spends before it can deal with a rank directly. MPI_Init
// has connected it to its own chip, and to its partners in a barrier's doubling steps.
func (p *Port) Connect(rank int) engine.Time {
	distance := uint(max(rank-p.rank, p.rank-rank))
	isPartner := bits.OnesCount(distance) == 1 || bits.OnesCount(uint(p.job.Ranks)-distance) == 1
	if isPartner || p.ChipOf(rank) == p.ChipOf(p.rank) || p.connected[rank] {
		return 0
	}
	p.connected[rank] = true
	return engine.Nanoseconds(p.costs.ConnectNS)
}
