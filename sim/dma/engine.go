package dma

import (
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/engine"
	"github.com/swrun/swrun/sim/memory"
)

// burst is the number of 128 B requests that an engine hands the controller at once.
const burst = 8

// Engine is a cluster's DMA engine. It works through its CPEs' transfers in
// order, splitting each into aligned 128 B requests.
type Engine struct {
	timeline   *engine.Timeline
	slot       engine.Slot
	controller *memory.Controller
	get, put   direction

	queue []job
	free  engine.Time
}

type direction struct {
	latency  engine.Time // of a one-block transfer on an idle chip
	perBlock engine.Time // the engine's own pace
}

type job struct {
	span  Span
	write bool
	done  func(engine.Time)
	sent  int64       // bytes requested so far
	ends  engine.Time // when those will have arrived
}

// NewEngine puts a DMA engine on a group's timeline.
func NewEngine(p chip.DMA, timeline *engine.Timeline, controller *memory.Controller) *Engine {
	e := &Engine{
		timeline:   timeline,
		controller: controller,
		get:        direction{engine.Nanoseconds(p.GetNS), engine.Nanoseconds(p.GetBlockNS)},
		put:        direction{engine.Nanoseconds(p.PutNS), engine.Nanoseconds(p.PutBlockNS)},
	}
	e.slot = timeline.Add(e)
	return e
}

// Submit queues a transfer to or from span, and calls done when it is complete.
func (e *Engine) Submit(now engine.Time, span Span, write bool, done func(engine.Time)) {
	e.queue = append(e.queue, job{span: span, write: write, done: done})
	if len(e.queue) == 1 {
		e.timeline.Schedule(e.slot, max(now, e.free))
	}
}

// Step sends the next burst of the oldest transfer.
func (e *Engine) Step(now engine.Time) {
	j := &e.queue[0]
	way := e.get
	if j.write {
		way = e.put
	}
	first, blocks, service := e.nextBurst(j)
	remote := e.controller.Book(first, blocks, service)
	start := e.controller.Serve(now, service)
	paced := engine.Time(blocks) * way.perBlock
	e.free = max(now+paced, start)
	j.ends = max(j.ends, start+max(paced, service)-way.perBlock+way.latency+remote)

	if j.sent == j.span.Size {
		e.timeline.At(j.ends, j.done)
		e.queue = append(e.queue[:0], e.queue[1:]...)
	}
	next := engine.Never
	if len(e.queue) > 0 {
		next = e.free
	}
	e.timeline.Schedule(e.slot, next)
}

// nextBurst splits off up to a burst of requests and sums their service.
func (e *Engine) nextBurst(j *job) (first memory.Addr, blocks int64, service engine.Time) {
	for ; blocks < burst && j.sent < j.span.Size; blocks++ {
		addr, left := j.span.Addr()+memory.Addr(j.sent), j.span.Size-j.sent
		if j.span.Strided() {
			addr += memory.Addr(j.sent / j.span.Block * j.span.Gap)
			left = min(left, j.span.Block-j.sent%j.span.Block)
		}
		if blocks == 0 {
			first = addr
		}
		block := addr &^ (memory.BlockBytes - 1)
		size := min(left, int64(block+memory.BlockBytes-addr))
		j.sent += size
		if j.write {
			service += e.controller.WriteService(uint32(memory.Range(addr, size).Words(block, block+memory.BlockBytes)))
		} else {
			service += e.controller.Read
		}
	}
	return first, blocks, service
}
