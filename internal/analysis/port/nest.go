package port

import (
	"cmp"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/swrun/swrun/internal/analysis/port/source"
	"github.com/swrun/swrun/internal/native/build/driver"
	"github.com/swrun/swrun/record"
)

const (
	// leastShare is the part of the run below which a loop is not looked at.
	leastShare = 1e-5
	// shortestEntry is about two launches, in seconds.
	shortestEntry = 2e-6

	moreWork = "Give it more trips or more work in each, or make a loop around it parallel."
)

// nest is a loop, with all that lies in it.
type nest struct {
	verdict record.LoopVerdict
	// seconds is its time on the MPE. Between regions, which empty the MPE's caches, it takes penalty more.
	seconds, penalty float64
	// around lists all loops that it runs in, through calls too, and inner the next that run in it.
	around, inner []*nest
	vouched       bool

	// seen is its place in what the compiler saw, and site that in the file at path.
	seen, site source.Loop
	path       string
	shown      record.Place
	callees    []record.Place // those to declare

	untried []record.DirectiveOptions
	// best is the fastest directive that has passed a trial, and bestSeconds its time, or 0 for none.
	best        record.DirectiveOptions
	bestSeconds float64

	obstacle, remedy string
}

func (n *nest) isUntried() bool { return len(n.untried) > 0 }

func (n *nest) leave(obstacle, remedy string) {
	n.obstacle, n.remedy, n.untried = obstacle, remedy, nil
}

// holds reports whether a line of the compiler's would lie in the nest's region.
func (n *nest) holds(file string, line int) bool {
	first, last := n.seen.Extent()
	return file == n.verdict.File && first <= line && line <= last
}

// findNests gives each loop its place, its time and the directives to try.
func (p *porter) findNests() error {
	r := p.serial.Record
	byID := map[int]*nest{}
	for _, v := range r.Port {
		byID[v.ID] = &nest{verdict: v}
		p.nests = append(p.nests, byID[v.ID])
	}
	link(p.nests, byID)
	for n, seconds := range p.secondsOnMPE(r, func(_ string, line int) int { return line }) {
		n.seconds = seconds
	}
	slices.SortStableFunc(p.nests, func(a, b *nest) int { return cmp.Compare(len(a.around), len(b.around)) })
	least := leastShare * (r.Seconds - p.setUp())
	for _, n := range p.nests {
		if n.seconds >= least || len(p.Loops) > 0 {
			path, _, line := p.project.place(n.verdict.Place)
			n.shown = record.Place{File: p.project.shown(path), Line: line}
		}
	}
	for _, name := range p.Loops {
		if err := p.vouch(name); err != nil {
			return err
		}
	}
	for _, n := range p.nests {
		if n.seconds > 0 && n.seconds >= least {
			p.consider(n)
		}
	}
	p.mergeTwins()
	shortest := p.shortest()
	for _, n := range p.nests { // a trial of these would only cost a compilation
		if n.isUntried() && n.seconds < n.leastGain(shortest) {
			n.leave("it takes too little of the run", "")
		}
	}
	return nil
}

func link(nests []*nest, byID map[int]*nest) {
	outer := map[*nest][]*nest{}
	for _, n := range nests {
		for _, id := range append([]int{n.verdict.Outer}, n.verdict.CalledIn...) {
			if parent := byID[id]; parent != nil {
				outer[n], parent.inner = append(outer[n], parent), append(parent.inner, n)
			}
		}
	}
	for _, n := range nests {
		n.around = slices.Clone(outer[n])
		for i := 0; i < len(n.around); i++ {
			for _, further := range outer[n.around[i]] {
				if !slices.Contains(n.around, further) {
					n.around = append(n.around, further)
				}
			}
		}
	}
	for _, n := range nests { // recursion makes no loop part of itself
		n.inner = slices.DeleteFunc(n.inner, func(other *nest) bool { return slices.Contains(n.around, other) })
	}
}

func (p *porter) vouch(name string) error {
	colon := strings.LastIndex(name, ":")
	line, err := strconv.Atoi(name[colon+1:])
	if colon < 1 || err != nil {
		return fmt.Errorf("--loop %s: give the loop as FILE:LINE", name)
	}
	isNamed := func(at record.Place) bool {
		return at.Line == line && (strings.HasSuffix("/"+at.File, "/"+filepath.Clean(name[:colon])) ||
			realPath(at.File) == realPath(name[:colon]))
	}
	found := false
	for _, n := range p.nests {
		if !isNamed(n.shown) && !isNamed(n.verdict.Place) {
			continue
		}
		if v := n.verdict; v.Verdict == record.Carried || v.Verdict == record.InputOutput {
			return fmt.Errorf("--loop %s: it cannot be parallel: %s", name, v.Reason)
		}
		n.vouched, found = true, true
	}
	if !found {
		return fmt.Errorf("--loop %s: no loop that ran on the MPE begins there", name)
	}
	return nil
}

