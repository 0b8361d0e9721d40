package cg

import (
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
)

// A loop that spends time between its looks cannot sleep on a Signal without
// losing that time. So it really spins, and is put to sleep only once it is
// certain that nothing will end it.

// vigil is a thread's record of its spinning.
type vigil struct {
	spell  int // changes whenever the thread has done anything else
	rounds int // of trips in vain, in this spell
}

// pose is how a thread was found: asleep since some time, or else spinning.
type pose struct {
	thread *vigil
	number int // among the threads of its core
	asleep bool
	since  engine.Time
	vigil
}

// lull is a time in which every thread sleeps or spins.
type lull struct {
	began    []pose
	hopeless bool
	never    Signal // that the spinners then sleep on
}

// Spins says that the core has made some trips of a loop which will go the same
// way for as long as no other core acts. First says that they do not follow
// straight on those of the last call. It does not return if no other core ever will.
func (c *Core) Spins(reason fmt.Stringer, first bool) {
	c.Threads.Pass()
	c.SyncMachine()
	v, m := &c.vigil, c.machine
	if c.Threads.sharing != nil {
		v = &c.Threads.sharing.turns[0].vigil
	}
	if first {
		*v = vigil{spell: v.spell + 1}
	}
	v.rounds++
	m.lull.hopeless = m.lull.hopeless || m.lull.lasts(m.poses()) && !m.lookAgain()
	if m.lull.hopeless {
		c.Await(&m.lull.never, reason, func() bool { return false })
	}
}

// lasts reports whether no sleeper has woken while every spinner made a whole round.
func (l *lull) lasts(now []pose) bool {
	unbroken := func(a, b pose) bool {
		a.rounds = b.rounds
		return a == b
	}
	if now == nil || !slices.EqualFunc(l.began, now, unbroken) {
		l.began = now
		return false
	}
	// The round that was under way may have looked before the lull began.
	return slices.EqualFunc(l.began, now, func(a, b pose) bool { return a.asleep || b.rounds >= a.rounds+2 })
}

// poses describes every thread, or is nil if something is plainly at work.
func (m *Machine) poses() (poses []pose) {
	events := 0
	for _, g := range m.Groups {
		events += g.timeline.Pending()
	}
	for c := range m.Cores {
		if !c.Running() || c.waitingFor != nil {
			poses = append(poses, pose{thread: &c.vigil, asleep: true, since: c.now})
			continue
		}
		events--
		if c.Threads.sharing == nil {
			poses = append(poses, pose{thread: &c.vigil, vigil: c.vigil})
			continue
		}
		own := len(poses)
		for _, t := range c.Threads.sharing.turns {
			poses = append(poses, pose{thread: &t.vigil, asleep: !t.canRun(), vigil: t.vigil, number: t.number})
		}
		slices.SortFunc(poses[own:], func(a, b pose) int { return a.number - b.number })
	}
	if events > 0 { // a transfer is under way, or a sleeper is about to wake
		return nil
	}
	return poses
}

// spin is a run of loads that find one word of LDM unchanged.
type spin struct {
	addr  memory.Addr
	value int32
	loads int
}

// LongSpin is far more than a program looks at a word that it has already seen arrive.
const LongSpin = 1 << 18

// countSpin puts a CPE to sleep that keeps loading a reply word in a loop which
// is no plain poll, so that a count which never comes is a deadlock there too.
func (c *Core) countSpin(addr memory.Addr) {
	if !c.Check.IsReply(addr) {
		c.spin = spin{}
		return
	}
	value := c.LDM.Word(addr)
	if c.spin.addr != addr || c.spin.value != value {
		c.spin = spin{addr: addr, value: value}
	}
	c.spin.loads++
	if c.spin.loads > LongSpin {
		reason := Reason(fmt.Sprintf("spins on a reply word that stays at %d", value))
		c.PollLDM(reason, func() bool { return c.LDM.Word(addr) != value })
	}
}
