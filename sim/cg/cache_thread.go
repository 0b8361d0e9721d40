package cg

import (
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
)

// On a Quiet machine, nothing that the MPE does next depends on how long it has stalled. So
// its accesses can be queued, and go through its caches in the same order on a second host thread.
//
// While they are queued, a twin of the MPE owns its caches and the controller, and the MPE's own
// time and counters lack the stalls. The threads share only batches, which channels pass to and fro.

const (
	// A batch is sent once it weighs this much, which is about 0.1 ms of work. An order, a stream
	// and a line weigh one each, so all batches together hold at most about 30 MB.
	batchWeight = 1 << 12
	mostBatches = 64
	// queuedAhead is how much longer the MPE computes between Syncs, each of which empties the queue.
	queuedAhead = 300 * mostAhead
	// Whether a queue pays is judged after a trial, and again after many batches, or after some stretches without one.
	trialBatches, manyBatches, mostRefusals = 4, 2048, 256
)

// cacheThread is the MPE's end of the queue.
type cacheThread struct {
	twin      *twin
	lineShift uint
	filling   *batch
	spare     []*batch
	out       int         // batches that the second thread has
	todo      chan *batch // nil until that thread has started
	done      chan *batch

	tally tally
	// The batches that a queue may still send, the stretches to do without one, and how many those were last time.
	allowed, refusals, patience int
}

// tally is what a queue has held.
type tally struct{ orders, weight, debts int64 }

// paid reports whether the queue was long, and more than single accesses that hit, which are made as soon as queued.
func (t tally) paid() bool {
	return t.weight > batchWeight && (t.weight > 2*t.orders || 8*t.debts > t.orders)
}

// batch is some orders, with their lists end to end, and the stalls that they have come to.
type batch struct {
	orders   []order
	streams  []memory.Stream
	counters []*Counters // of the streams, in walks that have them
	loads    []uint64
	weight   int64
	debts    []debt
}

// order is a call for the twin to make. The comment on each kind names its value, length and flag.
type order struct {
	kind          orderKind
	flag          bool
	listed        int32       // its share of the streams or loads
	at            engine.Time // less all stalls since the queue began
	value, length int64
	counters      *Counters
}

type orderKind uint8

const (
	accessOrder     orderKind = iota // address, size, write
	walkOrder                        // time of a trip, trips, whether each stream has counters
	loadsOrder                       // work of a trip, size
	prefetchOrder                    // flag: on
	overlapOrder                     // value: reach; flag: chases
	gatherOrder                      // value: work
	endOverlapOrder                  // nothing
)

// debt is the stalls and misses that are owed to some counters.
type debt struct {
	counters *Counters
	time     engine.Time
	misses   int64
}

// AllowCacheThread lets QueueAccesses use a second host thread.
func (m *Machine) AllowCacheThread() {
	m.cacheThread = &cacheThread{
		twin: &twin{}, filling: &batch{}, allowed: trialBatches,
		lineShift: memory.Log2(m.Config.Chip.Host.LineBytes),
	}
}

// QueueAccesses is SettleCaches for before a stretch that could be recorded. It
// may leave the MPE's stalls unknown until the next SettleCaches or Sync.
func (m *Machine) QueueAccesses() {
	c, q := m.MPE, m.cacheThread
	if c.queue != nil && q.allowed > 0 {
		return
	}
	m.SettleCaches()
	switch {
	case q == nil:
	case q.refusals > 0:
		q.refusals--
	case m.Quiet() && !slices.ContainsFunc(m.Groups, (*Group).hasOtherEvents):
		q.twin.imitate(c)
		c.queue, c.leeway, q.tally = q, queuedAhead, tally{}
	}
}

// Queues reports whether the MPE's accesses are being queued.
func (m *Machine) Queues() bool { return m.MPE.queue != nil }

func (g *Group) hasOtherEvents() bool {
	if g == g.machine.MPE.group {
		return g.timeline.Pending() > 1
	}
	return g.timeline.Next() < engine.Never
}

// endQueue waits for the queued accesses, if there are any, and charges their stalls.
func (c *Core) endQueue() {
	if c.queue != nil {
		c.queue.end(c)
	}
}

func (q *cacheThread) end(c *Core) {
	for q.out > 0 {
		q.spare = append(q.spare, q.receive())
	}
	q.twin.carryOut(q.filling) // sooner done than sent
	q.book(q.filling)
	twin := &q.twin.Core
	c.Usage.Add(twin.Usage, Usage{})
	c.ahead += twin.Usage.Memory
	c.caches.overlap = twin.caches.overlap
	c.queue, c.leeway = nil, 0
	if q.tally.paid() {
		q.allowed, q.patience = manyBatches, 0
	} else {
		q.allowed, q.patience = trialBatches, min(2*q.patience+1, mostRefusals)
	}
	q.refusals = q.patience
}

