package engine

import "container/heap"

const (
	slotBits = 7
	slots    = 1 << slotBits
	idle     = uint64(Never)<<slotBits | (slots - 1)
)

// An Actor is a core or an engine. It has at most one event pending, and its
// Step must Schedule the next one, if only at Never.
type Actor interface {
	Step(now Time)
}

// Slot is an actor's place on its timeline. Equal times run in slot order.
type Slot uint8

// Timeline runs the events of one core group in order.
//
// With one event an actor, the queue is a tournament tree of fixed shape whose
// keys pack time and slot, so rescheduling is seven branch-free steps.
type Timeline struct {
	tree   [2 * slots]uint64
	actors []Actor
	now    Time
	until  Time
	calls  calls
}

// NewTimeline returns an empty timeline at time zero.
func NewTimeline() *Timeline {
	t := &Timeline{}
	for i := range t.tree {
		t.tree[i] = idle
	}
	// Callbacks take the first slot, so a core sees all that has landed by its time.
	t.calls.timeline, t.calls.slot = t, t.Add(&t.calls)
	return t
}

// Add gives an actor the next slot, with no event pending.
func (t *Timeline) Add(a Actor) Slot {
	if len(t.actors) == slots {
		panic("engine: too many actors on one timeline")
	}
	t.actors = append(t.actors, a)
	return Slot(len(t.actors) - 1)
}

// Schedule replaces the pending event of a slot.
func (t *Timeline) Schedule(s Slot, at Time) {
	key := uint64(at)<<slotBits | uint64(s)
	tree, i := &t.tree, uint8(s)|slots
	tree[i] = key
	for range slotBits {
		key = min(key, tree[i^1])
		i >>= 1
		tree[i] = key
	}
}

// Now is the time of the latest event to have started.
func (t *Timeline) Now() Time { return t.now }

// Next is the time of the earliest pending event, or Never.
func (t *Timeline) Next() Time { return Time(t.tree[1] >> slotBits) }

// Pending is the number of actors that have an event to come.
func (t *Timeline) Pending() (actors int) {
	for _, key := range t.tree[slots:] {
		if Time(key>>slotBits) < Never {
			actors++
		}
	}
	return actors
}

// Run steps actors until the next event is at or after until, or one of them calls Pause.
func (t *Timeline) Run(until Time) {
	t.until = until
	for {
		key := t.tree[1]
		at := Time(key >> slotBits)
		if at >= t.until {
			return
		}
		t.now = at
		t.actors[key%slots].Step(at)
	}
}

// Pause makes Run return after the current step.
func (t *Timeline) Pause() { t.until = 0 }

// Take starts the pending event of s if Run would start it next anyway. An
// actor that is already running saves two context switches that way.
func (t *Timeline) Take(s Slot) bool {
	if Slot(t.tree[1]%slots) != s || t.Next() >= t.until {
		return false
	}
	t.now = t.Next()
	return true
}

// At calls f at the given time, or now if that is past. Equal times run in the order of asking.
func (t *Timeline) At(at Time, f func(now Time)) {
	c := &t.calls
	c.asked++
	c.pending = append(c.pending, call{max(at, t.now), c.asked, f})
	heap.Fix(&c.pending, len(c.pending)-1)
	t.Schedule(c.slot, c.pending[0].at)
}

// DropCalls forgets those that At has been asked for.
func (t *Timeline) DropCalls() {
	t.calls.pending = t.calls.pending[:0]
	t.Schedule(t.calls.slot, Never)
}
