package verdict

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/trips"
	"github.com/swrun/swrun/record"
)

// judgement is the verdict on a loop in one context.
type judgement struct {
	findings
	loop    *loop
	history *history
	io      record.Place
	scratch []*scratch
	// even has the inner loops whose length is the same in every trip, and rectangular those whose start is too.
	even, rectangular map[*loop]bool
	// setsArray says that it stores to a variable of the user's.
	setsArray bool

	threadprivate            []string
	callees                  []record.Callee
	privateBytes, frameBytes int64
	resizable                []string
	resizableBytes           int64
	collapse                 int
}

// judgeAll judges the loops of a context. It has nil for those that never began.
func (a *Analysis) judgeAll(c *context) []*judgement {
	all := make([]*judgement, len(c.loops))
	for i, l := range c.loops {
		if c.histories[i].entries > 0 && (l.outer == nil || !l.outer.ofArray) {
			all[i] = a.judge(c, l)
		}
	}
	// Whether a loop that never ran would set a scratch array before it reads that is asked only when it matters.
	idle := map[*loop]*judgement{}
	scratchOf := func(l *loop) []*scratch {
		if j := all[l.number]; j != nil {
			return j.scratch
		}
		if idle[l] == nil {
			idle[l] = &judgement{}
			if c.histories[l.number].entries == 0 {
				a.readBody(c, l).judge(idle[l])
			}
		}
		return idle[l].scratch
	}
	for _, j := range all {
		if j != nil {
			j.chooseClauses(scratchOf)
		}
	}
	for _, j := range slices.Backward(all) {
		if j != nil {
			j.countCollapse(all)
		}
	}
	return all
}

func (a *Analysis) judge(c *context, l *loop) *judgement {
	h := &c.histories[l.number]
	j := &judgement{loop: l, history: h, io: h.io, setsArray: len(l.stores) > 0}
	switch {
	case h.io.Line > 0:
	case l.isConcurrent():
		j.carried = "it is a do concurrent or a forall, which takes no directive"
	case l.holdsMatmul():
		j.carried = "a workshare does not share out its matmul"
	case l.hopeless:
		j.findings = l.registers(func(*loop) bool { return true })
	case h.settled != nil:
		from, to := &a.sites[h.settled.Earlier], &a.sites[h.settled.Later]
		if from.context.System && !l.isCounted() {
			j.carried = "it steps an iterator, and a directive needs an index"
		}
		j.flow(l, from.name(), from.context.place(from.node), to.context.place(to.node))
	case h.compared == 0:
		j.doubts("it never made more than one trip")
	default:
		a.readBody(c, l).judge(j)
	}
	return j
}

func (s *site) name() string {
	n := &s.context.Nodes[s.node]
	base, _ := s.context.base(n.Args[0])
	return cmp.Or(n.Name, s.context.Variables[base.Variable].Name)
}

func (b *body) judge(j *judgement) {
	j.even, j.rectangular = map[*loop]bool{}, map[*loop]bool{}
	for inner, n := range b.top.nests {
		j.even[inner] = n.traits&varying == 0
		j.rectangular[inner] = (n.traits|n.start)&varying == 0
	}
	doubt := b.doubt
	b.hasGaps = doubt != "" || b.io.Line > 0
	b.findings = b.loop.registers(func(inner *loop) bool { return j.even[inner] })
	b.doubt = cmp.Or(doubt, b.doubt)
	b.sortDependences()
	for _, x := range b.objects[0].accesses {
		if x.write {
			b.doubts("it stores%s through a pointer that comes from data", b.at(x.place()))
		} else if !x.ran {
			b.neverRan(x)
		}
	}
	j.setsArray = false
	for _, o := range b.objects[1:] {
		b.judgeObject(o, j)
	}
	b.checkShape()
	j.findings, j.io, j.callees = b.findings, b.io, b.callees
	for _, callee := range b.top.callees {
		j.frameBytes = max(j.frameBytes, b.frameBytes(callee))
	}
	for id, n := range b.loop.nodes {
		if n.Op == "alloca" {
			j.privateBytes += b.spanOf(b.top, id)
		}
	}
}

