package crts

import (
	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/chip"
)

// state is the calling CPE, with the calls that are for runtimes.
func (c call) state() *cores.CPE { return (*cores.CPE)(c.cpe) }

// host is the MPE, with the calls that are for runtimes.
func (rt *runtime) host() *cores.MPE { return (*cores.MPE)(rt.Host) }

// reduceAll has combine merge the data of all CPEs into each one's own, by
// recursive doubling. Pieces as large as scratch travel through it.
func (c call) reduceAll(data, scratch mem.Span, combine func(into, from []byte)) {
	for distance := 1; distance < chip.CPEs; distance *= 2 {
		c.exchange(c.cpe.ID()^distance, data, scratch, combine)
	}
}

// allToAllInPlace is an all-to-all within one array, through scratch.
func (c call) allToAllInPlace(data, scratch mem.Span) {
	unit := data.Size / chip.CPEs
	for turn := 1; turn < chip.CPEs; turn++ {
		peer := c.cpe.ID() ^ turn
		c.exchange(peer, cores.Part(data, int64(peer)*unit, unit), scratch, func(into, from []byte) {
			c.change(func() { copy(into, from) })
			c.cpe.Overhead(len(from) / cores.SlotBytes)
		})
	}
}

// exchange sends data to a peer that does the same, and takes in what that one sent.
func (c call) exchange(peer int, data, scratch mem.Span, take func(into, from []byte)) {
	state := c.state()
	sent, result := athread.Reply(state.Scratch().Sent), athread.Reply(state.Scratch().Result)
	for done := int64(0); done < data.Size; done += scratch.Size {
		size := min(scratch.Size, data.Size-done)
		own, theirs := cores.Part(data, done, size), cores.Part(scratch, 0, size)
		c.cpe.SyncPair(peer)
		c.cpe.RMAPut(peer, theirs, own, sent, result)
		state.AwaitSent(1)
		state.AwaitResults(1)
		take(state.Peek(own), state.Peek(theirs))
	}
}

// finish has start issue one transfer with a reply word of the runtime's, and waits for it.
func (c call) finish(start func(athread.Reply)) {
	reply := c.state().Scratch().Blocking
	c.cpe.Sim().LDM.SetWord(reply.Addr(), 0)
	start(athread.Reply(reply))
	c.cpe.Wait(athread.Reply(reply), 1)
}
