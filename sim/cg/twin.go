package cg

import (
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
)

// twin carries out the MPE's queued accesses. It has no timeline and no checks, and it never
// follows a pointer to the MPE's counters. Of the machine it reads only what requests change.
type twin struct {
	Core
	own       Counters
	perStream []*Counters
}

func (t *twin) imitate(mpe *Core) {
	t.ID, t.Pipeline.Compiler, t.machine, t.controller = mpe.ID, mpe.Pipeline.Compiler, mpe.machine, mpe.controller
	t.Usage, t.Counters, t.caches = Usage{}, &t.own, mpe.caches
	t.caches.core = &t.Core
}

func (t *twin) serve(todo <-chan *batch, done chan<- *batch) {
	for b := range todo {
		t.carryOut(b)
		done <- b
	}
}

func (t *twin) carryOut(b *batch) {
	streams, counters, loads := b.streams, b.counters, b.loads
	h := &t.caches
	for i := range b.orders {
		o := &b.orders[i]
		t.now, t.ahead = o.at, t.Usage.Memory
		switch o.kind {
		case accessOrder:
			h.l1.Access(memory.Addr(o.value), o.length, o.flag, h)
		case walkOrder:
			h.perTrip = engine.Time(o.value)
			if o.flag {
				t.walkOverLines(b, streams[:o.listed], int(o.length), counters)
				counters = counters[o.listed:]
			} else {
				h.walkOnMPE(streams[:o.listed], int(o.length))
			}
			streams = streams[o.listed:]
		case loadsOrder:
			t.gather(loads[:o.listed], o.length, engine.Time(o.value))
			loads = loads[o.listed:]
		case prefetchOrder:
			t.Prefetch(o.flag)
		case overlapOrder:
			t.Overlap(engine.Time(o.value), o.flag)
		case gatherOrder:
			t.Gather(engine.Time(o.value))
		case endOverlapOrder:
			t.EndOverlap()
		}
		b.owe(o.counters, &t.own)
	}
}

func (t *twin) walkOverLines(b *batch, streams []memory.Stream, trips int, counters []*Counters) {
	for len(t.perStream) < len(streams) {
		t.perStream = append(t.perStream, &Counters{})
	}
	t.caches.streamCounters = t.perStream
	t.caches.walkOnMPE(streams, trips)
	t.caches.streamCounters, t.Counters = nil, &t.own
	for i := range streams {
		b.owe(counters[i], t.perStream[i])
	}
}

func (t *twin) gather(loads []uint64, size int64, work engine.Time) {
	front := t.caches.l1.Front()
	for at := 0; at < len(loads); at++ {
		hits := frontHits(front, 0, loads[at:], size)
		at += hits
		t.Gather(work * engine.Time(hits+1))
		if at < len(loads) {
			t.caches.l1.Access(memory.Addr(loads[at]), size, false, &t.caches)
		}
	}
}

// owe moves what the twin has charged to its own counters into the batch.
func (b *batch) owe(to, from *Counters) {
	if from.Memory != 0 || from.Misses != 0 {
		b.debts = append(b.debts, debt{to, from.Memory, from.Misses})
		from.Memory, from.Misses = 0, 0
	}
}
