package mpi

import (
	"fmt"
	"time"

	"github.com/swrun/swrun/internal/native/exec/process"
)

// tests is what a rank's tests and probes have found since it was last told that it spins.
type tests struct {
	missed   fmt.Stringer
	missedIn *call
	// mayProgress says that one of them could yet end otherwise with no further notice.
	mayProgress bool
}

// spin makes a wait of a loop of tests that only a notice can end.
func (r *Rank) spin(f *process.Fiber, first bool) {
	seen := r.tests
	r.tests = (tests{})
	if first || seen.mayProgress || seen.missed == nil || r.hasWindows {
		return
	}
	meter := r.p.Meter
	r.current, r.p.Meter = seen.missedIn, unmetered{meter}
	count, passed := r.wire.receivedCount(), r.passed
	for began := time.Now(); r.wire.receivedCount() == count && r.passed == passed; r.readNotices() {
		r.stall(f, "spins on", seen.missed, time.Since(began))
	}
	if r.passed != passed {
		r.reach(instant{At: r.passed}, instant{At: r.passed})
	}
	r.dieIfDue(f)
	r.current, r.p.Meter = nil, meter
}
