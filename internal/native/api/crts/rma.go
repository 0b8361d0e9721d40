package crts

import (
	"math/bits"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
)

func rma(c call, a *process.Args) uint64 {
	c.needRMA()
	traits, size, whom := a[0], int64(a[3]), a[4]
	peer := c.fiber.Rank
	if traits&(toArray|toRow|toColumn) == 0 {
		peer += int(whom%chip.CPEs) - c.cpe.ID()
	}
	local, remote := c.fiber.Span(a[1], size), c.fiber.Remote(peer, a[5], size)
	start := func(reply athread.Reply) {
		c.startRMA(traits&puts != 0, c.peers(traits, whom), local, remote, reply, c.reply(a[6]))
	}
	switch {
	case traits&together != 0:
		scope := scopeOf(traits)
		if places := bits.OnesCount64(c.cpe.Members(scope)); whom >= uint64(places) {
			c.badTransfer("", "the root of this broadcast is %d, but must be from 0 to %d", int64(whom), places-1)
		}
		c.cpe.BroadcastTogether(scope, remote, local, int(whom))
	case traits&blocks != 0:
		c.finish(start)
	default:
		start(c.reply(a[2]))
	}
	c.copyInstead(transfer{ldm: a[5], main: a[1], size: size})
	return 0
}

// peers is the CPEs that an RMA reaches. Whom is a CPE's number, or a mask.
func (c call) peers(traits, whom uint64) (cpes uint64) {
	own := uint64(1) << c.cpe.ID()
	switch {
	case traits&masked != 0 && traits&toRow != 0:
		cpes = athread.Rows(uint8(whom)) | own
	case traits&masked != 0:
		cpes = athread.Columns(uint8(whom)) | own
	case traits&(toArray|toRow|toColumn) != 0:
		cpes = c.cpe.Members(scopeOf(traits))
	case whom >= uint64(c.Config.CPEs):
		c.badTransfer("", "this RMA's peer is %d, but the job has CPEs 0 to %d", int64(whom), c.Config.CPEs-1)
	default:
		cpes = 1 << whom
	}
	if traits&othersOnly != 0 {
		cpes &^= own
	}
	return cpes
}

func (c call) startRMA(put bool, peers uint64, local, remote mem.Span, localReply, remoteReply athread.Reply) {
	if put {
		c.cpe.RMAMulticast(peers, remote, local, localReply, remoteReply)
	} else {
		c.cpe.RMAGet(bits.TrailingZeros64(peers), local, remote, localReply, remoteReply)
	}
}

// Register communication does for the SW26010 what RMA does for its successor.

func (c call) needBus() {
	c.need(c.Config.Chip.Bus.Present, "register communication", "use RMA, or build for the sw26010")
}

// allOthers is the destination that broadcasts.
const allOthers = 8

func send(c call, a *process.Args) uint64 {
	c.needBus()
	bus, to := cg.Bus(a[0]), a[2]&15
	line, across := c.cpe.Members(athread.Row), athread.Columns
	if bus == cg.ColumnBus {
		line, across = c.cpe.Members(athread.Column), athread.Rows
	}
	cpes := line &^ (1 << c.cpe.ID())
	if to&allOthers == 0 {
		cpes = line & across(1<<(to%chip.Columns))
	}
	c.cpe.Sim().Buses.Send(bus, cpes, *process.At[cg.Register](a[1]))
	return 0
}

func receive(c call, a *process.Args) uint64 {
	c.needBus()
	*process.At[cg.Register](a[1]) = c.cpe.Sim().Buses.Receive(cg.Bus(a[0]))
	words := process.At[[len(cg.Register{}) / 8]uint64](a[1])
	for i, word := range words {
		words[i] = c.fiber.OwnLDM(word) // the sender's address means the same here
	}
	return 0
}
