package engine

import "container/heap"

// calls is the actor that runs one-off callbacks.
type calls struct {
	timeline *Timeline
	slot     Slot
	pending  callHeap
	asked    uint64
}

type call struct {
	at    Time
	order uint64
	run   func(Time)
}

func (c *calls) Step(now Time) {
	first := c.pending[0]
	heap.Pop(&c.pending)
	next := Never
	if len(c.pending) > 0 {
		next = c.pending[0].at
	}
	c.timeline.Schedule(c.slot, next)
	first.run(now)
}

type callHeap []call

func (h callHeap) Len() int      { return len(h) }
func (h callHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h callHeap) Less(i, j int) bool {
	return h[i].at < h[j].at || h[i].at == h[j].at && h[i].order < h[j].order
}

func (h *callHeap) Push(x any) { *h = append(*h, x.(call)) }

// Pop returns nothing, because boxing the call would allocate.
func (h *callHeap) Pop() any {
	last := len(*h) - 1
	(*h)[last] = call{}
	*h = (*h)[:last]
	return nil
}
