package verdict

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/trips"
	"github.com/swrun/swrun/record"
)

// scratch is an object of which each thread could have a copy. Its clause depends on what follows the loop.
type scratch struct {
	*object
	// needsFirst says that a trip may read what was there before the loop.
	needsFirst bool
	// alike says that every trip sets the same part of it, and sure that a scalar is set outside inner loops.
	alike, sure bool
	// ownWork says that the loop sets all that it reads of it.
	ownWork bool
	bytes   int64
	store   record.Place
	// objection is the reason why it is Carried, if it is used after the loop and the trips are not alike.
	objection *conflict
}

func (o *object) all(write bool) (some []*access) {
	for _, x := range o.accesses {
		if x.write == write {
			some = append(some, x)
		}
	}
	return some
}

// checkScratch judges an object that several trips write, or may write, in the same place.
func (b *body) checkScratch(o *object) *scratch {
	writes, nameable := o.all(true), b.isNameable(o)
	if nameable && o.isScalar() && b.reduces(o) {
		return nil
	}
	if i := slices.IndexFunc(o.conflicts, func(c conflict) bool { return c.kind == trips.Flow }); i >= 0 {
		b.conflict(o.conflicts[i], "")
		return nil
	}
	moves := slices.ContainsFunc(writes, func(w *access) bool { return b.traitsOf(w.address)&(onTrip|onData) != 0 })
	ran := slices.ContainsFunc(writes, func(w *access) bool { return w.ran })
	switch {
	case len(o.conflicts) > 0 && !nameable:
		b.conflict(o.conflicts[0], b.whyNoCopy(o, moves))
		return nil
	case len(o.conflicts) > 0 && moves && o.incoming:
		b.conflict(o.conflicts[0], "")
		return nil
	case len(o.conflicts) == 0 && (!nameable || moves || ran && !o.isScalar()):
		still := writes[max(0, slices.IndexFunc(writes, func(w *access) bool { return !b.moves(w) }))]
		if !still.ran {
			b.neverRan(still)
		}
		b.doubts("only one trip set %s%s in this run, but others might", called(still.name()), b.at(still.place()))
		return nil
	}
	s := &scratch{object: o, store: writes[0].place(), bytes: b.bytesOf(o)}
	if moves {
		s.objection = &o.conflicts[0]
	}
	earlier := b.doubt
	b.doubt = ""
	if o.isScalar() {
		b.checkScalar(s)
	} else {
		b.checkArray(s, moves, ran)
	}
	s.ownWork = b.doubt == "" && !b.hasGaps && (!s.needsFirst || !ran)
	b.doubt = cmp.Or(earlier, b.doubt)
	return s
}

func (b *body) moves(x *access) bool { return b.traitsOf(x.address)&onTrip != 0 }

func (b *body) isNameable(o *object) bool {
	return o.copied && !o.aliased && !o.holdsPointers && !o.holder.Threadprivate && !b.inCallees[o.holder.Key]
}

func (b *body) whyNoCopy(o *object, moves bool) string {
	switch {
	case moves:
		return ""
	case o.holder != nil && b.inCallees[o.holder.Key]:
		return "; a routine that the loop calls uses it by name, so pass it as an argument"
	}
	return "; no clause can give each thread its own, so make it a local variable"
}

func (b *body) conflict(c conflict, remark string) {
	name, from, to := c.earlier.name(), c.earlier.place(), c.later.place()
	switch c.kind {
	case trips.Flow:
		b.flow(b.loop, name, from, to)
	case trips.Anti:
		b.carry(name, from, to, fmt.Sprintf("%s is read at %s, and a later trip overwrites that at %s%s",
			called(name), lineOf(from, b.loop.at), lineOf(to, b.loop.at), remark))
	default:
		b.carry(name, from, to, fmt.Sprintf("%s is set at %s, and a later trip overwrites that at %s%s",
			called(name), lineOf(from, b.loop.at), lineOf(to, b.loop.at), remark))
	}
}

func (b *body) reduces(o *object) bool {
	var nodes [2][]int
	for _, x := range o.accesses {
		if x.in != b.top || x.choice != 0 || x.in.Nodes[x.node].Range {
			return false
		}
		if x.write {
			nodes[1] = append(nodes[1], x.node)
		} else {
			nodes[0] = append(nodes[0], x.node)
		}
	}
	operator := b.loop.memoryReduction(nodes[0], nodes[1])
	if operator != "" {
		b.Reductions = append(b.Reductions, record.Reduction{Operator: operator, Variable: o.name})
	}
	return operator != ""
}

