package advice

import (
	"slices"

	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/record"
)

const (
	// uneven is the unevenness from which a dynamic schedule repays its cost.
	uneven = 1.3
	// peeled is how many trips the compiler may have moved out of a loop.
	peeled = 1.5
)

// verdicts has those of each file, each before the loops that lie in it.
type verdicts map[string][]*record.LoopVerdict

func (r Run) verdicts() verdicts {
	byFile := verdicts{}
	for i := range r.Record.Port {
		v := &r.Record.Port[i]
		byFile[v.File] = append(byFile[v.File], v)
	}
	return byFile
}

// around lists the loops that hold a line.
func (all verdicts) around(at record.Frame) (holding []*record.LoopVerdict) {
	for _, v := range all[at.File] {
		if v.Line <= at.Line && at.Line <= v.LastLine {
			holding = append(holding, v)
		}
	}
	return holding
}

// lineOfLoop is where the innermost loop around a line begins.
func (all verdicts) lineOfLoop(at record.Frame) int {
	if holding := all.around(at); len(holding) > 0 {
		return holding[len(holding)-1].Line
	}
	return at.Line
}

// attach finds the source's loop for each that the optimiser has left, and takes its line and trips from there.
func (all verdicts) attach(l *loop, taken []*record.LoopVerdict) {
	isTaken := func(v *record.LoopVerdict) bool { return slices.Contains(taken, v) }
	free := slices.DeleteFunc(all.around(l.frame), isTaken)
	i := slices.IndexFunc(free, func(v *record.LoopVerdict) bool { return v.Line == l.frame.Line })
	if i < 0 { // the optimiser has moved its test
		i = slices.IndexFunc(free, func(v *record.LoopVerdict) bool {
			return v.Index == "" || v.Trips > v.Entries && isNear(l.meanTrips(), v)
		})
	}
	if i >= 0 {
		l.verdict, taken = free[i], append(slices.Clip(taken), free[i])
		if isNear(l.meanTrips(), l.verdict) && !l.verdict.ArrayAssignment {
			l.trips = l.entries * float64(l.verdict.Trips) / float64(l.verdict.Entries)
		}
	}
	for _, inner := range l.inner {
		all.attach(inner, taken)
	}
}

func isNear(trips float64, v *record.LoopVerdict) bool {
	gap := trips - float64(v.Trips)/float64(v.Entries)
	return -peeled <= gap && gap <= peeled
}

// addShares gives each loop the time of all lines that lie in it, or that it calls.
func (all verdicts) addShares(nodes []*profile.Node, setUp int, total float64) {
	holding := map[*profile.Node][]*record.LoopVerdict{}
	for i, n := range nodes {
		holding[n] = holding[n.Parent()]
		for _, v := range all.around(n.Frame()) {
			if !slices.Contains(holding[n], v) {
				holding[n] = append(slices.Clip(holding[n]), v)
			}
		}
		for _, v := range holding[n] {
			if i >= setUp && total > 0 {
				v.Share += secondsOf(n) / total
			}
		}
	}
}

func (l *loop) isParallel() bool { return l.verdict != nil && l.verdict.Verdict == record.Parallel }

func (l *loop) place() record.Place {
	if l.verdict != nil {
		return record.Place{File: l.verdict.File, Line: l.verdict.Line}
	}
	return placeOf(l.frame)
}

// obstacle is what keeps a loop from being ported at all. With no verdicts, only its instructions can tell.
func (r Run) obstacle(l *loop) record.Obstacle {
	switch judged := len(r.Record.Port) > 0; {
	case l.doesIO || l.verdict != nil && l.verdict.Verdict == record.InputOutput:
		return record.DoesIO
	case !judged && l.recurrent || l.verdict != nil && l.verdict.Verdict == record.Carried:
		return record.Recurrent
	case judged && !l.isParallel():
		return record.NotProved
	}
	return ""
}

func (r Run) directive(v *record.LoopVerdict, collapse int) string {
	config := r.Machine.Config
	o := v.WithStack(record.DirectiveOptions{Collapse: collapse}, int64(config.Chip.LDM.KB-*config.CacheKB)<<10)
	if v.Unevenness >= uneven {
		o.Schedule = "dynamic"
	}
	return v.Directive(o)
}