func (b *body) judgeObject(o *object, j *judgement) {
	b.alignSingleTrips(o)
	writes := o.all(true)
	if o.direct && o.holder.Threadprivate && len(o.accesses) > 0 {
		if len(writes) > 0 || b.inCallees[o.holder.Key] {
			b.doubts("it sets the threadprivate variable %s, or a routine that it calls uses that", o.name)
		}
		j.threadprivate = append(j.threadprivate, o.name)
	}
	j.setsArray = j.setsArray || len(writes) > 0 && !o.fresh && writes[0].name() != ""
	switch {
	case o.fresh && o.number != 0:
		j.privateBytes += o.holder.Bytes
	case o.fresh || len(writes) == 0:
	case slices.ContainsFunc(writes, b.stepsIndex):
		if len(writes) > 1 || !b.isNameable(o) {
			b.doubts("its index %s is also set elsewhere, or used by a routine that it calls", called(o.name))
		} else {
			j.scratch = append(j.scratch, &scratch{object: o, alike: true, sure: true, ownWork: true})
		}
	case len(o.conflicts) == 0 && !slices.ContainsFunc(writes, func(w *access) bool { return !b.moves(w) }):
		b.checkShared(o)
	default:
		if s := b.checkScratch(o); s != nil {
			j.scratch = append(j.scratch, s)
		}
	}
}

func (b *body) stepsIndex(w *access) bool {
	return w.in == b.top && b.loop.index != nil && w.node == b.loop.index.update
}

// sortDependences gives those of the run to their objects.
func (b *body) sortDependences() {
	bySite := map[memory.Site][]*access{}
	for _, o := range b.objects {
		for _, x := range o.accesses {
			if n := &x.in.Nodes[x.node]; x.in.context != nil && n.stretch > 0 {
				number := memory.Site(x.in.context.firstSite + n.site)
				bySite[number] = append(bySite[number], x)
			}
		}
	}
	for _, d := range b.history.dependences {
		earlier, later := bySite[d.Earlier], bySite[d.Later]
		if len(earlier) == 0 || len(later) == 0 {
			at := &b.sites[d.Later]
			if d.Kind != trips.Incoming {
				b.doubts("its trips share memory%s, in a call that swrun cannot follow",
					b.at(at.context.place(at.node)))
			}
			continue
		}
		if d.Kind == trips.Incoming {
			for _, x := range later {
				x.incoming, cmp.Or(x.object, b.objects[0]).incoming = true, true
			}
		} else if !isFresh(earlier) || !isFresh(later) {
			b.addConflict(d.Kind, earlier, later)
		}
	}
}

// isFresh is true of memory that a trip has to itself, and that a later one may be given again.
func isFresh(choices []*access) bool {
	return !slices.ContainsFunc(choices, func(x *access) bool { return x.object == nil || !x.object.fresh })
}

func (b *body) addConflict(kind trips.Kind, earlier, later []*access) {
	explained := false
	for _, x := range earlier {
		for _, y := range later {
			if x.object != nil && x.object == y.object {
				x.object.conflicts, explained = append(x.object.conflicts, conflict{kind, x, y}), true
			}
		}
	}
	if !explained {
		b.conflict(conflict{kind, earlier[0], later[0]}, "")
	}
}

// checkShape looks for what keeps a directive from sharing the trips out.
func (b *body) checkShape() {
	l := b.loop
	for _, exit := range l.exits {
		if last := l.last(exit[0]); last != l.test && b.carried == "" {
			b.carried = "it can end early" + b.at(l.place(last))
		}
	}
	if b.carried == "" && (!l.isCounted() || b.top.nests[l].traits&varying != 0) {
		b.carried = "its number of trips is not known when it begins"
	}
	if at := b.history.unseen; at.Line > 0 {
		b.doubts("it stores%s to memory that swrun does not follow", b.at(at))
	}
}

// frameBytes is the stack of a callee's deepest chain of calls.
func (b *body) frameBytes(in *activation) (bytes int64) {
	for _, callee := range in.callees {
		bytes = max(bytes, b.frameBytes(callee))
	}
	for _, v := range in.Variables {
		if !v.Register && v.Key == "" {
			bytes += v.Bytes
		}
	}
	for id := range in.Nodes { // with OpenMP, an automatic array is on the stack
		if n := &in.Nodes[id]; n.Op == "alloca" || n.Op == "malloc" && in.variableOf(id).Whole {
			bytes += b.spanOf(in, id)
		}
	}
	return bytes
}

