package athread

import (
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
)

// RMA calls return at once. The remote end and its reply word are named by the
// caller's own arrays, since only their offsets are sent. Either reply may be
// the zero Reply.

// RMAPut copies src to dst on another CPE of the group. The local reply goes up
// when src is free again, and the peer's remote reply when the data is there.
func (c *CPE) RMAPut(peer int, dst, src mem.Span, local, remote Reply) {
	c.startRMA(cg.RMA{
		Site: gofront.Caller(c), Local: src, Remote: dst, Peers: only(peer),
		LocalReply: local.address(), RemoteReply: remote.address(),
	})
}

// RMAGet copies src on another CPE to dst. The local reply goes up when the
// data is here, and the peer's remote reply when src has been read.
func (c *CPE) RMAGet(peer int, dst, src mem.Span, local, remote Reply) {
	c.startRMA(cg.RMA{
		Site: gofront.Caller(c), Get: true, Local: dst, Remote: src, Peers: only(peer),
		LocalReply: local.address(), RemoteReply: remote.address(),
	})
}

// RMABroadcast is RMAPut to every CPE in a scope, the sender too. Dst may be src.
func (c *CPE) RMABroadcast(scope Scope, dst, src mem.Span, local, remote Reply) {
	c.startRMA(cg.RMA{
		Site: gofront.Caller(c), Local: src, Remote: dst, Peers: c.Members(scope),
		LocalReply: local.address(), RemoteReply: remote.address(),
	})
}

// RMAMulticast is RMAPut to any set of CPEs.
func (c *CPE) RMAMulticast(cpes uint64, dst, src mem.Span, local, remote Reply) {
	c.startRMA(cg.RMA{
		Site: gofront.Caller(c), Local: src, Remote: dst, Peers: cpes,
		LocalReply: local.address(), RemoteReply: remote.address(),
	})
}

func (c *CPE) startRMA(r cg.RMA) {
	if meter := gofront.Of(c); meter.Traced() {
		kept := r // as in transfer
		meter.Do(uint64(r.Key()), func() { c.Sim().StartRMA(kept) })
	} else {
		c.Sim().StartRMA(r)
	}
}

// only is the set of one CPE, or the empty set if there is no such CPE.
func only(cpe int) uint64 {
	if cpe < 0 || cpe >= chip.CPEs {
		return 0
	}
	return 1 << cpe
}
