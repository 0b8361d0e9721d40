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
	return nanoseconds(f.Core.Now())
}

func sleep(f *Fiber, a *Args) uint64 {
	f.Core.Idle(engine.Time(min(a[0], nanoseconds(engine.Never))) * nanosecond)
	return 0
}
