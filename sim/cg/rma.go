package cg

import (
	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/reuse"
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

// Key is that of a DMA.
func (r *RMA) Key() reuse.Key {
	return keyOf(r.Site, r.Get, r.Local, r.Remote, r.Peers, r.LocalReply, r.RemoteReply)
}

// StartRMA hands a transfer to the cluster's engine and returns.
func (c *Core) StartRMA(r RMA) {
	c.spend(&c.Usage.Transfer, c.machine.costs.rmaIssue)
	c.Sync()
	peers := c.group.members(r.Peers)
	c.Check.RequireRMA(r.Site, r.Local, r.Remote, len(peers))
	c.Check.RequireReply(r.Site, r.LocalReply)
	c.Check.RequireReply(r.Site, r.RemoteReply)
	for _, peer := range peers {
		c.Check.RequireRoom(r.Site, r.Remote, peer.Check)
	}
	c.Usage.RMABytes += r.Local.Size
	c.Counters.RMABytes += r.Local.Size

	t := c.Check.StartRMA(r.Site)
	inPlace := r.Local.Addr() == r.Remote.Addr()
	local := rmaEnd{c, r.Local.Addr(), c.Check.Claim(t, r.Local, r.Get, r.LocalReply)}
	remotes := make([]rmaEnd, len(peers))
	for i, peer := range peers {
		// A broadcast in place leaves the sender's own copy as it is.
		written := !r.Get && (peer != c || !inPlace)
		remotes[i] = rmaEnd{peer, r.Remote.Addr(), peer.Check.Claim(t, r.Remote, written, r.RemoteReply)}
	}
	t.Release()
	c.replyLoads = replyLoads{}
	c.flying++
	if size, get := r.Local.Size, r.Get; len(c.held) > 0 {
		transferPort{c}.hold(func(now engine.Time) { transferPort{c}.startRMA(now, size, get, local, remotes) })
	} else {
		transferPort{c}.startRMA(c.now, size, get, local, remotes)
	}
}

func (c transferPort) startRMA(now engine.Time, size int64, get bool, local rmaEnd, remotes []rmaEnd) {
	if !get {
		c.carry(now, size, local, remotes)
		return
	}
	source := remotes[0]
	c.timeline.At(now+c.group.mesh.Distance(c.ID, source.cpe.ID), func(now engine.Time) {
		if size <= signalBytes {
			local.claim.CarryFrom(source.cpe.Check)
		}
		c.carry(now, size, source, []rmaEnd{local})
	})
}

// rmaEnd is where an RMA reads or writes.
type rmaEnd struct {
	cpe   *Core
	addr  memory.Addr
	claim *check.Claim
}

// carry sends bytes to each destination, and counts the transfer as over for its issuer c when the last has them.
func (c transferPort) carry(now engine.Time, size int64, source rmaEnd, destinations []rmaEnd) {
	g, from, buffer := c.group, source.cpe.LDM.Bytes(source.addr, size), c.group.buffers.take()
	data, move := g.buffers.all[buffer], g.Copy
	if source.cpe.LDM.IsStatic(source.addr) { // a runtime's own message, which belongs to the model
		data, move = new([]byte), func(f Copy) { f() }
	}
	move(func() { *data = append((*data)[:0], from...) })
	message, left := c.group.mesh.Send(now, source.cpe.ID, size)
	c.timeline.At(left, func(now engine.Time) { source.cpe.land(source.claim, now) })

	var entered [chip.Clusters]bool
	underWay := len(destinations)
	for _, to := range destinations {
		c.timeline.At(c.group.mesh.Deliver(message, to.cpe.ID, &entered), func(now engine.Time) {
			theirs := to.cpe.LDM.Receive(to.addr, size)
			move(func() { copy(theirs, *data) })
			to.cpe.land(to.claim, now)
			underWay--
			if underWay == 0 {
				g.buffers.free(buffer)
				c.endTransfer(now)
				c.landed.Notify(now)
			}
		})
	}
}