// consider finds what to try for a loop, or else its obstacle.
func (p *porter) consider(n *nest) {
	v := n.verdict
	u := p.project.unit(v.File)
	err := u.err
	if err == nil {
		n.seen, err = u.file.Find(v)
	}
	if err == nil {
		n.path, n.site, err = p.project.loop(u, n.seen)
	}
	n.vouched = n.vouched || n.seen.Threaded()
	switch {
	case v.Verdict == record.InputOutput:
		n.leave(cmp.Or(v.Reason, "it reads or writes a file"), "Move the input and output into a loop of its own.")
	case v.Verdict == record.Carried && !n.seen.Threaded():
		n.leave(cmp.Or(v.Reason, "a trip needs what another has done"), carriedRemedy(v))
	case v.Verdict == record.Unproved && !n.vouched:
		n.leave("it is unproved: "+v.Reason, fmt.Sprintf(
			"If its trips are independent for every input, add --loop %s:%d.", n.shown.File, n.shown.Line))
	case slices.Contains(n.around, n):
		n.leave("it calls itself, and a region cannot start another", "Give the outermost call a loop of its own.")
	case err != nil:
		n.leave(err.Error(), "Rewrite it as a plain loop on lines of its own, or write its directive by hand.")
	case v.Trips < 2*v.Entries && !n.seen.Threaded() || n.seconds < shortestEntry*float64(v.Entries):
		n.leave("each time it does too little to pay for a launch", moreWork)
	default:
		n.verdict.Private = slices.Concat(v.Private, u.file.UnlistedScalars(n.seen, v))
		n.untried = p.directivesFor(n)
		p.findCallees(n)
	}
}

func carriedRemedy(v record.LoopVerdict) string {
	switch {
	case v.Carrier == nil && v.Index == "":
		return "Write it as plain counted loops, or put a loop over independent points around it."
	case v.Carrier == nil || v.Carrier.Variable == "":
		return "Put a loop over independent points around it."
	case v.Carrier.From == v.Carrier.To:
		return "If that is a sum, a minimum or a maximum, keep it in a plain local variable until the loop ends. " +
			"If not, put a loop over independent points around this one."
	}
	return fmt.Sprintf("Let each trip write its own part of %s and read no other's, "+
		"or put a loop over independent points around this one.", v.Carrier.Variable)
}

// findCallees lists the routines that need declare target: those compiled apart from the loop.
func (p *porter) findCallees(n *nest) {
	for _, callee := range n.verdict.Callees {
		if callee.File == n.verdict.File || !driver.IsSource(callee.File) {
			continue
		}
		at, err := p.project.routine(callee.Place)
		if err != nil {
			n.leave(fmt.Sprintf("it calls %s, which cannot be declared: %v", callee.Name, err),
				"Add declare target to that routine by hand.")
			return
		}
		n.callees = append(n.callees, at)
	}
}

// mergeTwins leaves one nest for each place, though a template or an included file may be compiled many times.
func (p *porter) mergeTwins() {
	type key struct {
		path string
		line int
	}
	first := map[key]*nest{}
	for _, n := range p.nests {
		line, _ := n.site.Extent()
		twin := first[key{n.path, line}]
		switch {
		case n.path == "":
		case twin == nil:
			first[key{n.path, line}] = n
		case slices.Contains(n.around, twin): // an inner level in the same line
			n.untried = nil
		case n.site.InTeam():
			twin.seconds, twin.callees, n.untried = twin.seconds+n.seconds, append(twin.callees, n.callees...), nil
			n.around = append(n.around, twin)
		case n.verdict.Verdict != twin.verdict.Verdict || !reflect.DeepEqual(n.verdict.Clauses, twin.verdict.Clauses):
			twin.leave("it is compiled more than once, and no one directive suits all", "Give each use its own loop.")
			n.untried = nil
		default:
			twin.callees, n.untried, n.around = append(twin.callees, n.callees...), nil, append(n.around, twin)
		}
	}
}
