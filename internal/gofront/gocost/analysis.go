package gocost

import (
	"go/token"
	"io/fs"
	"slices"

	"github.com/swrun/swrun/internal/model/pipeline"
)

// siteKey is all that the runtime can tell about a call of a marker.
type siteKey struct {
	file   string
	line   int
	marker string
}

// analysis is the price of every marker in a set of files.
type analysis struct {
	sites      map[siteKey]Site
	refused    map[siteKey]error // the markers of the kernels that were refused
	waiting    map[siteKey]Wait  // the lines of calls in loops that only wait
	reentering map[siteKey]bool
	kept       map[siteKey][]Kept
	err        error // every refusal
}

func analyse(source fs.FS, names []string) analysis {
	files := token.NewFileSet()
	parsed, info, err := check(files, source, names)
	if err != nil {
		return analysis{err: err}
	}
	s := newSurvey(files, parsed, info)
	kernels := s.walkKernels()
	checkPasses(kernels)
	a := analysis{sites: map[siteKey]Site{}, refused: map[siteKey]error{}, waiting: s.waitingLines(parsed)}
	a.reentering, a.kept = s.reenteringLines(parsed), s.keptSlices(parsed)
	var refusals []refusal
	for _, w := range kernels {
		a.record(w)
		refusals = append(refusals, w.refusals...)
	}
	a.err = s.explain(refusals)
	return a
}

// price turns a kernel's graph into the code of its regions, and checks that code.
func price(w *walker) map[*region]pipeline.Block {
	defer func() { w.giveUp(recover()) }()
	l := lower(w)
	l.checkVectors()
	l.fuse()
	l.checkPaid()
	l.checkArms()
	return l.blocks()
}

// record notes the sites of a kernel that has been walked.
func (a *analysis) record(w *walker) {
	var blocks map[*region]pipeline.Block
	if w.finished {
		blocks = price(w)
	}
	if err := w.explain(w.refusals); err != nil {
		held := slices.Clone(w.markersIn(w.kernel))
		for _, m := range w.markers {
			held = append(held, m.call.Lparen)
		}
		for _, pos := range held {
			at := w.files.PositionFor(pos, false)
			a.refused[siteKey{file: at.Filename, line: at.Line}] = err
		}
		return
	}
	for _, m := range w.markers {
		site := Site{Shares: 1, Body: blocks[m.body], BodyText: w.textOf(m.body)}
		if !m.region.streams() {
			site.Once, site.Shares, site.Repeats = blocks[m.region], m.region.shares, m.region.repeats()
			site.OnceText = w.textOf(m.region)
		}
		// The runtime names the line of a call's opening parenthesis.
		at := w.files.PositionFor(m.call.Lparen, false)
		key := siteKey{at.Filename, at.Line, m.name}
		// Unrolling meets a marker many times, and a line may hold several. The costliest stands for all.
		if old, seen := a.sites[key]; !seen || site.weight() > old.weight() {
			a.sites[key] = site
		}
	}
}

func (s Site) weight() float64 {
	return float64(len(s.Body.Ops)) + float64(len(s.Once.Ops))/float64(s.Shares)
}
