package mpi

import (
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/sim/cg"
)

// origin is a sender in a group. Its messages to a rank stay in order.
type origin struct {
	group  uint64
	source int64
}

// mailbox pairs each receive with the stamp of the message that the library gave it.
type mailbox struct {
	stamps   map[origin][]notice // that no receive has claimed
	receives []*operation        // that have no stamp, in the order of posting
	// settling says that a message may be on its way to one of them.
	settling bool
	sends    int64
	unmet    int // sends that wait for their receive
}

func (r *Rank) send(op *operation) {
	to := op.group.peers[op.peer]
	way := r.network.To(to)
	r.sends++
	r.outFree = later(r.outFree, op.posted).plus(way.Transfer(op.bytes))
	msg := notice{
		Subject: stamp, Meeting: meeting{op.group.id, op.tag, r.sends}, Source: int64(op.group.own),
		Bytes: op.bytes, Meets: op.kind == meetingSend, Ready: op.posted, Done: r.outFree.plus(way.Latency),
	}
	if msg.Meets {
		r.awaited[msg.Meeting] = op
		r.unmet++
	} else {
		op.time(op.posted, op.posted)
	}
	r.countSent(op.bytes, 1)
	r.p.Machine.MPE.Announce(cg.Event{
		Kind: cg.Sent, At: op.posted.At, Bytes: op.bytes, Peer: to, Serial: msg.Meeting.Serial,
	})
	r.post(to, msg, nil)
}

func (r *Rank) met(msg notice) {
	r.awaited[msg.Meeting].time(msg.Ready, msg.Done)
	delete(r.awaited, msg.Meeting)
	r.unmet--
}

func (r *Rank) expect(op *operation) {
	if op.peer == anything || op.tag == anything {
		r.unordered(op.name + " with a wildcard")
	}
	r.receives, r.settling = append(r.receives, op), true
	if r.mayFail() { // before anything can find it overdue
		r.matchOwn()
	}
}

func (op *operation) accepts(group uint64, e envelope) bool {
	return op.group.id == group && (op.peer == anything || op.peer == e.source) &&
		(op.tag == anything || op.tag == e.tag)
}

// offer is the earliest unclaimed stamp that a receive could take.
func (r *Rank) offer(op *operation) (best notice, found bool) {
	first, last := op.peer, op.peer
	if op.peer == anything {
		first, last = 0, int64(len(op.group.peers)-1)
	}
	for source := first; source <= last; source++ {
		for _, msg := range r.stamps[origin{op.group.id, source}] {
			if op.accepts(msg.Meeting.Group, envelope{source, msg.Meeting.Tag}) {
				if !found || msg.Done.At < best.Done.At {
					best, found = msg, true
				}
				break
			}
		}
	}
	return best, found && (op.peer != anything || best.Done.At <= r.doomOf(op).deadline)
}

func (m *mailbox) takeStamp(group uint64, e envelope) (notice, bool) {
	from := origin{group, e.source}
	queue := m.stamps[from]
	i := slices.IndexFunc(queue, func(msg notice) bool { return msg.Meeting.Tag == e.tag })
	if i < 0 {
		return notice{}, false
	}
	msg := queue[i]
	copy(queue[1:], queue[:i]) // it is usually near the front
	m.stamps[from] = queue[1:]
	if len(queue) == 1 {
		delete(m.stamps, from)
	}
	return msg, true
}

// match times the receives that the library has finished. One must wait its turn if an
// earlier one could have had the same envelope, for that one then has the earlier stamp.
func (r *Rank) match() {
	if r.mayFail() {
		r.matchOwn()
		return
	}
	var unsettled []*operation
	r.receives = slices.DeleteFunc(r.receives, func(op *operation) bool {
		if _, offered := r.offer(op); !offered {
			return false
		}
		e, finished := r.wire.finished(op)
		if finished &&
			!slices.ContainsFunc(unsettled, func(earlier *operation) bool { return earlier.accepts(op.group.id, e) }) {
			if msg, found := r.takeStamp(op.group.id, e); found {
				r.deliver(op, msg)
				return true
			}
		}
		unsettled = append(unsettled, op)
		return false
	})
	r.settling = unsettled != nil
}

// deliver times a receive. A send that waits for it asks first, and its data follows the answer.
func (r *Rank) deliver(op *operation, msg notice) {
	op.message, op.finished = msg, true
	op.written.bytes = min(op.written.bytes, uint64(msg.Bytes))
	op.time(msg.Ready, msg.Done)
	if msg.Meets {
		way := r.network.To(int(msg.From))
		op.done = later(msg.Done, op.posted.plus(way.Transfer(msg.Bytes))).plus(2 * way.Latency)
		if op.done.At <= r.diesAt {
			r.post(int(msg.From), notice{Subject: receipt, Meeting: msg.Meeting, Ready: op.posted, Done: op.done}, nil)
		}
	}
}

// probe returns an envelope, 0 if there is none, or a cause.
func (r *Rank) probe(f *process.Fiber, a *process.Args) uint64 {
	op := &operation{
		description: description{kind: receive, peer: int64(a[1]), tag: int64(a[2])}, group: r.groups[a[0]],
	}
	r.unordered(r.current.Name)
	op.posted = r.now()
	look := func() (bool, fmt.Stringer) {
		if r.failAtOnce(op) {
			return true, nil
		}
		op.message, op.timed = r.offer(op)
		if !op.timed {
			r.failIfDue(op)
			return op.timed, op
		}
		op.time(op.message.Ready, op.message.Done)
		if op.message.Meets { // only the request to send has to come
			op.done = op.ready.plus(r.network.To(int(op.message.From)).Latency)
		}
		return !r.settling, nil
	}
	if !r.await(f, a[3] != 0, look) || a[3] == 0 && op.done.At > r.now().At {
		return 0
	}
	r.reach(op.ready, op.done)
	if op.failure.cause != noCause {
		r.reason = op.failure
		return uint64(op.failure.cause)
	}
	return envelope{op.message.Source, op.message.Meeting.Tag}.packed()
}

func (r *Rank) cancel(_ *process.Fiber, a *process.Args) uint64 {
	r.unordered(r.current.Name)
	if op := r.operations[a[0]]; a[1] != 0 {
		r.receives = slices.DeleteFunc(r.receives, func(other *operation) bool { return other == op })
		op.kind, op.written, op.failure = untimed, span{}, doom{}
		op.time(op.posted, op.posted)
	}
	return 0
}
