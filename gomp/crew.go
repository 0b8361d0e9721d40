package gomp

import (
	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
)

const (
	// orderBytes holds a function, its argument and the number of threads.
	orderBytes = 24
	// orderInstructions is the length of packing or unpacking them.
	orderInstructions = 12
)

// crew is an initial thread and the CPEs that wait for it to fork them.
//
// An order goes by RMA down column 0 and along the rows. It reaches other
// groups, and all CPEs of a chip with no RMA, through a word of main memory.
// The crew joins in a row and a column sync, and across groups on another word.
type crew struct {
	*region
	span
	number, teams int // of the first team that it runs
	crews         int // in the league

	order        order
	forks, joins int
}

// order is what every CPE of a crew is to do. The zero order dismisses them.
type order struct {
	beforeJoin func(*athread.CPE)
	// afterJoin, if there is one, is the crew's last.
	afterJoin func(*athread.CPE)
}

// mailboxes is the LDM through which orders travel.
type mailboxes struct {
	order  mem.Span
	reply  memory.Addr
	counts []int32 // of each rank's reply word
}

func newMailboxes(mpe *athread.MPE) *mailboxes {
	return &mailboxes{
		order:  (*cores.MPE)(mpe).Static("fork mailbox", orderBytes),
		reply:  (*cores.MPE)(mpe).Static("reply word", memory.WordBytes).Addr(),
		counts: make([]int32, mpe.Groups()*mpe.CPEs()),
	}
}

func (r *region) newCrew(s span, number, teams int) *crew {
	return &crew{region: r, span: s, number: number, teams: teams, crews: 1}
}

// work runs body on the crew's first CPE, while the others follow its orders.
func (w *crew) work(c *athread.CPE, body func(*Thread)) {
	if c.Rank() != w.first {
		w.follow(c)
		return
	}
	w.initialTeam(w.first, w.number, w.teams).run(c, func(t *Thread) {
		t.crew = w
		body(t)
		t.crew.send(c, order{})
	})
}

func (w *crew) follow(c *athread.CPE) {
	for forks := 1; ; forks++ {
		o := w.receive(c, forks)
		if o.beforeJoin == nil {
			return
		}
		o.beforeJoin(c)
		w.join(c)
		if o.afterJoin != nil {
			o.afterJoin(c)
			return
		}
	}
}

// fork has the crew, its first CPE included, carry out an order up to the join.
func (w *crew) fork(c *athread.CPE, o order) {
	w.send(c, o)
	o.beforeJoin(c)
	w.join(c)
}

func (w *crew) hasRMA() bool { return w.runtime.mpe.Process().Machine.Config.Chip.RMA.Present }

func (w *crew) spansGroups() bool { return w.size > w.runtime.mpe.CPEs() }

// inGroup is the crew's CPEs in one group, by their numbers there.
func (w *crew) inGroup() span {
	cpes := w.runtime.mpe.CPEs()
	return span{w.first % cpes, min(w.size, cpes)}
}

func (w *crew) send(c *athread.CPE, o order) {
	c.Overhead(orderInstructions)
	if w.spansGroups() || !w.hasRMA() {
		c.Sim().Atomic(0, w.runtime.word(w.first, forkWord), wordBytes, cg.Releases, func() bool {
			w.order = o
			w.forks++
			return true
		})
	} else {
		w.order = o
	}
	if w.hasRMA() {
		w.relay(c)
	}
}

func (w *crew) receive(c *athread.CPE, forks int) order {
	sim, boxes := c.Sim(), w.runtime.mailboxes
	if w.hasRMA() && c.ID() != w.inGroup().first {
		boxes.counts[c.Rank()]++
		sim.Park(boxes.reply, boxes.counts[c.Rank()])
	} else {
		acquireWhen(sim, w.runtime.word(w.first, forkWord), cg.Parked, func() bool { return w.forks >= forks })
	}
	if w.hasRMA() {
		w.relay(c)
	}
	c.Overhead(orderInstructions)
	return w.order
}

// relay passes an order on, if the CPE is the head of a row.
func (w *crew) relay(c *athread.CPE) {
	if c.Column() != 0 {
		return
	}
	const rest, heads = 1<<chip.Columns - 2, 0x0101010101010100
	boxes, local := w.runtime.mailboxes, w.inGroup()
	count, members := &boxes.counts[c.Rank()], (uint64(1)<<local.size-1)<<local.first
	forward := func(peers uint64) {
		peers &= members
		if peers != 0 {
			c.Sim().StartRMA(cg.RMA{Local: boxes.order, Remote: boxes.order, Peers: peers, LocalReply: boxes.reply, RemoteReply: boxes.reply})
			*count++
		}
	}
	if c.ID() == local.first {
		forward(heads << c.ID())
	}
	forward(rest << c.ID())
	c.Sim().WaitReply(boxes.reply, *count)
}

func (w *crew) join(c *athread.CPE) {
	local := w.inGroup()
	(*cores.CPE)(c).SyncClosing(local.first, local.size)
	if !w.spansGroups() || c.ID() != 0 {
		return
	}
	word := w.runtime.word(w.first, joinWord)
	if c.Rank() == w.first {
		acquireWhen(c.Sim(), word, "waits for the other core groups", func() bool { return w.joins == w.forks*(w.groups-1) })
		return
	}
	c.Sim().Atomic(0, word, wordBytes, cg.Releases, func() bool {
		w.joins++
		return true
	})
}

// acquireWhen polls a word of main memory until an atomic on it has made ready hold.
func acquireWhen(sim *cg.Core, word memory.Addr, reason cg.Reason, ready func() bool) {
	sim.AwaitWord(word, reason, ready)
	sim.Atomic(0, word, wordBytes, cg.Acquires, func() bool { return false })
}
