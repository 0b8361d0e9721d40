package cg

import (
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
)

// Post has the MPE write data to a CPE's LDM and count up a reply word there.
// It does not wait for them to arrive. SyncMachine must come first.
func (c *Core) Post(to *Core, addr memory.Addr, data []byte, reply memory.Addr) {
	cl := c.Check.Post(to.Check, addr, int64(len(data)), reply)
	c.machine.posts++
	to.timeline.At(c.now+to.group.reach(), func(now engine.Time) {
		if to.group == c.group {
			c.machine.posts = 0
		}
		copy(to.LDM.Bytes(addr, int64(len(data))), data)
		to.land(cl, now)
	})
	c.machine.reached(to.group)
}

// Publish counts up a word of the CPE's own LDM, for the MPE to Watch.
func (c *Core) Publish(word memory.Addr) {
	c.Sync()
	c.published = c.Check.Release()
	c.LDM.SetWord(word, c.LDM.Word(word)+1)
	c.publishing.Notify(c.now)
}

// Watch has the MPE poll a word of each CPE's LDM until Publish has brought each to its count.
func (c *Core) Watch(cpes []*Core, word memory.Addr, counts []int) {
	var reading engine.Time
	for i, cpe := range cpes {
		if cpe.group != c.group {
			c.SyncMachine()
		}
		published := func() bool { return int(cpe.LDM.Word(word)) >= counts[i] }
		c.Await(&cpe.publishing, Reason("waits for the CPEs"), published)
		c.Check.Acquire(cpe.published)
		reading = max(reading, cpe.group.reach())
	}
	c.spend(&c.Usage.Waiting, reading)
}

// reach is how long the MPE takes to get at the LDM of one of the group's CPEs.
func (g *Group) reach() engine.Time {
	if mpe := g.machine.MPE; g != mpe.group {
		return g.machine.costs.mailbox + mpe.controller.Remote
	}
	return g.machine.costs.mailbox
}
