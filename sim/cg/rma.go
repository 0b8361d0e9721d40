package cg

import (
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/dma"
)

// RMA is a transfer between LDMs of one group. As on the chip, the remote end
// and its reply word are named by the caller's own addresses.
type RMA struct {
	Site          memory.Site
	Get           bool
	Local, Remote dma.Span
	// Peers has a bit for each remote CPE: one for a get, any number for a put.
	Peers                   uint64
	LocalReply, RemoteReply memory.Addr
}

// StartRMA hands a transfer to the cluster's engine and returns.
func (c *Core) StartRMA(r RMA) {
	c.spend(&c.Usage.Transfer, c.machine.costs.rmaIssue)
	c.Sync()
	peers := c.group.members(r.Peers)
	c.checkRMA(r, peers)
	c.Usage.RMABytes += r.Local.Size
	c.Counters.RMABytes += r.Local.Size

	t := &transfer{kind: "RMA", issuer: c, site: r.Site}
	inPlace := r.Local.Addr() == r.Remote.Addr()
	local := c.claimOf(t, r.Local, r.Get, r.LocalReply)
	remotes := make([]*claim, len(peers))
	for i, peer := range peers {
		// A broadcast in place leaves the sender's own copy as it is.
		remotes[i] = peer.claimOf(t, r.Remote, !r.Get && (peer != c || !inPlace), r.RemoteReply)
	}
	t.issued = c.order.Release()
	c.flying++
	if r.Get {
		c.timeline.At(c.now+c.group.mesh.Distance(c.ID, peers[0].ID), func(now engine.Time) {
			if r.Local.Size <= flagBytes {
				t.flags = []flagWord{{read: peers[0].raised}}
			}
			c.carry(now, peers[0], remotes[0], []*Core{c}, []*claim{local})
		})
		return
	}
	c.carry(c.now, c, local, peers, remotes)
}

// carry sends the bytes that source claims to each destination, and counts the
// transfer as over for its issuer c when the last has them.
func (c *Core) carry(now engine.Time, sender *Core, source *claim, receivers []*Core, destinations []*claim) {
	size := int64(source.to - source.from)
	data := slices.Clone(sender.LDM.Bytes(source.from, size))
	message, left := c.group.mesh.Send(now, sender.ID, size)
	c.timeline.At(left, func(now engine.Time) { sender.land(source, now) })

	var entered [chip.Clusters]bool
	underWay := len(receivers)
	for i, receiver := range receivers {
		c.timeline.At(c.group.mesh.Deliver(message, receiver.ID, &entered), func(now engine.Time) {
			copy(receiver.LDM.Bytes(destinations[i].from, size), data)
			receiver.land(destinations[i], now)
			underWay--
			if underWay == 0 {
				c.flying--
				c.landed.Notify(now)
			}
		})
	}
}
