package advice

import (
	"math"

	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/model/audit"
	"github.com/swrun/swrun/record"
)

// loop is a loop that the MPE ran, as reached by one call stack.
type loop struct {
	frame record.Frame
	inner []*loop
	own   []*profile.Node // what lies in no inner loop
	// verdict is nil in Go, and for a loop that is not in the source.
	verdict *record.LoopVerdict

	entries, trips    float64
	seconds           float64 // of all that it holds
	recurrent, doesIO bool
	// arrivals and runs are what stands in for the counts of a plain loop of Go.
	arrivals, runs float64
}

// loopsOf returns a part's loops, inside one that stands for its calls. The first stacks, of set-up, are left out.
func loopsOf(nodes []*profile.Node, setUp, calls int) *loop {
	root := &loop{entries: float64(calls), trips: float64(calls)}
	around := map[*profile.Node]*loop{nil: root}
	for i, n := range nodes {
		l := around[n.Parent()]
		if n.Frame().Loop != 0 {
			outer := l
			l = &loop{frame: n.Frame()}
			outer.inner = append(outer.inner, l)
		}
		around[n] = l
		if i >= setUp {
			l.add(n)
		}
	}
	root.settle(root.entries)
	return root
}

func secondsOf(n *profile.Node) float64 {
	return (n.Compute + n.Memory + n.Transfer + n.Waiting).Seconds()
}

func (l *loop) add(n *profile.Node) {
	stats := n.AuditStats()
	l.own, l.seconds = append(l.own, n), l.seconds+secondsOf(n)
	l.entries += float64(n.Loops + stats.Entries)
	l.trips += float64(n.Trips + stats.Trips)
	l.arrivals, l.runs = l.arrivals+float64(stats.Arrivals), max(l.runs, float64(stats.Runs))
	l.recurrent, l.doesIO = l.recurrent || stats.Recurrent, l.doesIO || stats.DoesIO
}

// settle sums the times up. A loop that nothing counts has made as many trips as its busiest part shows.
func (l *loop) settle(outerTrips float64) {
	if l.entries == 0 {
		l.entries = max(l.arrivals, outerTrips, 1)
		l.trips = max(l.trips, l.entries, l.runs)
		for _, inner := range l.inner {
			l.trips = max(l.trips, inner.entries, inner.arrivals)
		}
	}
	for _, inner := range l.inner {
		inner.settle(l.trips)
		l.seconds, l.doesIO = l.seconds+inner.seconds, l.doesIO || inner.doesIO
	}
	largestFirst(l.inner, func(inner *loop) float64 { return inner.seconds })
}

func (l *loop) meanTrips() float64 { return max(1, l.trips/l.entries) }

// each visits all that the loop holds.
func (l *loop) each(visit func(*profile.Node)) {
	for _, n := range l.own {
		visit(n)
	}
	for _, inner := range l.inner {
		inner.each(visit)
	}
}

// repeats reports whether the trips pass over the same data again, as time steps
// do, and do not each move on to their own. Most of the words that the loop
// writes decide, so that neither a scratch array nor a log of each step does.
func (l *loop) repeats() bool {
	if len(l.inner) == 0 || l.meanTrips() < 2 {
		return false
	}
	again, onward := l.footprint(func(s *audit.Stats) *audit.Sketch { return &s.Written })
	if again+onward < l.meanTrips()/2 { // it only gathers a result, so what it reads must decide
		reread, read := l.footprint(func(s *audit.Stats) *audit.Sketch { return &s.Read })
		again, onward = again+reread, onward+read
	}
	return again > onward
}

// footprint splits the words of some accesses into those that the trips come back to, and the others.
func (l *loop) footprint(of func(*audit.Stats) *audit.Sketch) (again, onward float64) {
	// In all they cover either a few trips' worth of words or every trip's. This lies between.
	between := 1.5 * math.Sqrt(l.meanTrips())
	l.each(func(n *profile.Node) {
		sketch := of(n.AuditStats())
		if distinct := sketch.Distinct(); distinct < between*float64(sketch.Words)/l.trips {
			again += distinct
		} else {
			onward += distinct
		}
	})
	return again, onward
}

// levels is the mean trips down the costliest path.
func (l *loop) levels() (trips []float64) {
	for ; ; l = l.inner[0] {
		if l.meanTrips() > 1 || len(l.inner) == 0 {
			trips = append(trips, l.meanTrips())
		}
		if len(l.inner) == 0 {
			return trips
		}
	}
}
