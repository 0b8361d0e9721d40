package verdict

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/swrun/swrun/record"
)

// position is the same for all copies of a loop, as templates and inline functions make.
type position struct {
	record.Place
	column, depth int
}

func (l *loop) position() position { return position{l.at, l.column, l.depth} }

// Verdicts ends the analysis, and lists the loops that ran.
func (a *Analysis) Verdicts() []record.LoopVerdict {
	for len(a.frames) > 1 {
		a.leave()
	}
	copies := map[position][]*judgement{}
	for _, c := range a.contexts {
		if c.System {
			continue
		}
		for _, j := range a.judgeAll(c) {
			if j != nil && j.loop.isInSource() && (j.setsArray || !j.loop.ofArray) {
				copies[j.loop.position()] = append(copies[j.loop.position()], j)
			}
		}
	}
	order := slices.SortedFunc(maps.Keys(copies), func(a, b position) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.depth-b.depth, a.column-b.column)
	})
	ids := map[position]int{}
	for i, at := range order {
		ids[at] = i + 1
	}
	verdicts := make([]record.LoopVerdict, len(order))
	for i, at := range order {
		verdicts[i] = combine(copies[at], ids)
		if verdicts[i].Verdict == record.Parallel && a.hasUntriedInstance(copies[at]) {
			verdicts[i].Verdict = record.Unproved
			verdicts[i].Reason = "in another instance of its template it never made two trips"
		}
	}
	return verdicts
}

// hasUntriedInstance reports whether a directive would also go on a copy of the loop that has shown nothing.
func (a *Analysis) hasUntriedInstance(all []*judgement) bool {
	first := all[0].loop
	for _, other := range a.bySource[first.source] {
		if slices.ContainsFunc(all, func(j *judgement) bool { return j.tells() && j.loop.symbol == other.symbol }) {
			continue
		}
		f := a.read(other)
		if f != nil && slices.ContainsFunc(f.loops, func(l *loop) bool { return l.position() == first.position() }) {
			return true
		}
	}
	return false
}

// isInSource is false of the loops that the compiler makes for itself, as for an intrinsic or a schedule.
func (l *loop) isInSource() bool {
	// It makes two of a while loop that has two ways back to its head.
	split := l.tested == nil && l.outer != nil && l.outer.at == l.at && l.outer.column == l.column
	return l.at.Line > 0 && (l.tested == nil || l.isCounted() || l.isConcurrent() && !l.outer.isConcurrent()) && !split
}

// isConcurrent is true of a do concurrent and a forall, whose indexes the compiler replaces with its own.
func (l *loop) isConcurrent() bool {
	return l != nil && l.Language == record.LanguageFortran && l.tested != nil && l.index == nil &&
		l.variableOf(l.tested.phi).Role == "count"
}

// holdsMatmul reports whether an array assignment only ends a statement whose main work is a matrix product.
func (l *loop) holdsMatmul() bool {
	isExpansion := func(other *loop) bool {
		return other.at == l.at && other.tested != nil && !other.isInSource() && !other.isConcurrent()
	}
	return l.ofArray && (slices.ContainsFunc(l.loops, isExpansion) || slices.ContainsFunc(l.Nodes, func(n node) bool {
		return n.Line == l.at.Line && strings.HasPrefix(n.Name, "_gfortran_matmul")
	}))
}

func idOf(l *loop, ids map[position]int) int {
	for ; l != nil; l = l.outer {
		if id := ids[l.position()]; id != 0 {
			return id
		}
	}
	return 0
}

