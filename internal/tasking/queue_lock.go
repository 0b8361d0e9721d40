package tasking

import (
	"math/bits"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/sim/cg"
)

// ticketLock is a queue's lock in main memory.
type ticketLock struct {
	tickets, serving int
	opened           cg.Signal
	unlock           func(now engine.Time) // serveNext, bound once
}

// ticket is a thread's place in the line for a lock.
type ticket struct {
	lock   *ticketLock
	number int
	waited bool
	// These are bound once, for closures would cost more than the steps save.
	draw   cg.Step
	served func() bool
}

// locked makes a change to a queue, which says how many entries it had to pass.
func (t *Thread) locked(p *pool, q *queue, change func() (passed int)) {
	t.Sim().Steps(t.lockStep(p, q))
	t.changeAndUnlock(p, q, change)
}

// lockStep returns the step with which the thread lines up for a queue. Once its steps are over, it has the lock.
func (t *Thread) lockStep(p *pool, q *queue) cg.Step {
	if p.onMPE {
		return arrive
	}
	k := &t.ticket
	if k.draw == nil {
		k.draw, k.served = t.drawTicket, func() bool { return k.lock.serving == k.number }
	}
	k.lock = &q.ticketLock
	return k.draw
}

// arrive is a last step, for what needs no more than the present time.
func arrive() cg.Step { return nil }

func (t *Thread) drawTicket() cg.Step {
	k := &t.ticket
	k.number = k.lock.tickets
	k.lock.tickets++
	k.waited = !k.served()
	if !k.waited {
		return nil
	}
	t.pay(cost{atomics: 1})
	t.Sim().AwaitLater(&k.lock.opened, cg.Reason("waits for the lock of a task queue"), k.served)
	return arrive
}

func (t *Thread) changeAndUnlock(p *pool, q *queue, change func() (passed int)) {
	if p.onMPE {
		change()
		t.sendWakeUps()
		return
	}
	taking := cost{atomics: 1}
	if t.ticket.waited {
		taking = cost{loads: 1}
	}
	// The queue's head is one load, and a search of its entries as many as one by halves takes.
	t.pay(taking.plus(cost{instructions: 15, loads: 1 + bits.Len(uint(change()))/2, stores: 2}))
	if q.unlock == nil {
		q.unlock = q.serveNext
	}
	t.Sim().Later(q.unlock)
	t.sendWakeUps()
	t.pay(cost{stores: 1})
}

func (l *ticketLock) serveNext(now engine.Time) {
	l.serving++
	l.opened.Notify(now)
}
