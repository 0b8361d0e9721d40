package cg

import (
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/spin"
)

// A loop that spends time between its looks cannot sleep on a Signal without
// losing that time. So it really spins, and is put to sleep only once it is
// certain that nothing will end it.

// idlePeriod is the machine's watch for a time in which every thread sleeps or spins.
type idlePeriod struct {
	spin.IdlePeriod
	endless bool
	never   Signal // that the spinners then sleep on
}

// Spins says that the core has made a round of trips of a loop which will go the
// same way for as long as no other core acts. First says that it does not follow
// straight on that of the last call. It does not return if no other core ever will.
func (c *Core) Spins(reason fmt.Stringer, first bool) {
	c.Threads.Pass()
	c.SyncMachine()
	state, m := &c.spinState, c.machine
	if c.Threads.sharing != nil {
		state = &c.Threads.sharing.turns[0].spinState
	}
	state.EndRound(first)
	if !m.idle.endless && m.idle.Lasts(m.threadStates()) {
		m.idle.endless = !m.lookAgain()
	}
	if m.idle.endless {
		c.Await(&m.idle.never, reason, func() bool { return false })
	}
}

// repeatedDMAs follows a spinning loop that makes transfers.
type repeatedDMAs struct {
	spinning bool
	// digest is of this round's addresses and of the bytes that it put, and last of the round before.
	digest, last uint32
}

func (c transferPort) digestDMA(d DMA) {
	r := &c.repeatedDMAs
	place := fmt.Append(nil, d.Main.Addr(), d.Main.Size, d.Local.Addr())
	r.digest = crc32.Update(r.digest, crc32.IEEETable, place)
	if d.Put {
		r.digest = crc32.Update(r.digest, crc32.IEEETable, c.LDM.Bytes(d.Local.Addr(), d.Local.Size))
	}
}

// SpinsOnTransfers is Spins for a loop that makes DMAs. A round counts only if they are those of the round before.
func (c *Core) SpinsOnTransfers(reason fmt.Stringer, first bool) {
	r := &c.repeatedDMAs
	first = first || r.digest != r.last
	*r = repeatedDMAs{spinning: true, last: r.digest}
	c.Spins(reason, first)
}

// threadStates describes every thread, or is nil if something is plainly at work.
func (m *Machine) threadStates() (states []spin.ThreadState) {
	events := 0
	for _, g := range m.Groups {
		events += g.timeline.Pending()
	}
	transferring := false
	for c := range m.Cores {
		if c.repeatedDMAs.spinning && (c.waitingFor == nil || c.flying > 0) {
			states, transferring = append(states, c.spinState.Now(false)), true
			continue
		}
		if c.flying > 0 {
			return nil
		}
		if !c.Running() || c.waitingFor != nil {
			states = append(states, c.spinState.AsleepSince(c.now))
			continue
		}
		events--
		if c.Threads.sharing == nil {
			states = append(states, c.spinState.Now(false))
			continue
		}
		byNumber := func(a, b *turn) int { return a.number - b.number }
		for _, t := range slices.SortedFunc(slices.Values(c.Threads.sharing.turns), byNumber) {
			states = append(states, t.spinState.Now(!t.canRun()))
		}
	}
	if events > 0 && !transferring { // a transfer is under way, or a sleeper is about to wake
		return nil
	}
	return states
}

// replyLoads is a run of loads that find one reply word unchanged.
type replyLoads struct {
	addr  memory.Addr
	value int32
	trips spin.Trips
}

// countSpin puts a CPE to sleep that keeps loading a reply word in a loop which
// is no plain poll, so that a count which never comes is a deadlock there too.
func (c *Core) countSpin(addr memory.Addr) {
	loads := &c.replyLoads
	if !c.Check.IsReply(addr) {
		*loads = replyLoads{}
		return
	}
	value := c.LDM.Word(addr)
	if loads.addr != addr || loads.value != value {
		*loads = replyLoads{addr: addr, value: value}
	}
	loads.trips++
	if loads.trips.Waits() {
		reason := Reason(fmt.Sprintf("spins on a reply word that stays at %d", value))
		c.PollLDM(reason, func() bool { return c.LDM.Word(addr) != value })
	}
}