// combine sums a loop's contexts up. It must be parallel in each.
func combine(all []*judgement, ids map[position]int) record.LoopVerdict {
	l := all[0].loop
	v := record.LoopVerdict{
		Place: l.at, ID: ids[l.position()], Outer: idOf(l.outer, ids), Column: l.column, LastLine: l.lastLine,
		Routine: l.Name, Language: l.Language, ArrayAssignment: l.ofArray,
	}
	if l.index != nil {
		v.Index = l.index.name
	}
	telling := slices.ContainsFunc(all, (*judgement).tells)
	var busiest, mean float64
	for _, j := range all {
		h := j.history
		v.Entries, v.Trips, busiest, mean = v.Entries+h.entries, v.Trips+h.trips, busiest+h.busiest, mean+h.mean
		if caller := idOf(h.caller, ids); v.Outer == 0 && caller != 0 && !slices.Contains(v.CalledIn, caller) {
			v.CalledIn = append(v.CalledIn, caller)
		}
		if j.tells() || !telling {
			restrict(&v, j.described())
		}
	}
	v.Unevenness = 1
	if mean > 0 {
		v.Unevenness = math.Round(100*busiest/mean) / 100
	}
	return v
}

// tells is false of a context in which there was never a second trip.
func (j *judgement) tells() bool { return j.history.compared > 0 || j.history.ended }

func (j *judgement) described() record.LoopVerdict {
	v := record.LoopVerdict{Carrier: j.carrier, Callees: j.callees}
	v.Verdict, v.Reason = j.verdict()
	if v.Verdict == record.Parallel || v.Verdict == record.Unproved {
		v.Clauses, v.Collapse, v.Threadprivate = j.Clauses, j.collapse, j.threadprivate
		v.PrivateBytes, v.FrameBytes = j.privateBytes, j.frameBytes
		v.Resizable, v.ResizableBytes = j.resizable, j.resizableBytes
	}
	if v.Verdict != record.Carried {
		v.Carrier = nil
	}
	return v
}

// RestrictAll makes the verdicts of one process hold also for what another has shown of the same loops.
func RestrictAll(verdicts, others []record.LoopVerdict) {
	for i := range verdicts {
		v := &verdicts[i]
		for _, other := range others {
			if other.File == v.File && other.Line == v.Line && other.Column == v.Column && other.Index == v.Index {
				restrict(v, other)
			}
		}
	}
}

// restrict makes a verdict hold also for what another context has shown of the loop.
func restrict(v *record.LoopVerdict, other record.LoopVerdict) {
	order := []record.Verdict{"", record.Parallel, record.Unproved, record.Carried, record.InputOutput}
	copied := func(c record.Clauses) []string {
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.Private, c.Firstprivate, c.Lastprivate))))
	}
	switch {
	case slices.Index(order, other.Verdict) > slices.Index(order, v.Verdict):
		v.Verdict, v.Reason, v.Carrier = other.Verdict, other.Reason, other.Carrier
		v.Clauses, v.Collapse, v.Threadprivate = other.Clauses, other.Collapse, other.Threadprivate
	case v.Verdict != record.Parallel:
	case !slices.Equal(copied(v.Clauses), copied(other.Clauses)) || !sameSet(v.Reductions, other.Reductions):
		v.Verdict, v.Reason = record.Unproved, "it needs other private variables in one call than in another"
	default:
		v.Firstprivate = union(v.Firstprivate, other.Firstprivate)
		v.Lastprivate = union(v.Lastprivate, other.Lastprivate)
		v.Private = slices.DeleteFunc(slices.Clone(v.Private), func(name string) bool {
			return !slices.Contains(other.Private, name)
		})
		v.Collapse = min(v.Collapse, other.Collapse)
	}
	v.PrivateBytes, v.FrameBytes = max(v.PrivateBytes, other.PrivateBytes), max(v.FrameBytes, other.FrameBytes)
	v.Resizable, v.ResizableBytes = union(v.Resizable, other.Resizable), max(v.ResizableBytes, other.ResizableBytes)
	v.Callees = union(v.Callees, other.Callees)
}

func union[T comparable](a, b []T) []T {
	for _, one := range b {
		if !slices.Contains(a, one) {
			a = append(slices.Clip(a), one)
		}
	}
	return a
}
