package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/swrun/swrun/record"
)

// DefaultGoal is the share of a step up to which advice lists nests.
const DefaultGoal = 0.9

const (
	mostRanked = 20
	mostLeft   = 8
	// leftShare is the least share of a loop that is listed although it cannot be ported.
	leftShare = 0.02
)

// AdviceOptions says how much of the advice to show.
type AdviceOptions struct {
	// Goal is a share of a step. All nests up to it are shown, however many. With 0, only the largest are.
	Goal float64
	// All shows every nest, and every loop's verdict.
	All bool
}

// rankedNest is a nest and the routine that it lies in.
type rankedNest struct {
	record.Nest
	routine string
}

func nestsByShare(a *record.Advice) (nests []rankedNest) {
	for _, routine := range a.Routines {
		for _, n := range routine.Nests {
			nests = append(nests, rankedNest{n, routine.Name})
		}
	}
	slices.SortStableFunc(nests, func(a, b rankedNest) int { return longer(a.Seconds, b.Seconds) })
	return nests
}

func verdictOf(r *record.Record, id int) record.LoopVerdict {
	if id < 1 || id > len(r.Port) {
		return record.LoopVerdict{}
	}
	return r.Port[id-1]
}

// ranking lists the nests to port until the goal is reached. What is ported already counts towards it.
func (p *page) ranking(r *record.Record, o AdviceOptions, onMPE float64) {
	nests := slices.DeleteFunc(nestsByShare(r.Advice), func(n rankedNest) bool { return n.Obstacle != "" })
	goal, most := o.Goal, len(nests)
	if goal == 0 {
		goal, most = DefaultGoal, mostRanked
	}
	needed, reached := 0, max(0, 1-onMPE/r.Seconds)
	before := reached
	for ; needed < len(nests) && reached < goal; needed++ {
		reached += nests[needed].Seconds / r.Seconds
	}
	p.gap()
	switch {
	case len(nests) == 0:
		return
	case needed == 0:
		p.printf("The goal of %s is reached already.", Percent(goal))
	case reached >= goal:
		p.printf("The goal of %s takes %s, all of them parallel. The largest come first.",
			Percent(goal), Count(needed, "nest"))
	default:
		p.printf("The goal of %s is out of reach: the parallel nests that gain reach %s. The largest come first.",
			Percent(goal), Percent(reached))
	}
	shown := min(needed, most)
	for o.Goal == 0 && shown < most && shown < len(nests) && nests[shown].Seconds >= leftShare*r.Seconds {
		shown++
	}
	if o.All {
		shown = len(nests)
	}
	for _, n := range nests[:shown] {
		before += n.Seconds / r.Seconds
		p.rankedNest(r, n, before)
	}
	if rest := len(nests) - shown; rest > 0 {
		p.gap()
		p.printf("And %s that would gain. --all shows them.", Count(rest, "smaller nest"))
	}
}

func (p *page) rankedNest(r *record.Record, n rankedNest, reached float64) {
	const indent = "        "
	v := verdictOf(r, n.Loop)
	p.gap()
	share := fmt.Sprintf("%6s  ", Percent(n.Seconds/r.Seconds))
	p.hang(share, fmt.Sprintf("in %s, %s so far", n.routine, Percent(reached)))
	p.place(indent, n.Place)
	p.hang(indent, fmt.Sprintf("%s of %s trips: %s",
		Count(int(n.Runs), "run"), tripsOf(n.Nest), predictionInWords(n.Nest)))
	for line := range strings.Lines(n.Directive) {
		p.line(indent + strings.TrimSuffix(line, "\n"))
	}
	if strings.Contains(n.Directive, "device(1)") {
		p.hang(indent, fmt.Sprintf("Its private data, %d KB for each CPE, does not fit in LDM, so device(1) keeps it "+
			"in main memory. Smaller blocks would be faster.", (v.PrivateBytes+v.FrameBytes)>>10))
	}
	var elsewhere []string
	for _, callee := range v.Callees {
		if callee.File != v.File {
			elsewhere = append(elsewhere, callee.Name)
		}
	}
	if len(elsewhere) > 0 {
		p.hang(indent, "It needs declare target on "+firstFew(elsewhere, mostNames)+".")
	}
	if len(v.Threadprivate) > 0 {
		p.hang(indent, "It needs a local copy of the threadprivate "+firstFew(v.Threadprivate, mostNames)+".")
	}
}

// verdicts lists the large loops that are not parallel, or all loops.
func (p *page) verdicts(r *record.Record, o AdviceOptions) {
	loops := slices.DeleteFunc(byShare(r.Port), func(v record.LoopVerdict) bool {
		return !o.All && (v.Verdict == record.Parallel || v.Share < leftShare || liesInParallel(r, v) ||
			slices.ContainsFunc(r.Advice.TimeLoops, func(at record.Place) bool { return at == v.Place }))
	})
	p.gap()
	switch {
	case len(loops) == 0:
		return
	case o.All:
		p.printf("Every loop, with all that it holds and calls")
	default:
		p.printf("Loops that are not parallel, though a loop inside may be")
		loops = loops[:min(len(loops), mostLeft)]
	}
	for _, v := range loops {
		p.place(fmt.Sprintf("%6s  ", Percent(v.Share)), v.Place)
		p.hang("          ", verdictInWords(v))
	}
}

func byShare(loops []record.LoopVerdict) []record.LoopVerdict {
	return slices.SortedStableFunc(slices.Values(loops), func(a, b record.LoopVerdict) int {
		return longer(a.Share, b.Share)
	})
}

// liesInParallel reports whether a loop goes with one that is offered.
func liesInParallel(r *record.Record, v record.LoopVerdict) bool {
	nests := nestsByShare(r.Advice)
	for range r.Port {
		outer := v.Outer
		if outer == 0 && len(v.CalledIn) == 1 {
			outer = v.CalledIn[0]
		}
		if outer == 0 {
			break
		}
		v = verdictOf(r, outer)
		if slices.ContainsFunc(nests, func(n rankedNest) bool { return n.Loop == outer && n.Obstacle == "" }) {
			return true
		}
	}
	return false
}

func verdictInWords(v record.LoopVerdict) string {
	if v.Verdict != record.Parallel {
		return string(v.Verdict) + ": " + v.Reason
	}
	if clauses := v.Spelled(); clauses != "" {
		return "parallel with " + clauses
	}
	return "parallel"
}
