package cg

import (
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
)

// Signal is the one way to wait: cores sleep on it until a condition holds, and
// whoever changes what the condition reads notifies it. Polling thus costs no
// host time, and a deadlock is simply a timeline with nothing on it.
type Signal struct {
	sleepers []*Core
	notified engine.Time
}

// Reason is what a core waits for, completing "CPE 3 ...".
type Reason string

func (r Reason) String() string { return string(r) }

// Await sleeps until ready holds, and counts the time as waiting. If other
// groups notify the signal, SyncMachine must come first.
func (c *Core) Await(s *Signal, reason fmt.Stringer, ready func() bool) {
	c.await(s, reason, &c.Usage.Waiting, ready)
}

func (c *Core) await(s *Signal, reason fmt.Stringer, cause *engine.Time, ready func() bool) {
	c.Sync()
	for !ready() {
		if c.Threads.Shared() {
			c.Threads.sharing.await(s, ready, func() { c.sleep(reason, cause) })
			continue
		}
		s.addSleeper(c, ready)
		c.sleep(reason, cause)
	}
	// A group that ran apart may have got there at a time that is still to come here.
	if s.notified > c.now {
		c.spend(cause, s.notified-c.now)
		c.Sync()
	}
}

// Notify wakes the sleepers whose condition now holds.
func (s *Signal) Notify(now engine.Time) {
	s.notified = max(s.notified, now)
	s.sleepers = slices.DeleteFunc(s.sleepers, func(c *Core) bool {
		ready := c.ready()
		if ready {
			c.wake(now)
		}
		return ready
	})
}

func (c *Core) sleep(reason fmt.Stringer, cause *engine.Time) {
	since := c.now
	c.fallAsleep(reason, since)
	c.suspend()
	c.waitingFor = nil
	c.Announce(Event{Kind: Wakes, At: c.now})
	c.book(cause, c.now-since)
}

func (s *Signal) addSleeper(c *Core, ready func() bool) {
	c.ready, c.sleepsOn = ready, s
	s.sleepers = append(s.sleepers, c)
}

func (s *Signal) removeSleeper(c *Core) {
	s.sleepers = slices.DeleteFunc(s.sleepers, func(other *Core) bool { return other == c })
}

func (c *Core) fallAsleep(reason fmt.Stringer, now engine.Time) {
	c.waitingFor = reason
	c.Announce(Event{Kind: Sleeps, At: now, Name: brief(reason)})
	c.timeline.Schedule(c.slot, engine.Never)
}

const waitsForTransfer = "waits for a transfer"

// brief words a reason without the figures that a finding would give, which are slow to format.
func brief(reason fmt.Stringer) string {
	switch r := reason.(type) {
	case Reason:
		return string(r)
	case *replyCount:
		return waitsForTransfer
	}
	return "waits"
}

func (c *Core) wake(at engine.Time) {
	c.timeline.Schedule(c.slot, max(at, c.now, c.timeline.Now()))
	c.machine.reached(c.group)
}
