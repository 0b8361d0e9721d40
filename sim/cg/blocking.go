package cg

import (
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/dma"
)

// A CPE can do nothing during a blocking DMA, so only its time depends on the
// others. Like a miss, it is therefore logged, and the bytes move at once.

// blockingDMAs is a CPE's transfers that its log has yet to apply.
type blockingDMAs struct {
	logged []loggedDMA
	sent   int
	ended  func(engine.Time) // the actor's endDMA, bound once
}

type loggedDMA struct {
	main dma.Place
	put  bool
}

// FinishDMA makes a transfer with no other receivers, and waits for it. Its reply word is the runtime's own.
func (c *Core) FinishDMA(d DMA) {
	if !(transferPort{c}).mayLog() {
		c.LDM.SetWord(d.Reply, 0)
		c.StartDMA(d)
		c.WaitReply(d.Reply, 1)
		return
	}
	due := c.issue(d)
	if c.Audit != nil {
		c.Audit.Await(due)
	}
	c.replyLoads = replyLoads{}
	if d.Main.Size <= signalBytes {
		transferPort{c}.finishSmall(&d)
		return
	}
	c.Check.BlockingDMA(d.Site, d.Local, d.Main, d.Put)
	d.move(c, nil)
	transferPort{c}.logDMA(&d)
}

func (c transferPort) logDMA(d *DMA) {
	c.logged = append(c.logged, loggedDMA{d.Main.Place(), d.Put})
	c.Request(byDMA, 0)
}

// finishSmall moves the bytes when their time has come, since another core may take them for a signal.
func (c transferPort) finishSmall(d *DMA) {
	c.logDMA(d)
	c.Sync()
	words := c.machine.syncWordsIn(d.Main)
	if len(words) == 0 {
		c.Check.BlockingDMA(d.Site, d.Local, d.Main, d.Put)
	} else {
		c.SyncMachine()
		c.Check.TouchLDM(d.Site, memory.Range(d.Local.Addr(), d.Local.Size), !d.Put)
	}
	d.move(c.Core, nil)
	for _, w := range words {
		if d.Put {
			w.released = c.Check.ReleaseInto(w.released)
			w.Notify(c.now)
		} else {
			c.Check.Acquire(w.released)
		}
	}
	c.machine.wakePollers(c.now)
}

// mayLog reports whether nothing could tell when the bytes move: neither a fault,
// nor another transfer of this CPE's.
func (c transferPort) mayLog() bool {
	return !c.machine.together && c.flying == 0 && !c.Check.HasUnwaitedDMA()
}

func (c *actor) beginDMA(now engine.Time) {
	d := &c.logged[c.sent]
	c.since = now
	(*Core)(c).Announce(Event{Kind: Sleeps, At: now, Name: waitsForTransfer})
	c.timeline.Schedule(c.slot, engine.Never)
	c.group.engines[dma.Cluster(c.ID)].Submit(now, d.main, d.put, c.ended)
}

func (c *actor) endDMA(now engine.Time) {
	d := c.logged[c.sent]
	c.sent++
	if c.sent == len(c.logged) {
		c.logged, c.sent = c.logged[:0], 0
	}
	(*Core)(c).Announce(dmaDone(d.put, d.main.Size, c.since, now))
	(*Core)(c).Announce(Event{Kind: Wakes, At: now})
	c.machine.wakePollers(now)
	r := &c.log[c.applied]
	c.Usage.Transfer += now - c.since
	r.counters.Transfer += now - c.since
	c.timeline.Schedule(c.slot, c.goOn(r, now))
}
