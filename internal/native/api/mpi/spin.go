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
	// hopeful says that one of them could yet end otherwise with no further letter.
	hopeful bool
}

// spin makes a wait of a loop of tests that only a letter can end.
func (r *Rank) spin(f *process.Fiber, first bool) {
	seen := r.tests
	r.tests = (tests{})
	if first || seen.hopeful || seen.missed == nil || r.hasWindows {
		return
	}
	meter := r.p.Meter
	r.current, r.p.Meter = seen.missedIn, unmetered{meter}
	for heard, began := r.wire.heard(), time.Now(); r.wire.heard() == heard; r.pump() {
		r.stall(f, "spins on", seen.missed, time.Since(began))
	}
	r.current, r.p.Meter = nil, meter
}