func (b *body) checkScalar(s *scratch) {
	first := s.accesses[0]
	sets := func(w *access) bool {
		return w.choice == 0 && w.in.Nodes[w.node].Const == s.holder.Bytes || s.holder.Bytes == 0
	}
	unset, skipped := b.search(s.object, sets, func(*access) bool { return true })
	if unset != nil && !unset.ran {
		b.neverRan(unset)
	} else if unset != nil {
		b.doubts("%s is used%s, and a trip might not have set it", s.name, b.at(unset.place()))
	}
	s.alike = !skipped
	s.sure = first.write && first.guard == 0 && first.nest.depth == 0
	s.needsFirst = unset != nil || s.incoming
	if unset == nil && !s.sure { // an inner loop with no trips would leave it unset
		s.needsFirst = slices.ContainsFunc(s.all(false), func(r *access) bool {
			return !slices.ContainsFunc(s.all(true), func(w *access) bool { return r.nest.liesIn(w.nest) })
		})
	}
}

func (n *nest) liesIn(other *nest) bool {
	for n != nil && n != other {
		n = n.outer
	}
	return n != nil
}

// ragged is the innermost loop around an access whose bounds have some traits, or nil.
func (x *access) ragged(t traits) *nest {
	for n := x.nest; n.depth > 0; n = n.outer {
		if n.traits&t != 0 {
			return n
		}
	}
	return nil
}

// checkArray trusts the run for which elements a trip sets before it reads them, unless data decides that.
func (b *body) checkArray(s *scratch, moves, ran bool) {
	joinBranches(s.object)
	writes := s.all(true)
	sweeps := func(x *access) bool { return b.traitsOf(x.address)&onInner != 0 || x.in.Nodes[x.node].Range }
	byData := slices.ContainsFunc(writes, func(w *access) bool { return (w.guard|w.choice)&varying != 0 })
	filled := slices.ContainsFunc(writes, func(w *access) bool { return sweeps(w) && w.ragged(onData) == nil })
	for _, x := range s.accesses {
		indexed := (b.traitsOf(x.address)|x.choice)&onData != 0
		if indexed && (!filled || s.incoming) {
			b.doubts("its scratch array %s has an index that comes from data%s", s.name, b.at(x.place()))
		}
		if x.write {
			continue
		}
		if sweeps(x) && !filled && slices.ContainsFunc(writes, sweeps) && !slices.ContainsFunc(writes,
			func(w *access) bool { return haveSameLength(w, x) }) {
			b.doubts("how much of %s a trip sets before it is used%s depends on data", s.name, b.at(x.place()))
		}
		if x.ran && !byData && !indexed && !x.incoming {
			continue
		}
		if x.incoming && !slices.ContainsFunc(writes, func(w *access) bool { return b.mayReach(w, x) }) {
			continue
		}
		if x.incoming {
			b.doubts("it reads a part of %s%s that no trip has set in this run, but one might", s.name, b.at(x.place()))
		}
		sets := func(w *access) bool {
			return (b.traitsOf(w.address)|w.choice)&onData == 0 && (b.covers(w, x) || indexed && sweeps(w))
		}
		if unset, _ := b.search(s.object, sets, func(r *access) bool { return r == x }); unset != nil && !x.ran {
			b.neverRan(x)
		} else if unset != nil {
			b.doubts("whether a trip sets %s before it is used%s depends on data", s.name, b.at(x.place()))
		}
	}
	s.needsFirst = s.incoming || !ran
	s.alike = !moves && !byData &&
		!slices.ContainsFunc(writes, func(w *access) bool { return w.ragged(onTrip|onData) != nil })
}

// covers reports whether a store sets all that a load reads, by their subscripts alone.
func (b *body) covers(w, x *access) bool {
	if slices.Equal(w.address, x.address) && w.bytes >= x.bytes || w.object.direct && w.bytes == w.object.holder.Bytes {
		return true
	}
	set, read := b.subscriptOf(w), b.subscriptOf(x)
	sweeps := len(set.inner) > 0 && len(set.other) == 0 || w.in.Nodes[w.node].Range
	if !sweeps || slices.Equal(set.fixed, read.fixed) && sameSet(set.inner, read.inner) {
		return sweeps
	}
	// Where data has no say, the run is trusted, and so is code that a setting of the program has turned off.
	if !x.ran && x.guard&(onTrip|onData) == onTrip|onData {
		return false
	}
	return !hangsOnData(w, x) && !slices.ContainsFunc(w.object.all(true), func(other *access) bool {
		rival := b.subscriptOf(other)
		return hangsOnData(other, x) && (other.ran || !x.ran) &&
			(!slices.Equal(set.fixed, rival.fixed) || !sameSet(set.inner, rival.inner))
	})
}

// hangsOnData reports whether data may keep a store from being made, and not a load.
// A test that is the same in all trips, around them both, cannot.
func hangsOnData(w, x *access) bool {
	decides := w.guard | w.choice
	return decides&onData != 0 && (decides&onTrip != 0 || x.guard&onData == 0)
}

