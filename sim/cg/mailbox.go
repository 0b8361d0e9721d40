package cg

import (
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
)

// Post has the MPE write data to a CPE's LDM and count up a reply word there.
// It does not wait for them to arrive. SyncMachine must come first.
func (c *Core) Post(to *Core, addr memory.Addr, data []byte, reply memory.Addr) {
	cl := &claim{
		transfer: &transfer{kind: "write of the MPE", issuer: c, issued: c.order.Release()},
		array:    to.LDM.Find(addr),
		from:     addr, to: addr + memory.Addr(len(data)), write: true, reply: reply,
	}
	to.claims = append(to.claims, cl)
	to.timeline.At(c.now+c.reach(to), func(now engine.Time) {
		copy(to.LDM.Bytes(addr, int64(len(data))), data)
		to.land(cl, now)
	})
	c.machine.reached(to.group)
}

// Publish counts up a word of the CPE's own LDM, for the MPE to Watch.
func (c *Core) Publish(word memory.Addr) {
	c.Sync()
	c.published = c.order.Release()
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
		c.Await(&cpe.publishing, Reason("waits for the CPEs"), func() bool { return int(cpe.LDM.Word(word)) >= counts[i] })
		c.order.Acquire(cpe.published)
		reading = max(reading, c.reach(cpe))
	}
	c.spend(&c.Usage.Waiting, reading)
}

// reach is how long the MPE takes to get at a CPE's LDM.
func (c *Core) reach(cpe *Core) engine.Time {
	if cpe.group != c.group {
		return c.machine.costs.mailbox + c.controller.Remote
	}
	return c.machine.costs.mailbox
}
