package cg

import (
	"math/bits"
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/race"
	"github.com/swrun/swrun/sim/chip"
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

// StartDMA hands a transfer to the cluster's engine and returns. The bytes move
// when it completes.
func (c *Core) StartDMA(d DMA) {
	t := &transfer{kind: "get", issuer: c, site: d.Site, put: d.Put, due: c.issue(d)}
	if d.Put {
		t.kind = "put"
	}
	c.Sync()
	c.tickets = max(1, c.tickets+1)
	t.access = race.Access{Clock: &c.order, Site: d.Site, Route: race.DMA, Write: d.Put, Ticket: c.tickets}
	t.whole, t.rest = d.Main.Footprints()
	c.findFlags(t)
	c.eachFootprint(t, c.group.checker.Touch)

	own := c.claimOf(t, d.Local, !d.Put, d.Reply)
	receivers, claims := c.claimOthers(t, d)
	c.flying++
	issued := c.now
	c.group.engines[dma.Cluster(c.ID)].Submit(c.now, d.Main.Place(), d.Put, c.inOrder(d.Put, func(now engine.Time) {
		c.move(d, receivers)
		t.passFlags(now)
		for i, cpe := range receivers {
			cpe.land(claims[i], now)
		}
		c.announceDMA(d.Put, d.Main.Size, issued, now)
		c.flying--
		c.land(own, now)
	}))
}

// issue checks a DMA and charges its instructions. It returns when an audit expects it to be done.
func (c *Core) issue(d DMA) (due engine.Time) {
	c.checkDMA(d)
	d.Main.Array.Use.Note(d.Put)
	c.spend(&c.Usage.Transfer, c.machine.costs.dmaIssue)
	c.Usage.DMAs++
	c.Usage.DMABytes += d.Main.Size
	c.Counters.DMAs++
	c.Counters.DMABytes += d.Main.Size
	if c.auditor == nil {
		return 0
	}
	return c.auditor.Issue(c.Counters.AuditStats(), d.Main, d.Put, c.Usage.Compute)
}

func (c *Core) announceDMA(put bool, bytes int64, issued, now engine.Time) {
	done := Event{Kind: Got, At: now, Issued: issued, Bytes: bytes}
	if put {
		done.Kind = Put
	}
	c.Announce(done)
}

// queue is a CPE's DMAs in one direction that are under way, the oldest first.
type queue []*queued

type queued struct {
	finish func(engine.Time)
	over   bool
}

// inOrder keeps a DMA from finishing before the CPE's earlier ones in its
// direction, since programs count on that when they share a reply word.
func (c *Core) inOrder(put bool, finish func(engine.Time)) func(engine.Time) {
	q, own := &c.gets, &queued{finish: finish}
	if put {
		q = &c.puts
	}
	*q = append(*q, own)
	return func(now engine.Time) {
		for own.over = true; len(*q) > 0 && (*q)[0].over; *q = slices.Delete(*q, 0, 1) {
			(*q)[0].finish(now)
		}
	}
}

func (c *Core) move(d DMA, others []*Core) {
	packed := c.LDM.Bytes(d.Local.Addr(), d.Local.Size)
	switch {
	case d.Deal != 0:
		deal(d, append(others[:len(others):len(others)], c))
	case d.Put:
		d.Main.Scatter(packed)
	default:
		d.Main.Gather(packed)
		for _, cpe := range others {
			copy(cpe.LDM.Bytes(d.Local.Addr(), d.Local.Size), packed)
		}
	}
}

func deal(d DMA, cpes []*Core) {
	whole := &memory.Allocation{Bytes: make([]byte, d.Main.Size)}
	d.Main.Gather(whole.Bytes)
	for _, cpe := range cpes {
		share := dma.Span{Array: whole, Offset: int64(cpe.ID%chip.Columns) * d.Deal, Size: d.Local.Size, Block: d.Deal, Gap: (chip.Columns - 1) * d.Deal}
		if packed := cpe.LDM.Bytes(d.Local.Addr(), d.Local.Size); d.Put {
			share.Scatter(packed)
		} else {
			share.Gather(packed)
		}
	}
	if d.Put {
		d.Main.Scatter(whole.Bytes)
	}
}

func (c *Core) claimOthers(t *transfer, d DMA) (receivers []*Core, claims []*claim) {
	receivers = c.group.members(d.Others &^ (1 << c.ID))
	if len(receivers) == 0 {
		return nil, nil
	}
	for _, cpe := range receivers {
		claims = append(claims, cpe.claimOf(t, d.Local, !d.Put, d.Reply))
	}
	t.issued = c.order.Release()
	return receivers, claims
}

func (c *Core) claimOf(t *transfer, span dma.Span, write bool, reply memory.Addr) *claim {
	cl := &claim{transfer: t, array: span.Array, from: span.Addr(), to: span.Addr() + memory.Addr(span.Size), write: write, reply: reply}
	c.stake(cl)
	return cl
}

func (c *Core) eachFootprint(t *transfer, visit func(race.Access, memory.Footprint)) {
	if !c.machine.launch.open || len(t.flags) > 0 {
		return
	}
	visit(t.access, t.whole)
	if t.rest.Size > 0 {
		visit(t.access, t.rest)
	}
}

// members lists the CPEs of a set that are in use.
func (g *Group) members(set uint64) []*Core {
	var cpes []*Core
	for ; set != 0; set &= set - 1 {
		if id := bits.TrailingZeros64(set); id < len(g.CPEs) {
			cpes = append(cpes, g.CPEs[id])
		}
	}
	return cpes
}
