package cg

import (
	"math/bits"
	"unsafe"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/sim/dma"
)

// DMA is a transfer between main memory and LDM.
type DMA struct {
	Site        memory.Site
	Put         bool
	Local, Main dma.Span
	Reply       memory.Addr
	// Others has a bit for each further CPE that a get is broadcast to. Each
	// receives at the same LDM address, and its own reply word goes up.
	Others uint64
	// Deal, if not 0, shares the bytes out along each row instead, that many to a
	// CPE in turn. Local is then one CPE's share, and a put gathers the shares.
	Deal int64
}

// Key names all that the model and the checks take from the transfer, and the host's memory that it copies.
func (d *DMA) Key() reuse.Key {
	return keyOf(d.Site, d.Put, d.Local, d.Main, d.Others, d.Reply, memory.Addr(d.Deal))
}

func keyOf(site memory.Site, way bool, local, far dma.Span, cpes uint64, reply, more memory.Addr) reuse.Key {
	key := reuse.Of(way).Then(reuse.OfWords([]uint64{uint64(site), cpes, uint64(reply), uint64(more)}))
	for _, s := range [...]*dma.Span{&local, &far} {
		if a := s.Array; a != nil {
			key = key.Then(reuse.OfWords([]uint64{
				uint64(a.Addr), uint64(uintptr(unsafe.Pointer(unsafe.SliceData(a.Bytes)))), uint64(len(a.Bytes)),
				uint64(s.Offset), uint64(s.Size), uint64(s.Block), uint64(s.Gap),
			}))
		}
	}
	return key
}

// StartDMA hands a transfer to the cluster's engine and returns. The bytes move
// when it completes.
func (c *Core) StartDMA(d DMA) {
	due := c.issue(d)
	c.Sync()
	words := c.machine.syncWordsIn(d.Main)
	if len(words) > 0 {
		c.SyncMachine()
	}
	if d.Put {
		for _, w := range words {
			w.released = c.Check.ReleaseInto(w.released)
		}
	}
	t := c.Check.StartDMA(d.Site, d.Main, d.Put, len(words) > 0)
	if c.Audit != nil {
		t.Waited = func() { c.Audit.Await(due) }
	}
	f := transferPort{c}.newFlight(&d)
	f.words, f.own = words, c.Check.Claim(t, d.Local, !d.Put, d.Reply)
	f.receivers = c.group.members(d.Others &^ (1 << c.ID))
	for _, cpe := range f.receivers {
		f.claims = append(f.claims, cpe.Check.Claim(t, d.Local, !d.Put, d.Reply))
	}
	if len(f.receivers) > 0 {
		t.Release()
	}
	c.replyLoads = replyLoads{}
	c.flying++
	if len(c.held) > 0 {
		transferPort{c}.hold(f.start)
	} else {
		f.start(c.now)
	}
}

// issue checks a DMA and charges its instructions. It returns when an audit expects it to be done.
func (c *Core) issue(d DMA) (due engine.Time) {
	c.Check.RequireDMA(d.Site, d.Local, d.Main, d.Deal)
	c.Check.RequireReply(d.Site, d.Reply)
	c.Check.PassFence()
	d.Main.Array.Use.Note(d.Put)
	if c.repeatedDMAs.spinning {
		transferPort{c}.digestDMA(d)
	}
	c.spend(&c.Usage.Transfer, c.machine.costs.dmaIssue)
	c.Usage.DMAs++
	c.Usage.DMABytes += d.Main.Size
	c.Counters.DMAs++
	c.Counters.DMABytes += d.Main.Size
	if c.Audit == nil {
		return 0
	}
	return c.Audit.Issue(d.Main, d.Put)
}

func dmaDone(put bool, bytes int64, issued, now engine.Time) Event {
	done := Event{Kind: Got, At: now, Issued: issued, Bytes: bytes}
	if put {
		done.Kind = Put
	}
	return done
}

// members lists the CPEs of a set that are in use.
func (g *Group) members(set uint64) []*Core {
	cpes := make([]*Core, 0, bits.OnesCount64(set))
	for ; set != 0; set &= set - 1 {
		if id := bits.TrailingZeros64(set); id < len(g.CPEs) {
			cpes = append(cpes, g.CPEs[id])
		}
	}
	return cpes
}

// signalBytes is the most that a transfer can carry and still be taken for a signal.
const signalBytes = 128

// syncWordsIn lists the volatile or atomic words that a small DMA covers, which make it an atomic access.
func (m *Machine) syncWordsIn(main dma.Span) (words []*word) {
	if len(m.words) == 0 {
		return nil
	}
	whole, _ := main.Footprints()
	if whole.Count > 1 || whole.Size > signalBytes {
		return nil
	}
	for addr := whole.Addr; addr < whole.End(); addr += memory.WordBytes {
		if w := m.words[addr]; w != nil {
			words = append(words, w)
		}
	}
	return words
}

func passSyncWords(t *check.Transfer, words []*word, put bool, now engine.Time) {
	for _, w := range words {
		if put {
			w.Notify(now)
		} else {
			t.Carry(w.released)
		}
	}
}
