package audit

import (
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/pipeline"
)

// CPEPipeline prices code as a CPE would run it.
func (a *Auditor) CPEPipeline() *pipeline.Model { return &a.cpe }

// Reprice notes that work of own cycles here would take other cycles of a
// CPE's: as it is if this is the MPE, and otherwise on vectors.
func (a *Auditor) Reprice(stats *Stats, own, other float64) {
	stats.Repriced += a.cpeClock.Cycles(other) - a.clock.Cycles(own)
}

// EndedTrip notes a trip of a shared loop, and how much the core had computed before it.
func (a *Auditor) EndedTrip(computedBefore engine.Time) {
	stats := a.subject.Stats()
	stats.LongestTrip = max(stats.LongestTrip, a.subject.Computed()-computedBefore)
}

// Uncached notes a load or store that goes straight to main memory.
func (a *Auditor) Uncached(service engine.Time, write bool) {
	traffic := &a.subject.Stats().Uncached
	traffic.Service += service
	if !write {
		traffic.Misses++
	}
}

// Atomic notes an atomic that writes.
func (a *Auditor) Atomic() { a.subject.Stats().Atomics++ }

// Sync notes the cost of a barrier or a flush.
func (a *Auditor) Sync(cost engine.Time) {
	a.subject.Locate()
	a.subject.Stats().Syncs += cost
}

type heldLock struct {
	stats *Stats
	since engine.Time
}

// TookLock notes that the core has a lock, and how much it had waited before it asked for it.
func (a *Auditor) TookLock(waitedBefore engine.Time) {
	stats := a.subject.Stats()
	stats.Lock.Entries++
	stats.Lock.Waited += a.subject.Waited() - waitedBefore
	a.locks = append(a.locks, heldLock{stats, a.subject.Now()})
}

// OpenedLock notes that the core has just let go of a lock.
func (a *Auditor) OpenedLock() {
	if last := len(a.locks) - 1; last >= 0 {
		a.locks[last].stats.Lock.Held += a.subject.Now() - a.locks[last].since
		a.locks = a.locks[:last]
	}
}
