package process

import (
	"github.com/swrun/swrun/internal/run/ledger"
	"github.com/swrun/swrun/sim/finding"
)

// trips lists the trips of the loops in which the fiber stands, the outermost first.
func (f *Fiber) trips() (trips []ledger.Trip) {
	calls := f.calls // which are still in the tree of a region with nowait, if that has only just been joined
	calls.Resume(f.Process.runtime.Profile.View(f.Core))
	for _, loop := range calls.Loops(nil) {
		frame := loop.Frame()
		_, number := f.Process.Meter.Trips(frame)
		trips = append(trips, ledger.Trip{
			Loop: loop, At: finding.Position{File: frame.File, Line: frame.Line}, Number: number,
		})
	}
	return trips
}
