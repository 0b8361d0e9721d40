package dma

import (
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/chip"
)

// burst is the number of 128 B requests that an engine hands the controller at once.
const burst = 8

// Engine is a cluster's DMA engine. It works through its CPEs' transfers in
// order, at its own pace, and no further ahead of the controller than one burst.
type Engine struct {
	timeline          *engine.Timeline
	slot              engine.Slot
	controller        *memory.Controller
	get, put          direction
	interval, realign engine.Time
	ramp              engine.Time

	queue   []transfer
	first   int         // the transfer in hand
	free    engine.Time // when the next burst can go
	nextGet engine.Time // when another get can be taken on
}

type direction struct {
	latency  engine.Time // of a one-block transfer on an idle chip
	perBlock engine.Time
}

type transfer struct {
	requests
	done  func(engine.Time)
	ready engine.Time
	ramp  engine.Time // what the blocks of a get's first burst have added to its latency
	ends  engine.Time // when the bursts so far will be complete
}

// NewEngine puts a cluster's DMA engine on a group's timeline.
func NewEngine(p chip.DMA, cluster int, timeline *engine.Timeline, controller *memory.Controller) *Engine {
	hops := float64(cluster % (chip.Columns / 2))
	e := &Engine{
		timeline:   timeline,
		controller: controller,
		get:        direction{engine.Nanoseconds(p.GetNS + hops*p.GetHopNS), engine.Nanoseconds(p.GetBlockNS)},
		put:        direction{engine.Nanoseconds(p.PutNS), engine.Nanoseconds(p.PutBlockNS)},
		interval:   engine.Nanoseconds(p.GetIntervalNS),
		realign:    engine.Nanoseconds(p.RealignNS),
		ramp:       engine.Nanoseconds(p.GetRampNS),
	}
	e.slot = timeline.Add(e)
	return e
}

// Submit queues a transfer to or from a place, and calls done when it is complete.
// A put is complete when the controller has taken its last byte.
func (e *Engine) Submit(now engine.Time, place Place, write bool, done func(engine.Time)) {
	t := transfer{requests: newRequests(place, write), done: done, ready: now}
	if !write {
		t.ready = max(now, e.nextGet)
		e.nextGet = t.ready + e.interval
	}
	e.queue = append(e.queue, t)
	if len(e.queue) == e.first+1 {
		e.takeOn()
	}
}

// takeOn schedules the first burst of the next transfer.
func (e *Engine) takeOn() {
	if e.first > len(e.queue)/2 {
		e.queue, e.first = e.queue[:copy(e.queue, e.queue[e.first:])], 0
	}
	if e.first == len(e.queue) {
		e.timeline.Schedule(e.slot, engine.Never)
		return
	}
	t := &e.queue[e.first]
	if t.write {
		e.controller.Putting++
	} else {
		e.controller.Getting++
	}
	e.timeline.Schedule(e.slot, max(t.ready, e.free))
}

// Step sends the next burst of the transfer in hand.
func (e *Engine) Step(now engine.Time) {
	t := &e.queue[e.first]
	addr, isFirst := t.at, t.left == t.Size
	t.alone = e.controller.Getting+e.controller.Putting == 1
	blocks, service := t.take(burst, e.controller, e.controller.WholeWrite(e.controller.Putting))
	remote := e.controller.Book(addr, blocks, service)
	start := e.controller.Serve(now, service)

	way := e.get
	if t.write {
		way = e.put
	}
	flow := engine.Time(blocks) * way.perBlock
	e.free = max(now+flow, start)
	if !t.write {
		flow = max(flow, service)
	}
	if isFirst && !t.write {
		t.ramp = engine.Time(blocks-1) * e.ramp
	}
	t.ends = max(t.ends, start+flow-way.perBlock+way.latency+t.ramp+remote)
	if t.left > 0 {
		e.timeline.Schedule(e.slot, e.free)
		return
	}
	if t.write {
		e.controller.Putting--
		t.ends += e.realignment(t.Place)
	} else {
		e.controller.Getting--
	}
	e.timeline.At(t.ends, t.done)
	e.first++
	e.takeOn()
}

// realignment is what a put pays if it starts off a 64 B boundary, and runs over the next.
func (e *Engine) realignment(p Place) engine.Time {
	if off := int64(p.addr % halfBytes); off == 0 || off+p.Size <= halfBytes {
		return 0
	}
	return e.realign
}