// mayReach reports whether a store could, for other bounds or data, set what a load has found unset in this run.
func (b *body) mayReach(w, x *access) bool {
	set, read := b.subscriptOf(w), b.subscriptOf(x)
	if b.isFixed(set) && b.isFixed(read) {
		return false
	}
	// The store begins further on, as that to w(k) does beside a load of w(k-1).
	gap := set.fixed.plus(-1, read.fixed)
	backward := func(t term) bool { return t.factor < 0 }
	ahead := len(gap) == 1 && gap[0].factor > 0 && (gap.isConstant() || slices.Contains(set.inner, gap[0]))
	if len(set.other)+len(read.other) > 0 || slices.ContainsFunc(set.inner, backward) {
		return true
	}
	if len(set.inner)+len(read.inner) == 0 && gap.isConstant() {
		return gap.constantPart() < x.bytes && -gap.constantPart() < w.bytes || w.bytes == 0 || x.bytes == 0
	}
	return !ahead || len(read.inner) > 0 && (w.nest != x.nest || w.guard != 0 || gap[0] != set.inner[0] ||
		len(set.inner) > 1)
}

func haveSameLength(w, x *access) bool {
	first, second := w.ragged(onData), x.ragged(onData)
	if first == nil || second == nil {
		return false
	}
	return first == second || first.limit != nil && slices.Equal(first.limit, second.limit)
}

// bytesOf is an object's declared size, or else how much of it the run has allocated or written.
func (b *body) bytesOf(o *object) (bytes int64) {
	if (o.direct || o.holder.Whole) && o.holder.Bytes > 0 {
		return o.holder.Bytes
	}
	bytes = b.writtenSpan(o)
	for id := 0; id < len(b.top.Nodes) && o.holder.Whole; id++ {
		if n := &b.top.Nodes[id]; n.Op == "alloca" && n.Variable == o.number {
			bytes = max(bytes, b.spanOf(b.top, id))
		}
	}
	return bytes
}

// writtenSpan is the most that one store has covered, or the loop's own stores together in their latest call.
func (b *body) writtenSpan(o *object) (bytes int64) {
	low, high := memory.Addr(math.MaxInt64), memory.Addr(0)
	for _, x := range o.all(true) {
		span := b.spanOf(x.in, x.node)
		bytes = max(bytes, span)
		if span == 0 || x.in != b.top {
			continue
		}
		if at := b.sites[x.in.context.firstSite+x.in.Nodes[x.node].site]; at.call == x.in.context.calls {
			low, high = min(low, at.low), max(high, at.high)
			bytes = max(bytes, int64(high-low))
		}
	}
	return bytes
}

func (b *body) spanOf(in *activation, id int) int64 {
	if in.context == nil || in.Nodes[id].stretch == 0 {
		return 0
	}
	return b.sites[in.context.firstSite+in.Nodes[id].site].span
}

// pathSearch follows the ways through a trip on which an object has not been set.
type pathSearch struct {
	*body
	object       *object
	sets, wanted func(*access) bool
	involved     map[*activation]bool
	unset        *access
}

// search returns a wanted load that may come before every store that sets the object,
// and says whether a trip may end with no such store.
func (b *body) search(o *object, sets, wanted func(*access) bool) (unset *access, skipped bool) {
	s := &pathSearch{body: b, object: o, sets: sets, wanted: wanted, involved: map[*activation]bool{}}
	for _, x := range o.accesses {
		for in := x.in; in != nil && !s.involved[in]; in = in.caller {
			s.involved[in] = true
		}
	}
	skipped = s.passes(b.top, b.loop.header)
	return s.unset, skipped
}

// passes reports whether there is a way from a block to the end of the trip, or of its function.
func (s *pathSearch) passes(in *activation, start int) (through bool) {
	type way struct {
		block   int
		entered bool // it is the header of an inner loop, which must make a trip
	}
	seen, open := map[way]bool{}, []way{{block: start}}
	for len(open) > 0 {
		at := open[len(open)-1]
		open = open[:len(open)-1]
		block := &in.Blocks[at.block]
		if seen[at] || s.stopsIn(in, block) {
			continue
		}
		seen[at], through = true, through || in.Nodes[in.last(at.block)].Op == "return"
		for _, next := range block.To {
			inner := in.Blocks[next].loop
			switch {
			case in == s.top && next == start:
				through = true
			case in == s.top && !s.loop.hasBlock(next), at.entered && !block.loop.hasBlock(next):
			default:
				enters := next > at.block && in.Blocks[next].Header == next && in.nests[inner] != nil &&
					(!s.object.isScalar() || in.nests[inner].traits&varying == 0)
				open = append(open, way{next, enters})
			}
		}
	}
	return through
}

func (s *pathSearch) stopsIn(in *activation, b *block) bool {
	for _, id := range b.Nodes {
		if callee := in.callees[id]; s.involved[callee] && !s.passes(callee, 1) {
			return true
		}
		for _, x := range in.accesses[id] {
			switch {
			case x.object != s.object:
			case x.write && s.sets(x):
				return true
			case !x.write && s.unset == nil && s.wanted(x):
				s.unset = x
			}
		}
	}
	return false
}
