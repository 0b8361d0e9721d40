package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
)

// What is shown of a long list. The record holds all.
const (
	mostRoutines = 15
	mostNests    = 3
	mostNames    = 6
)

func (p *page) porting(r *record.Record, o AdviceOptions) {
	a, onMPE := r.Advice, 0.0
	for _, routine := range a.Routines {
		onMPE += routine.Seconds
	}
	p.gap()
	if !(onMPE >= negligible*r.Seconds && onMPE > 0) {
		p.printf("Next to nothing is left on the MPE.")
		return
	}
	p.goals(r)
	if len(r.Port) > 0 {
		p.ranking(r, o, onMPE)
		p.verdicts(r, o)
	} else {
		p.routines(r, o)
	}
	p.exclusions(r)
	p.gap()
	if len(a.Goals) > 0 && len(r.Port) == 0 {
		p.printf("swrun has not proved any of these loops parallel. Before you port one, check that its trips are " +
			"independent and make its scratch variables private; the ported program's run then checks for races.")
	}
	if r.Settings.CacheKB == 0 && len(a.Goals) > 0 {
		p.printf("With no data cache, the estimates are for a port that moves its data by DMA.")
	}
}

// routines is the advice for a program whose loops have no verdicts.
func (p *page) routines(r *record.Record, o AdviceOptions) {
	p.gap()
	p.printf("Routines on the MPE, by their own time, and their loop nests")
	hidden, share := 0, 0.0
	for i, routine := range r.Advice.Routines {
		holdsMuch := len(routine.Nests) > 0 && routine.Nests[0].Seconds >= 10*negligible*r.Seconds
		if o.All || holdsMuch || i < mostRoutines && routine.Seconds >= negligible*r.Seconds {
			p.routine(routine, r.Seconds, o)
		} else {
			hidden, share = hidden+1, share+routine.Seconds/r.Seconds
		}
	}
	p.gap()
	if hidden > 0 {
		p.printf("And %s, %s together. --all shows every routine and nest.",
			Count(hidden, "smaller routine"), Percent(share))
	}
}

func (p *page) goals(r *record.Record) {
	if len(r.Advice.Goals) == 0 {
		p.printf("No loop that is left on the MPE would gain by being ported.")
		return
	}
	var entries [][2]string
	for _, g := range r.Advice.Goals {
		need := "out of reach by porting alone"
		if g.Nests > 0 {
			need = fmt.Sprintf("%s in %s: %s",
				Count(g.Nests, "nest"), Count(len(g.Routines), "routine"), firstFew(g.Routines, mostNames))
		}
		entries = append(entries, [2]string{fmt.Sprintf("%gx", g.Speedup), need})
	}
	what := "this run"
	if r.Advice.SetUpSeconds > 0 {
		what = "the time steps"
	}
	p.list("What must be ported to make "+what+" faster by", entries)
}

func (p *page) routine(routine record.Routine, total float64, o AdviceOptions) {
	p.gap()
	p.hang(fmt.Sprintf("%6s  ", Percent(routine.Seconds/total)), routine.Name)
	const indent = "        "
	if at := routine.CalledIn; at != nil {
		p.hang(indent, fmt.Sprintf("is called in the nest at %s:%d, and goes with it", at.File, at.Line))
	}
	shown := 0
	for _, n := range routine.Nests {
		if !o.All && (shown == mostNests || shown > 0 && n.Seconds < negligible*total) {
			break
		}
		p.place(indent, n.Place)
		p.hang(indent+gutter, fmt.Sprintf("%s, %s of %s trips: %s",
			Percent(n.Seconds/total), Count(int(n.Runs), "run"), tripsOf(n), predictionInWords(n)))
		shown++
	}
	var before, after float64
	for _, n := range routine.Nests[shown:] {
		before, after = before+n.Seconds, after+n.Seconds-records.Saving(n)
	}
	if rest := len(routine.Nests) - shown; rest > 0 {
		p.hang(indent, fmt.Sprintf("and %s, %s together: %s",
			Count(rest, "smaller nest"), Percent(before/total), times(before/after)))
	}
}

func tripsOf(n record.Nest) string {
	var levels []string
	for _, trips := range n.Trips {
		levels = append(levels, fmt.Sprintf("%.0f", math.Round(trips)))
	}
	return strings.Join(levels, " x ")
}

func predictionInWords(n record.Nest) string {
	if n.Obstacle != "" {
		return string(n.Obstacle)
	}
	text := fmt.Sprintf("%s, bound by %s", times(n.Seconds/n.PredictedSeconds), n.Bound)
	if n.Collapse > 1 {
		text += fmt.Sprintf(", with collapse(%d)", n.Collapse)
	}
	return text
}

// exclusions names the loops that are no candidates.
func (p *page) exclusions(r *record.Record) {
	p.gap()
	if len(r.Advice.TimeLoops) > 0 {
		p.printf("No candidates, since each trip passes over the same data, as time steps do")
	}
	for _, at := range r.Advice.TimeLoops {
		p.place(gutter, at)
	}
	var short []record.Nest
	for _, routine := range r.Advice.Routines {
		for _, n := range routine.Nests {
			if n.Obstacle == record.TooShort {
				short = append(short, n)
			}
		}
	}
	slices.SortStableFunc(short, func(a, b record.Nest) int { return longer(a.Seconds, b.Seconds) })
	var names []string
	var seconds float64
	for _, n := range short {
		names, seconds = append(names, fmt.Sprintf("%s:%d", n.File, n.Line)), seconds+n.Seconds
	}
	p.gap()
	if len(short) > 0 {
		p.wrap("", len(gutter), fmt.Sprintf("Too short to repay a launch of %s: %s, %s together: %s",
			Duration(r.Advice.RegionSeconds), Count(len(short), "nest"), Percent(seconds/r.Seconds),
			firstFew(names, mostNames)))
	}
}
