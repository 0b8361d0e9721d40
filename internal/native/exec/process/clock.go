package process

import "github.com/swrun/swrun/internal/model/engine"

const nanosecond engine.Time = 1000

func nanoseconds(t engine.Time) uint64 { return uint64(t / nanosecond) }

// clock is told whether the program wants the date.
func clock(f *Fiber, a *Args) uint64 {
	if a[0] != 0 && f.Process.Meter != nil {
		f.Process.Meter.NoteDate()
	}
	outcome := &f.Process.outcome
	outcome.ReadClock, outcome.CPEReadClock = true, outcome.CPEReadClock || !f.Core.IsMPE()
	if standIn := f.Process.standIn; standIn != nil {
		standIn.Timed = true
	}
	f.Core.Compute(f.Core.Runtime().ClockCycles, 0) // or a loop that waits for the time would never end
	return f.Process.Reading(nanoseconds(f.Core.Now()))
}

// mostReadings is how many of them a campaign repeats.
const mostReadings = 100_000

// Readings lets all runs of a campaign read the same times, so that one which prints them can still be correct.
type Readings struct {
	// Given is those of the fault-free run, and Taken those of this one.
	Given, Taken []uint64
}

// Reading is what the program gets from a clock that shows this.
func (p *Process) Reading(shown uint64) uint64 {
	r := &p.Readings
	if p.Options.Faults == nil || len(r.Taken) == mostReadings {
		return shown
	}
	if len(r.Taken) < len(r.Given) {
		shown = r.Given[len(r.Taken)]
	}
	r.Taken = append(r.Taken, shown)
	return shown
}

func sleep(f *Fiber, a *Args) uint64 {
	f.Core.Idle(engine.Time(min(a[0], nanoseconds(engine.Never))) * nanosecond)
	return 0
}
