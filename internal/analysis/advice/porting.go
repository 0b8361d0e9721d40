package advice

import (
	"cmp"
	"slices"

	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
)

const (
	// deeper is how much more the loops inside a loop must save to be chosen in its place.
	deeper = 1.1
	// timeLoopShare is the least share of the run that a repeating loop must have to be named.
	timeLoopShare = 0.2
)

// candidate is a loop, and the estimate for porting it.
type candidate struct {
	*loop
	record.Nest
}

// survey is the routines on the MPE, as they are found.
type survey struct {
	Run
	advice *record.Advice
	index  map[string]int
}

func (r Run) addPorting(a *record.Advice) {
	s := survey{r, a, map[string]int{}}
	a.Routines = []record.Routine{}
	setUp := r.SetUp.nodes(r.Outside)
	r.addSetUp(a, r.Outside.OnMPE()[:setUp])
	s.addPart(r.Outside, setUp, 1, "")
	for i, part := range r.Record.Serial {
		if !r.SetUp.Parts[r.Serial[i]] {
			s.addPart(r.Serial[i], 0, part.Calls, part.Name)
		}
	}
	if steady := r.Record.Steady; steady != nil {
		steady.Line = r.verdicts().lineOfLoop(record.Frame{File: steady.File, Line: steady.Line})
	}
	for _, routine := range a.Routines {
		largestFirst(routine.Nests, func(n record.Nest) float64 { return n.Seconds })
	}
	a.Routines = slices.DeleteFunc(a.Routines, func(r record.Routine) bool { return r.Seconds == 0 && r.Nests == nil })
	largestFirst(a.Routines, func(r record.Routine) float64 { return r.Seconds })
	a.PortedSeconds = r.Record.Seconds - sum(a.Routines, saving)
	if a.PortedSeconds < r.Record.Seconds {
		for _, speedup := range []float64{2, 3, 5} {
			a.Goals = append(a.Goals, reach(speedup, r.Record.Seconds-a.SetUpSeconds, a.Routines))
		}
	}
}

func saving(r record.Routine) float64 { return sum(r.Nests, records.Saving) }

func (s survey) routine(name string) *record.Routine {
	if _, known := s.index[name]; !known {
		s.index[name], s.advice.Routines = len(s.advice.Routines), append(s.advice.Routines, record.Routine{Name: name})
	}
	return &s.advice.Routines[s.index[name]]
}

func (s survey) addPart(part *profile.Part, setUp, calls int, name string) {
	root, verdicts := loopsOf(part.OnMPE(), setUp, calls), s.verdicts()
	verdicts.attach(root, nil)
	verdicts.addShares(part.OnMPE(), setUp, s.Record.Seconds-s.advice.SetUpSeconds)
	s.add(root, name)
}

// add books the loops of one part. If that has a name, it is a routine as a whole.
func (s survey) add(root *loop, part string) {
	name := func(f record.Frame) string { return cmp.Or(part, f.Function, "(runtime)") }
	root.each(func(n *profile.Node) { s.routine(name(n.Frame())).Seconds += secondsOf(n) })
	for _, c := range s.chooseWithin(root) {
		s.routine(name(c.frame)).Nests = merge(s.routine(name(c.frame)).Nests, c.Nest)
		called := map[string]float64{}
		c.each(func(n *profile.Node) { called[name(n.Frame())] += secondsOf(n) })
		for callee, seconds := range called {
			if r := s.routine(callee); callee != name(c.frame) && c.Obstacle == "" && seconds > r.Seconds/2 {
				r.CalledIn = new(c.Place)
			}
		}
	}
}

// merge adds a nest to a routine's, which may have it already from another caller.
func merge(nests []record.Nest, n record.Nest) []record.Nest {
	i := slices.IndexFunc(nests, func(other record.Nest) bool { return other.Place == n.Place })
	if i < 0 {
		return append(nests, n)
	}
	other := nests[i]
	if other.Seconds > n.Seconds {
		n, other = other, n
	}
	n.Runs += other.Runs
	n.Seconds += other.Seconds
	n.PredictedSeconds += other.PredictedSeconds
	if n.Obstacle == "" && n.Seconds < worthwhile*n.PredictedSeconds {
		n.Obstacle = record.NoFaster
	}
	nests[i] = n
	return nests
}

func (s survey) chooseWithin(l *loop) (chosen []candidate) {
	for _, inner := range l.inner {
		if inner.seconds > 0 {
			chosen = append(chosen, s.choose(inner)...)
		}
	}
	return chosen
}

// choose returns the loop itself, or those within it if they are the better ones to port.
func (s survey) choose(l *loop) []candidate {
	repeats := !l.isParallel() && l.repeats()
	at := l.place()
	if repeats && l.seconds >= timeLoopShare*(s.Record.Seconds-s.advice.SetUpSeconds) &&
		!slices.Contains(s.advice.TimeLoops, at) {
		s.advice.TimeLoops = append(s.advice.TimeLoops, at)
	}
	if repeats {
		return s.chooseWithin(l)
	}
	named := len(s.advice.TimeLoops)
	within, whole := s.chooseWithin(l), s.estimate(l)
	saved := sum(within, func(c candidate) float64 { return records.Saving(c.Nest) })
	onlyWraps := saved == 0 && whole.Obstacle != "" && l.meanTrips() < 2
	if len(within) > 0 && (saved > deeper*records.Saving(whole) || onlyWraps) {
		return within
	}
	s.advice.TimeLoops = s.advice.TimeLoops[:named] // they are part of this nest's trips
	return []candidate{{l, whole}}
}

// reach ports the routines that save most until a run is that much faster, and counts the nests of
// theirs that it needs.
func reach(speedup, seconds float64, routines []record.Routine) record.Goal {
	goal, needed := record.Goal{Speedup: speedup, Routines: []string{}}, seconds-seconds/speedup
	var nests []record.Nest
	for _, r := range fewest(routines, saving, needed) {
		goal.Routines, nests = append(goal.Routines, r.Name), append(nests, r.Nests...)
	}
	goal.Nests = len(fewest(nests, records.Saving, needed))
	return goal
}

// fewest is the fewest of all that add up to the need, or nil if they all fall short.
func fewest[T any](all []T, size func(T) float64, need float64) []T {
	all = slices.Clone(all)
	largestFirst(all, size)
	for i, one := range all {
		need -= size(one)
		if need <= 0 {
			return all[:i+1]
		}
	}
	return nil
}
