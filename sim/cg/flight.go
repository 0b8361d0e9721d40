package cg

import (
	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/sim/dma"
)

// flight is a DMA that is under way. A CPE uses the same few again and again.
type flight struct {
	DMA
	issuer    *Core
	issued    engine.Time
	words     []*word
	own       *check.Claim
	receivers []*Core
	claims    []*check.Claim // of the receivers

	over   bool
	ended  func(engine.Time) // end, bound once
	behind *flight           // the next in its queue, or the next spare one
}

// queue is a CPE's DMAs in one direction that are under way.
type queue struct{ oldest, newest *flight }

// transferPort is a CPE's side of the engine that makes its DMAs and RMAs.
type transferPort struct{ *Core }

func (c transferPort) queueOf(put bool) *queue {
	if put {
		return &c.puts
	}
	return &c.gets
}

// newFlight puts a DMA at the end of its queue.
func (c transferPort) newFlight(d *DMA) *flight {
	f := c.spareFlights
	if f == nil {
		f = &flight{issuer: c.Core}
		f.ended = f.end
	}
	c.spareFlights = f.behind
	f.DMA, f.issued, f.over, f.behind, f.claims = *d, c.now, false, nil, f.claims[:0]
	q := c.queueOf(d.Put)
	if q.oldest == nil {
		q.oldest = f
	} else {
		q.newest.behind = f
	}
	q.newest = f
	return f
}

func (f *flight) start(now engine.Time) {
	f.issuer.group.engines[dma.Cluster(f.issuer.ID)].Submit(now, f.Main.Place(), f.Put, f.ended)
}

// end keeps a DMA from finishing before the earlier ones, since programs count on that when they share a reply word.
func (f *flight) end(now engine.Time) {
	f.over = true
	c := f.issuer
	for q := (transferPort{c}).queueOf(f.Put); q.oldest != nil && q.oldest.over; {
		first := q.oldest
		first.finish(now)
		q.oldest, first.behind, c.spareFlights = first.behind, c.spareFlights, first
	}
}

func (f *flight) finish(now engine.Time) {
	c := f.issuer
	f.move(c, f.receivers)
	passSyncWords(f.own.Transfer, f.words, f.Put, now)
	for i, cpe := range f.receivers {
		cpe.land(f.claims[i], now)
	}
	c.Announce(dmaDone(f.Put, f.Main.Size, f.issued, now))
	transferPort{c}.endTransfer(now)
	c.land(f.own, now)
}
