package openmp

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/cg"
)

// EnterOrdered opens an ordered section.
func (t *Thread) EnterOrdered() {
	if w := t.ordered; w != nil && w.sections > 0 {
		w.awaitTurn()
		t.Flush()
	}
}

// LeaveOrdered closes one. After a chunk's last, the next chunk may have its turn.
func (t *Thread) LeaveOrdered() {
	if w := t.ordered; w != nil && w.sections > 0 {
		t.Flush()
		w.sections--
		if w.sections == 0 {
			w.publish(func() { w.share.turn = w.to })
		}
	}
}

// passTurn ends a chunk some of whose trips had no ordered section.
func (w *Workshare) passTurn() {
	if w.sections > 0 {
		w.awaitTurn()
		w.publish(func() { w.share.turn = w.to })
	}
}

func (w *Workshare) awaitTurn() {
	if w.sections == w.to-w.from {
		acquireWhen(w.thread.Sim(), w.word(), "waits for the ordered sections of earlier trips", func() bool {
			return w.share.turn == w.from
		})
	}
}

func (w *Workshare) word() memory.Addr {
	tm := w.thread.team
	return tm.runtime.word(tm.first, turnWord)
}

func (w *Workshare) publish(change func()) {
	w.thread.Sim().Atomic(0, w.word(), wordBytes, cg.Releases, func() bool {
		change()
		return true
	})
}

// Doacross lets the trips of a shared loop wait for chosen earlier ones. A trip
// has steps, such as the trips of loops nested in it, which it runs in order.
type Doacross struct {
	loop   *Workshare
	posted *[]int // for each trip, how many of its steps are done
}

// Doacross must be called by the whole team, before the loop's first Next.
func (w *Workshare) Doacross() Doacross {
	t := w.thread
	if t.aloneOnMPE() {
		return Doacross{}
	}
	t.Sim().SyncMachine()
	s := t.nextShare()
	if s.value == nil {
		s.value = new([]int)
	}
	return Doacross{w, s.value.(*[]int)}
}

// Post is depend(source): it flushes, and says that a trip is done up to and including a step.
func (d Doacross) Post(trip, step int) {
	if d.loop == nil {
		return
	}
	d.loop.thread.Flush()
	d.loop.publish(func() {
		*d.posted = append(*d.posted, make([]int, max(0, trip+1-len(*d.posted)))...)
		(*d.posted)[trip] = step + 1
	})
}

// Wait is depend(sink): it waits for that Post, and flushes. The thread's own chunk needs neither.
func (d Doacross) Wait(trip, step int) {
	if w := d.loop; w != nil && (trip < w.from || trip >= w.to) {
		reason := cg.Reason(fmt.Sprintf("waits for trip %d of the loop, counted from 0, to reach its depend(source)",
			trip))
		acquireWhen(w.thread.Sim(), w.word(), reason, func() bool {
			return trip < len(*d.posted) && (*d.posted)[trip] > step
		})
		w.thread.Flush()
	}
}