// StopCacheThread undoes AllowCacheThread.
func (m *Machine) StopCacheThread() {
	m.MPE.endQueue()
	if q := m.cacheThread; q != nil && q.todo != nil {
		close(q.todo)
	}
	m.cacheThread = nil
}

// add begins an order, in place. The fields that its kind does not use keep old values.
func (q *cacheThread) add(kind orderKind, value int64, flag bool) *order {
	b := q.filling
	b.orders = slices.Grow(b.orders, 1)[:len(b.orders)+1]
	o := &b.orders[len(b.orders)-1]
	o.kind, o.value, o.flag = kind, value, flag
	return o
}

// tell queues an order that takes no time.
func (q *cacheThread) tell(kind orderKind, value engine.Time, flag bool) {
	q.add(kind, int64(value), flag)
	q.weigh(1)
}

func (q *cacheThread) access(c *Core, addr memory.Addr, size int64, write bool) {
	o := q.add(accessOrder, int64(addr), write)
	o.at, o.length, o.counters = c.now+c.ahead, size, c.Counters
	q.weigh(1 + size>>(q.lineShift&63))
}

func (q *cacheThread) walk(c *Core, streams []memory.Stream, trips int) {
	b, h := q.filling, &c.caches
	b.streams = append(b.streams, streams...)
	if h.streamCounters != nil {
		b.counters = append(b.counters, h.streamCounters[:len(streams)]...)
	}
	o := q.add(walkOrder, int64(h.perTrip), h.streamCounters != nil)
	o.at, o.length, o.listed, o.counters = c.now+c.ahead, int64(trips), int32(len(streams)), c.Counters
	c.ahead += h.perTrip * engine.Time(trips)
	var moved int64
	for i := range streams {
		moved += min(max(streams[i].Stride, -streams[i].Stride), 1<<(q.lineShift&63))
	}
	q.weigh(1 + int64(len(streams)) + moved*int64(trips)>>(q.lineShift&63))
}

// QueueGather queues a whole series of loads, each with its Gather, if the MPE's accesses are
// queued and GatherHits would serve. It reports whether it did.
func (c *Core) QueueGather(base uint64, offsets []uint64, size int64, work engine.Time) bool {
	q := c.queue
	if q == nil || !c.gathersQuickly(size) || c.machine.Check.Watching() {
		return false
	}
	b := q.filling
	loads := slices.Grow(b.loads, len(offsets))
	room := loads[len(loads):][:len(offsets)]
	var bits uint64
	for i, offset := range offsets {
		room[i] = base + offset
		bits |= base + offset
	}
	if bits >= uint64(memory.Limit) {
		return false
	}
	b.loads = loads[:len(loads)+len(offsets)]
	o := q.add(loadsOrder, int64(work), false)
	o.at, o.length, o.listed, o.counters = c.now+c.ahead, size, int32(len(offsets)), c.Counters
	q.weigh(1 + int64(len(offsets))/2)
	return true
}

// weigh follows each order.
func (q *cacheThread) weigh(weight int64) {
	q.filling.weight += weight
	if q.filling.weight >= batchWeight {
		q.send()
	}
}

func (q *cacheThread) send() {
	if q.todo == nil {
		q.todo, q.done = make(chan *batch, mostBatches), make(chan *batch, mostBatches)
		go q.twin.serve(q.todo, q.done)
	}
	q.todo <- q.filling
	q.out++
	q.allowed--
	switch last := len(q.spare) - 1; {
	case len(q.done) > 0 || q.out == mostBatches:
		q.filling = q.receive()
	case last >= 0:
		q.filling, q.spare = q.spare[last], q.spare[:last]
	default:
		q.filling = &batch{}
	}
}

func (q *cacheThread) receive() *batch {
	b := <-q.done
	q.out--
	q.book(b)
	return b
}

// book gives the counters their stalls, and empties the batch. Those are sums, so it does not matter when.
func (q *cacheThread) book(b *batch) {
	q.tally.orders += int64(len(b.orders))
	q.tally.weight += b.weight
	q.tally.debts += int64(len(b.debts))
	for _, d := range b.debts {
		d.counters.Memory += d.time
		d.counters.Misses += d.misses
	}
	*b = batch{
		orders: b.orders[:0], streams: b.streams[:0], counters: b.counters[:0], loads: b.loads[:0],
		debts: b.debts[:0],
	}
}
