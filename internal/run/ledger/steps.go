package ledger

import (
	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

// sameWork is the factor by which the flops of a serial check may differ from those of its kernels.
const sameWork = 1.1

// Trip is a trip of a loop that may be the program's time loop.
type Trip struct {
	// Loop is the loop's identity. That of a compiled loop is its *profile.Node.
	Loop any
	At   finding.Position
	// Number counts the loop's trips since the run began.
	Number int64
}

// steps is what the ledger knows of the loops that hold its parts. Its size does not grow with their trips.
type steps struct {
	loops    []*series // in order of first use, so each is before those within it
	byLoop   map[any]*series
	parts    map[*account]*partSeries
	calls    int
	work     float64
	cpeFlops int64
}

// mark is a point of the run that each trip of a loop passes once.
type mark struct {
	trip      int64
	time      engine.Time
	flops     int64
	estimated engine.Time
}

// series is the trips of one loop.
type series struct {
	Trip
	marks               int
	first, second, last mark
	// What has been called in it: the trips, and the numbers among all calls of the run.
	firstTrip, lastTrip int64
	firstCall, lastCall int
	// Work is flops and calls, which unlike time are the same in a baseline.
	work, workBefore, workUntilLast float64
}

// partSeries takes the calls of one part for trips, where no loop is known.
type partSeries struct {
	series
	flops int64
}

func (s *series) note(m mark) {
	if s.marks > 0 && m.trip == s.last.trip {
		return
	}
	s.marks++
	switch s.marks {
	case 1:
		s.first = m
	case 2:
		s.second = m
	}
	s.last = m
}

func (s *series) call(all *steps, trip int64, work float64) {
	if s.firstCall == 0 {
		s.firstCall, s.firstTrip, s.workBefore = all.calls, trip, all.work
	}
	s.lastCall, s.lastTrip = all.calls, trip
	s.work += work
	s.workUntilLast = all.work + work
}

// Pass notes that the run, having lasted that long, is in a trip. Only the first note of a trip counts.
func (l *Ledger) Pass(trip Trip, elapsed engine.Time) {
	s := l.steps.byLoop[trip.Loop]
	if s == nil {
		s = &series{Trip: trip}
		l.steps.loops, l.steps.byLoop[trip.Loop] = append(l.steps.loops, s), s
	}
	s.note(l.mark(trip.Number, elapsed))
}

func (l *Ledger) mark(trip int64, elapsed engine.Time) mark {
	return mark{trip, elapsed, l.steps.cpeFlops + l.mpe.Sim().Usage.Flops, l.Estimated}
}

// Part is what has been called.
func (c Call) Part() Part { return c.account.Part }

// Called follows each call of a part, with the trips that it lay in, the outermost first.
func (l *Ledger) Called(part Part, trips []Trip, elapsed engine.Time) {
	a, all := l.byPart[part], &l.steps
	own := all.parts[a]
	if own == nil {
		own = &partSeries{series: series{Trip: Trip{At: a.at}}}
		all.parts[a] = own
	}
	flops := a.usage.Flops - own.flops
	own.flops = a.usage.Flops
	if a.profile.CPEs() > 0 {
		all.cpeFlops += flops
	}
	work := float64(flops + 1)
	all.calls++
	own.note(l.mark(int64(a.calls), elapsed))
	own.call(all, int64(a.calls), work)
	for _, trip := range trips {
		l.Pass(trip, elapsed)
		s := all.byLoop[trip.Loop]
		s.call(all, trip.Number, work)
	}
	all.work += work
}

// timeLoop returns the series whose trips are the time steps, or nil.
func (l *Ledger) timeLoop(stopped bool) *series {
	all := &l.steps
	// A cut run is in its time loop. If that is still in its first trip, no loop within it may stand for it.
	open := busiest(all.loops, func(s *series) bool { return stopped && s.lastCall == all.calls })
	if open != nil && open.marks < 2 {
		return nil
	}
	if open != nil {
		return open
	}
	ended := busiest(all.loops, func(s *series) bool { return s.marks >= 2 && 2*s.work > all.work-s.workBefore })
	if ended != nil {
		return ended
	}
	return l.rarestPart(stopped)
}

func busiest(loops []*series, qualifies func(*series) bool) (best *series) {
	for _, s := range loops {
		if qualifies(s) && (best == nil || s.work > best.work || s.work == best.work && best.marks < 2) {
			best = s
		}
	}
	return best
}

// rarestPart is for a time loop that is unrolled, or in plain Go. Of the parts
// that recur all through the run, the rarest is taken to be called once a step.
func (l *Ledger) rarestPart(stopped bool) (rarest *series) {
	fewest := 3 // two calls may be one before the steps and one after
	if stopped {
		fewest = 2
	}
	for _, a := range l.accounts {
		s := l.steps.parts[a]
		if s == nil || s.marks < fewest || 2*(s.lastCall-s.firstCall+1) <= l.steps.calls {
			continue
		}
		if !stopped && s.workUntilLast-s.workBefore < l.steps.work-s.workUntilLast {
			continue // it only prepares for what follows
		}
		if rarest == nil || s.marks < rarest.marks {
			rarest = &s.series
		}
	}
	return rarest
}

// steady is the mean step. It leaves out the first if it can, which finds the caches cold and the CPEs asleep.
func (s *series) steady() *record.Steady {
	from := s.first
	if s.marks > 2 {
		from = s.second
	}
	trips := float64(s.last.trip - from.trip)
	return &record.Steady{
		File: s.At.File, Line: s.At.Line, Steps: s.lastTrip - s.firstTrip + 1,
		Seconds: (s.last.time - from.time).Seconds() / trips, Flops: float64(s.last.flops-from.flops) / trips,
		EstimatedSeconds: (s.last.estimated - from.estimated).Seconds() / trips,
	}
}

// setUp is all that comes before the time loop.
type setUp struct {
	loop     *profile.Node // nil unless it is compiled
	launches bool
	parts    map[*account]bool
}

// FindSteps adds the run's time step to its record, if it has such steps. It
// comes before Complete. Loops is nil unless the program is compiled.
func (l *Ledger) FindSteps(r *record.Record, loops profile.LoopCounts) {
	s := l.timeLoop(r.Stopped)
	if s != nil && s.last.time > s.first.time {
		r.Steady, l.setUp = s.steady(), l.before(s)
	}
	if loops == nil || r.Stopped && len(r.Kernels) > 0 {
		return
	}
	found := l.profile.Outside().TimeLoop(loops, func(n *profile.Node) bool { return l.steps.byLoop[n] != nil })
	if found == nil || r.Steady != nil && float64(found.Flops) <= r.Steady.Flops*float64(r.Steady.Steps) {
		return
	}
	if ratio := float64(found.Flops) / float64(l.steps.cpeFlops); 1/sameWork < ratio && ratio < sameWork {
		return // it does the kernels' work again, to check them
	}
	at, steps := found.Node.Frame(), found.WholeTrips()
	r.Steady = &record.Steady{
		File: at.File, Line: at.Line, Steps: found.Trips,
		Seconds: found.Time.Seconds() / steps, Flops: float64(found.Flops) / steps,
	}
	if first := loops.FirstTrip(at); 0 < first && first < found.Time {
		rest := (found.Time - first).Seconds()
		// If the first trip is short, it is the one that has missed some loops.
		r.Steady.Seconds = max(rest/float64(found.Trips-1), min(rest/(steps-1), first.Seconds()))
	}
	if l.Estimated > 0 { // it launches nothing, so a baseline differs only by the noise of the estimate
		r.Steady.EstimatedSeconds = r.Steady.Seconds
	}
	l.setUp = setUp{loop: found.Node}
}

func (l *Ledger) before(s *series) setUp {
	found := setUp{launches: true, parts: map[*account]bool{}}
	found.loop, _ = s.Loop.(*profile.Node)
	for a, own := range l.steps.parts {
		found.parts[a] = s.Loop != nil && own.lastCall < s.firstCall
	}
	return found
}