func (j *judgement) chooseClauses(scratchOf func(*loop) []*scratch) {
	unproved := j.doubt != ""
	for _, s := range j.scratch {
		live := j.loop.isUsedAfterwards(s.object, func(l *loop) bool {
			// What is in doubt of this entry does not become a known dependence by the loop being entered again.
			if unproved && l == j.loop && !s.incoming {
				return true
			}
			return slices.ContainsFunc(scratchOf(l), func(other *scratch) bool {
				return other.number == s.number && other.direct == s.direct && other.ownWork
			})
		})
		j.privateBytes += s.bytes
		if s.holder.Bytes == 0 && s.bytes > 0 && !s.isScalar() {
			include(&j.resizable, s.name)
			j.resizableBytes += s.bytes
		}
		if s.needsFirst || live && !s.sure {
			include(&j.Firstprivate, s.name)
		}
		switch {
		case live && s.alike:
			include(&j.Lastprivate, s.name)
		case live && s.objection != nil:
			c := s.objection
			j.carry(s.name, c.earlier.place(), c.later.place(), fmt.Sprintf(
				"several trips set the same element of %s, at line %d", s.name, s.store.Line))
		case live && len(s.conflicts) == 0:
			j.doubts("few trips, or none, set %s at line %d in this run, and it may be used after the loop",
				s.name, s.store.Line)
		case live:
			j.lastValue(s.name, s.store)
		case !j.loop.isPrivateByRule(s.name):
			include(&j.Private, s.name)
		}
	}
	j.Private = slices.DeleteFunc(j.Private, func(name string) bool {
		return slices.Contains(j.Firstprivate, name) || slices.Contains(j.Lastprivate, name)
	})
}

func (j *judgement) verdict() (record.Verdict, string) {
	switch {
	case j.io.Line > 0:
		return record.InputOutput, "it reads or writes a file at " + lineOf(j.io, j.loop.at)
	case j.carried != "":
		return record.Carried, j.carried
	case j.doubt != "":
		return record.Unproved, j.doubt
	}
	return record.Parallel, ""
}

func (j *judgement) isParallel() bool {
	verdict, _ := j.verdict()
	return verdict == record.Parallel
}

func (j *judgement) countCollapse(all []*judgement) {
	l := j.loop
	j.collapse = 1
	if len(l.inner) != 1 || l.ofArray || l.inner[0].index == nil || !j.rectangular[l.inner[0]] || !l.isPerfect() {
		return
	}
	inner := all[l.inner[0].number]
	if inner == nil || !inner.isParallel() || !sameSet(j.Reductions, inner.Reductions) {
		return
	}
	own := slices.Concat(j.Private, j.Firstprivate, j.Lastprivate)
	for _, name := range slices.Concat(inner.Private, inner.Firstprivate, inner.Lastprivate) {
		if !slices.Contains(own, name) && !l.isPrivateByRule(name) {
			return
		}
	}
	for _, name := range slices.Concat(j.Firstprivate, j.Lastprivate) {
		isIndex := name == l.inner[0].index.name || l.index != nil && name == l.index.name
		if isIndex == slices.Contains(j.Firstprivate, name) && (isIndex || !slices.Contains(inner.Lastprivate, name)) ||
			!isIndex && slices.Contains(j.Lastprivate, name) && !slices.Contains(inner.Lastprivate, name) {
			return
		}
	}
	// Each level must also have the same bounds in all trips of this one.
	for deeper := l.inner[0]; j.collapse <= inner.collapse && j.rectangular[deeper]; deeper = deeper.inner[0] {
		j.collapse++
		if len(deeper.inner) == 0 {
			break
		}
	}
}

func sameSet[T comparable](a, b []T) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(one T) bool { return !slices.Contains(b, one) })
}

// isPerfect reports whether a loop has no statement but its one inner loop.
func (l *loop) isPerfect() bool {
	inner := l.inner[0]
	for id, n := range l.nodes {
		name := l.variableOf(id).Name
		switch {
		case inner.hasNode(id) || n.Op == "phi" || n.Op == "variable" || id == l.test:
		case n.Op == "store":
			if (l.index == nil || id != l.index.update) &&
				(inner.index.phi != 0 || !l.storesAt(id, inner.index.address)) {
				return false
			}
		case n.Op == "call" || n.Op == "if" || n.Op == "switch" || n.Op == "alloca":
			return false
		case name != "" && name != inner.index.name && (l.index == nil || name != l.index.name):
			return false
		}
	}
	return true
}
