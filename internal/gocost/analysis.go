package gocost

import (
	"fmt"
	"go/ast"
	"go/token"
	"io/fs"
	"slices"

	"github.com/swrun/swrun/sim/pipeline"
)

// siteKey is all that the runtime can tell about a call of a marker.
type siteKey struct {
	file   string
	line   int
	marker string
}

// analysis is the price of every marker in a set of files.
type analysis struct {
	sites   map[siteKey]Site
	refused map[siteKey]error // the markers of the kernels that were refused
	err     error             // every refusal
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
	a := analysis{sites: map[siteKey]Site{}, refused: map[siteKey]error{}}
	var refusals []refusal
	for _, w := range kernels {
		a.record(w)
		refusals = append(refusals, w.refusals...)
	}
	a.err = explain(files, refusals)
	return a
}

// walkKernels walks the functions that take a core, the metered functions that
// they call, and then any function with a marker that those did not reach.
func (s *survey) walkKernels() []*walker {
	var kernels []*walker
	walked, reached := map[ast.Node]bool{}, map[token.Pos]bool{}
	var visit func(ast.Node)
	visit = func(function ast.Node) {
		if walked[function] {
			return
		}
		walked[function] = true
		w := walk(s, function)
		kernels = append(kernels, w)
		for _, pos := range s.markersIn(function) {
			reached[pos] = len(w.refusals) > 0 || reached[pos]
		}
		for _, m := range w.markers {
			reached[m.call.Lparen] = true
		}
		for _, callee := range w.callees {
			visit(callee)
		}
	}
	var outer ast.Node
	for _, function := range s.functions {
		if takesCore(s.signature(function)) && (outer == nil || !encloses(outer, function.Pos())) {
			outer = function
			if s.holdsMarker(function) || s.launched[function] || s.serial[function] || !s.called[function] {
				visit(function)
			}
		}
	}
	for _, pos := range s.markerAt {
		if !reached[pos] {
			if function := s.functionAt(pos); function != nil {
				visit(function)
			}
		}
	}
	return kernels
}

func encloses(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }

// functionAt returns the innermost function around pos.
func (s *survey) functionAt(pos token.Pos) ast.Node {
	for _, function := range slices.Backward(s.functions) {
		if encloses(function, pos) {
			return function
		}
	}
	return nil
}

// where spells a position as file:line.
func (s *survey) where(pos token.Pos) string {
	at := s.files.PositionFor(pos, false)
	return fmt.Sprintf("%s:%d", at.Filename, at.Line)
}

// record prices a kernel that has been walked.
func (a *analysis) record(w *walker) {
	var blocks map[*region]pipeline.Block
	if w.finished {
		l := lower(w)
		l.checkVectors()
		l.fuse()
		l.checkPaid()
		l.checkArms()
		blocks = l.blocks()
	}
	if err := explain(w.files, w.refusals); err != nil {
		for _, pos := range w.markersIn(w.kernel) {
			at := w.files.PositionFor(pos, false)
			a.refused[siteKey{file: at.Filename, line: at.Line}] = err
		}
		return
	}
	for _, m := range w.markers {
		site := Site{Shares: 1, Body: blocks[m.body]}
		if !m.region.streams() {
			site.Once, site.Shares, site.Repeats = blocks[m.region], m.region.shares, m.region.repeats()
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
