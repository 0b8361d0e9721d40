package openmp

import (
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
)

const (
	// commandBytes holds a function, its argument and the number of threads.
	commandBytes = 24
)

// forkGroup is an initial thread and the CPEs that wait for it to fork them.
//
// A command goes by RMA down column 0 and along the rows. It reaches other
// groups, and all CPEs of a chip with no RMA, through a word of main memory.
// The fork group joins in a row and a column sync, and across groups on another word.
type forkGroup struct {
	*region
	span
	number, teams int // of the first team that it runs
	leagueSize    int // how many fork groups the league has

	command      command
	forks, joins int
}

// command is what every CPE of a fork group is to do. The zero command dismisses them.
type command struct {
	beforeJoin func(*cores.CPE)
	// afterJoin, if there is one, is the fork group's last.
	afterJoin func(*cores.CPE)
}

// mailboxes is the LDM through which commands travel.
type mailboxes struct {
	command mem.Span
	reply   memory.Addr
	counts  []int32 // of each rank's reply word
}

func newMailboxes(mpe *cores.MPE) *mailboxes {
	return &mailboxes{
		command: mpe.Static("fork mailbox", commandBytes),
		reply:   mpe.Static("reply word", memory.WordBytes).Addr(),
		counts:  make([]int32, mpe.Groups()*mpe.CPEs()),
	}
}

func (r *region) newForkGroup(s span, number, teams int) *forkGroup {
	return &forkGroup{region: r, span: s, number: number, teams: teams, leagueSize: 1}
}

// run runs body on the fork group's first CPE, while the others carry out its commands.
func (g *forkGroup) run(c *cores.CPE, body func(*Thread)) {
	if c.Rank() != g.first {
		g.serve(c)
		return
	}
	g.initialTeam(g.first, g.number, g.teams).run(c, func(t *Thread) {
		t.forks = g
		body(t)
		t.forks.send(c, command{})
	})
}

func (g *forkGroup) serve(c *cores.CPE) {
	for forks := 1; ; forks++ {
		cmd := g.receive(c, forks)
		if cmd.beforeJoin == nil {
			return
		}
		cmd.beforeJoin(c)
		g.join(c)
		if cmd.afterJoin != nil {
			cmd.afterJoin(c)
			return
		}
	}
}

// fork has the fork group, its first CPE included, carry out a command up to the join.
func (g *forkGroup) fork(c *cores.CPE, cmd command) {
	g.send(c, cmd)
	cmd.beforeJoin(c)
	g.join(c)
}

func (g *forkGroup) hasRMA() bool { return g.runtime.mpe.Process().Machine.Config.Chip.RMA.Present }

func (g *forkGroup) spansGroups() bool { return g.size > g.runtime.mpe.CPEs() }

// inGroup is the fork group's CPEs in one group, by their numbers there.
func (g *forkGroup) inGroup() span {
	cpes := g.runtime.mpe.CPEs()
	return span{g.first % cpes, min(g.size, cpes)}
}

func (g *forkGroup) send(c *cores.CPE, cmd command) {
	c.Overhead(c.Sim().Runtime().CommandInstructions)
	if g.spansGroups() || !g.hasRMA() {
		c.Sim().Atomic(0, g.runtime.word(g.first, forkWord), wordBytes, cg.Releases, func() bool {
			g.command = cmd
			g.forks++
			return true
		})
	} else {
		g.command = cmd
	}
	if g.hasRMA() {
		g.relay(c)
	}
}

func (g *forkGroup) receive(c *cores.CPE, forks int) command {
	sim, boxes := c.Sim(), g.runtime.mailboxes
	if g.hasRMA() && c.ID() != g.inGroup().first {
		boxes.counts[c.Rank()]++
		sim.Park(boxes.reply, boxes.counts[c.Rank()])
	} else {
		acquireWhen(sim, g.runtime.word(g.first, forkWord), cg.Parked, func() bool { return g.forks >= forks })
	}
	if g.hasRMA() {
		g.relay(c)
	}
	c.Overhead(c.Sim().Runtime().CommandInstructions)
	return g.command
}

// relay passes a command on, if the CPE is the head of a row.
func (g *forkGroup) relay(c *cores.CPE) {
	if c.ID()%chip.Columns != 0 {
		return
	}
	const rest, heads = 1<<chip.Columns - 2, 0x0101010101010100
	boxes, local := g.runtime.mailboxes, g.inGroup()
	count, members := &boxes.counts[c.Rank()], (uint64(1)<<local.size-1)<<local.first
	forward := func(peers uint64) {
		peers &= members
		if peers != 0 {
			c.Sim().StartRMA(cg.RMA{
				Local: boxes.command, Remote: boxes.command, Peers: peers,
				LocalReply: boxes.reply, RemoteReply: boxes.reply,
			})
			*count++
		}
	}
	if c.ID() == local.first {
		forward(heads << c.ID())
	}
	forward(rest << c.ID())
	c.Sim().WaitReply(boxes.reply, *count)
}

func (g *forkGroup) join(c *cores.CPE) {
	local := g.inGroup()
	c.SyncClosing(local.first, local.size)
	if !g.spansGroups() || c.ID() != 0 {
		return
	}
	word := g.runtime.word(g.first, joinWord)
	if c.Rank() == g.first {
		acquireWhen(c.Sim(), word, "waits for the other core groups", func() bool {
			return g.joins == g.forks*(g.Groups-1)
		})
		return
	}
	c.Sim().Atomic(0, word, wordBytes, cg.Releases, func() bool {
		g.joins++
		return true
	})
}

// acquireWhen polls a word of main memory until an atomic on it has made ready hold.
func acquireWhen(sim *cg.Core, word memory.Addr, reason cg.Reason, ready func() bool) {
	sim.AwaitWord(word, reason, ready)
	sim.Atomic(0, word, wordBytes, cg.Acquires, func() bool { return false })
}
