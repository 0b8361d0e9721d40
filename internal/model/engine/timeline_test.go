package engine

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

type event struct {
	at   Time
	slot Slot
}

// hopper steps at each of its times in turn.
type hopper struct {
	timeline *Timeline
	slot     Slot
	times    []Time
	log      *[]event
}

func (h *hopper) Step(now Time) {
	*h.log = append(*h.log, event{now, h.slot})
	h.times = h.times[1:]
	h.timeline.Schedule(h.slot, h.times[0])
}

func TestEventsRunByTimeThenSlot(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	timeline := NewTimeline()
	var got, want []event
	for range slots - 1 {
		h := &hopper{timeline: timeline, log: &got}
		h.slot = timeline.Add(h)
		for at := Time(random.IntN(5)); at < 200; at += Time(1 + random.IntN(5)) {
			h.times, want = append(h.times, at), append(want, event{at, h.slot})
		}
		h.times = append(h.times, Never)
		timeline.Schedule(h.slot, h.times[0])
	}
	slices.SortFunc(want, func(a, b event) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.slot, b.slot)) })

	timeline.Run(100)
	if last := got[len(got)-1].at; last != 99 || timeline.Next() != 100 {
		t.Errorf("Run(100) stopped after %d, before %d", last, timeline.Next())
	}
	timeline.Run(Never)
	if !slices.Equal(got, want) {
		t.Error("the events ran out of order")
	}
}

func TestCallbacksOfOneTimeRunInTheOrderOfAsking(t *testing.T) {
	timeline := NewTimeline()
	var order []int
	for i, at := range []Time{30, 10, 30, 10, 20, 30} {
		timeline.At(at, func(Time) { order = append(order, i) })
	}
	timeline.Run(Never)
	if want := []int{1, 3, 4, 0, 2, 5}; !slices.Equal(order, want) {
		t.Errorf("order %v, want %v", order, want)
	}
}

func TestPauseEndsRunAfterTheStep(t *testing.T) {
	timeline := NewTimeline()
	timeline.At(1, func(Time) { timeline.Pause() })
	timeline.At(2, func(Time) { t.Error("ran on after Pause") })
	timeline.Run(Never)
	if timeline.Next() != 2 {
		t.Errorf("the next event is at %d, want 2", timeline.Next())
	}
}
