package verdict

import (
	"fmt"
	"slices"

	"github.com/swrun/swrun/record"
)

// The run has shown no dependence on a shared object. Its subscripts must show that another input would not either.
//
// Subscripts are taken to stay within their dimensions. These are lost in an address, but each has its own stride.

// A step that is less than this many times another may lie in the same dimension.
const sameDimension = 4

// subscript is an address, taken apart.
type subscript struct {
	*access
	step  sum // for each trip
	inner sum // the steps of inner loops
	fixed sum
	// other has the terms that vary in any other way.
	other sum
}

func (b *body) subscriptOf(x *access) subscript {
	s := subscript{access: x}
	for _, t := range x.address {
		counter := b.find(sum{t}, func(m *meaning) bool { return m.counts })
		rest, _ := t.over(product{counter})
		step := term{rest, t.factor}
		switch {
		case b.traitsOfTerm(step)&varying != 0:
			s.other = append(s.other, t)
		case counter == b.trip:
			s.step = append(s.step, step)
		case counter != 0:
			s.inner = append(s.inner, step)
		default:
			s.fixed = append(s.fixed, t)
		}
	}
	return s
}

func (b *body) checkShared(o *object) {
	var all []subscript
	index := map[string]int{}
	for _, x := range o.accesses {
		key := fmt.Sprint(x.write, x.bytes, x.address.key())
		i, known := index[key]
		if !known {
			index[key], all = len(all), append(all, b.subscriptOf(x))
		} else if x.ran && (!all[i].ran || x.guard|x.choice == 0 && x.nest == all[i].nest) {
			all[i].access = x
		}
	}
	mayOverlap := b.loop.Language != record.LanguageFortran && !o.direct
	if mayOverlap && !slices.ContainsFunc(all, func(s subscript) bool { return s.ran }) {
		b.neverRan(all[0].access)
	}
	for _, w := range all {
		for _, x := range all {
			if w.write && b.doubt == "" {
				b.checkPair(w, x)
			}
		}
	}
}

func (b *body) neverRan(x *access) {
	b.doubts("the branch that uses %s%s was never taken", called(x.name()), b.at(x.place()))
}

func (b *body) checkPair(w, x subscript) {
	if b.inOwnRow(w, x) {
		return
	}
	gap := w.fixed.plus(-1, x.fixed)
	for _, step := range w.step {
		if !b.fillsDimension(step, w) || !b.fillsDimension(step, x) {
			continue
		}
		inStep := slices.Contains(x.step, step) && !b.hasDistance(gap, step, w, x)
		if inStep || len(x.step) == 0 && b.isAhead(gap, step, w, x) {
			return
		}
	}
	for _, s := range []subscript{w, x} {
		if b.traitsOf(s.other)&onData != 0 {
			b.doubts("it writes %s, and a subscript of that%s comes from data", called(s.name()), b.at(s.place()))
		} else if len(s.other) > 0 {
			b.doubts("a subscript of %s%s does not step evenly", called(s.name()), b.at(s.place()))
		}
		if !s.ran {
			b.neverRan(s.access)
		}
	}
	if b.hasSelector(gap, w, x) || gap.isConstant() && b.isFixed(w) && b.isFixed(x) {
		return // the run is the proof
	}
	cause := "the loop's bounds"
	if s := b.find(gap, func(m *meaning) bool { return m.name != "" && m.object == nil }); s != 0 {
		cause = "the value of " + b.meanings[s].name
	} else if (w.guard|x.guard|w.choice|x.choice)&guarded != 0 {
		cause = "which branches are taken"
	}
	b.doubts("whether the store to %s%s meets its use%s in another trip depends on %s",
		called(w.name()), b.at(w.place()), b.at(x.place()), cause)
}

// inOwnRow is true of a[i][j], where a is an array of pointers.
func (b *body) inOwnRow(w, x subscript) bool {
	isOwn := func(m *meaning) bool { return m.row && m.traits&onTrip != 0 }
	row := b.find(w.other, isOwn)
	return row != 0 && row == b.find(x.other, isOwn) && w.ran && len(w.inner) > 0
}

// fillsDimension reports whether nothing else varies in the dimension of a trip's step.
func (b *body) fillsDimension(step term, s subscript) bool {
	// A range of an unknown size may be more than a step, which only the run can tell.
	if s.bytes == 0 && !s.ran || step.product[0] == 0 && s.bytes > magnitude(step.factor) {
		return false
	}
	for _, t := range s.other {
		_, within := t.over(step.product)
		if b.isStride(step) && !within {
			continue
		}
		// In another dimension of C's, or of Fortran's with a fixed size.
		alone := b.traitsOfTerm(t)&(onTrip|onData) == 0 &&
			(!within || b.isStride(t) || b.meanings[t.product[0]].row || step.product[0] == 0 && !isNear(t, step))
		if !alone && (step.product[0] != 0 || !b.isStride(t)) {
			return false
		}
	}
	return !b.mayOverrunBlock(step, s) && !slices.ContainsFunc(s.inner, func(inner term) bool {
		return inner.product == step.product &&
			(b.isStride(step) || magnitude(inner.factor) == magnitude(step.factor) || !s.ran && isNear(inner, step))
	})
}

// unitOf is what 1 in the loop's index adds to an address, if a trip adds more than 1 to the index.
func (b *body) unitOf(step term) (unit term, known bool) {
	if len(b.pace) != 1 || b.pace.isConstant() && magnitude(b.pace.constantPart()) == 1 {
		return term{}, false
	}
	quotient, exact := step.over(b.pace[0].product)
	return term{quotient, step.factor / b.pace[0].factor}, exact && step.factor%b.pace[0].factor == 0
}

// mayOverrunBlock reports whether an inner loop goes through a trip's block, and has a length of its own.
func (b *body) mayOverrunBlock(step term, s subscript) bool {
	unit, known := b.unitOf(step)
	for n := s.nest; known && n.depth > 0; n = n.outer {
		inner, _ := s.address.split(n.trip)
		length := onlyProduct(n.limit)
		fits := n.limit.isConstant() && b.pace.isConstant() || length[0] != 0 && length == b.pace[0].product
		if slices.Equal(inner, sum{unit}) && n.traits&varying == 0 && !fits {
			return true
		}
	}
	return false
}

// liesWithinTrips reports whether the loop's steps pass a distance, which is then not that of an outer dimension.
func (b *body) liesWithinTrips(t, step term) bool {
	steps := magnitude(t.factor) / magnitude(step.factor)
	return steps > 0 && steps < b.history.trips/max(1, b.history.entries)
}

func isNear(a, b term) bool {
	x, y := magnitude(a.factor), magnitude(b.factor)
	return max(x, y) < sameDimension*min(x, y)
}

// isShift reports whether a term is some variable number of steps, as in a(i+m), or in a(i+1) if i steps by m.
func (b *body) isShift(t, step term, w, x subscript) bool {
	if unit, known := b.unitOf(step); known && !b.pace.isConstant() && t.product == unit.product {
		return 2*magnitude(t.factor) >= magnitude(unit.factor)
	}
	quotient, within := t.over(step.product)
	if !within || quotient[0] == 0 || b.isStride(term{product: quotient}) || b.meanings[quotient[0]].object != nil {
		return false
	}
	if b.isStride(step) {
		return true
	}
	// In C, the length of a row is a factor elsewhere in the address, or is the loop's number of trips.
	limit := b.top.nests[b.loop].limit
	end := onlyProduct(limit)
	isEnd := end[0] != 0 && limit[len(limit)-1].factor < 0 && slices.Equal(w.step, x.step)
	isLength := isEnd && (end == quotient || end == onlyProduct(b.meanings[quotient[0]].parts)) ||
		slices.ContainsFunc(slices.Concat(w.address, x.address), func(other term) bool {
			rest, exact := other.over(t.product)
			return exact && rest[0] != 0
		})
	return quotient[1] == 0 && (isNear(t, step) || b.liesWithinTrips(t, step)) && !isLength
}

// onlyProduct is that of a sum's one term besides a constant, or else empty.
func onlyProduct(s sum) product {
	if rest := s.plus(-1, constant(s.constantPart())); len(rest) == 1 {
		return rest[0].product
	}
	return product{}
}

// hasDistance reports whether two subscripts with the same step may be whole steps apart.
func (b *body) hasDistance(gap sum, step term, w, x subscript) bool {
	return slices.ContainsFunc(gap, func(t term) bool {
		if t.product != step.product {
			// Only the run can tell a term of C's from a shift.
			_, within := t.over(step.product)
			return b.isShift(t, step, w, x) || within && !b.isStride(t) && (!w.ran || !x.ran) &&
				step.product[0] == 0 &&
				magnitude(t.factor) >= magnitude(step.factor) && b.loop.Language != record.LanguageFortran
		}
		if step.product[0] != 0 {
			return true
		}
		t.factor = withinRow(t.factor, step, w, x)
		unit := magnitude(step.factor)
		for _, inner := range slices.Concat(w.inner, x.inner, w.other, x.other) {
			unit = gcd(unit, magnitude(inner.factor))
		}
		rest := (t.factor%unit + unit) % unit
		between := rest >= x.bytes && unit-rest >= w.bytes && w.bytes > 0 && x.bytes > 0
		return !between && 2*magnitude(t.factor) >= magnitude(step.factor)
	})
}

// withinRow is what is left of a constant gap without whole rows. An array of a
// fixed size shows the length of its rows only as a factor of its outer subscript.
func withinRow(gap int64, step term, w, x subscript) int64 {
	for _, t := range slices.Concat(w.fixed, w.inner) {
		row := magnitude(t.factor)
		isOuter := slices.Contains(x.inner, t) && t.product[0] == 0 ||
			slices.Contains(x.fixed, t) && t.product[0] != 0 && t.product[1] == 0
		if isOuter && w.ran && x.ran && row >= sameDimension*magnitude(step.factor) && gap%row == 0 {
			return 0
		}
	}
	return gap
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// isAhead reports whether a store begins beyond a place that does not move, and goes on away from it.
func (b *body) isAhead(gap sum, step term, w, x subscript) (ahead bool) {
	for _, inner := range slices.Concat(w.inner, x.inner) {
		if inner.product == step.product && magnitude(step.factor) < sameDimension*magnitude(inner.factor) {
			return false
		}
	}
	for _, t := range gap {
		if _, within := t.over(step.product); within && t.product != step.product && !b.isStride(t) ||
			b.isShift(t, step, w, x) {
			return false
		}
		ahead = ahead || t.product == step.product && t.factor/step.factor >= 1
	}
	return ahead && x.bytes > 0
}

// hasSelector reports whether two subscripts differ in a dimension that no loop steps through, as two time
// levels do. Like two pointers, they are then either always apart or never, and the run has shown which.
func (b *body) hasSelector(gap sum, w, x subscript) bool {
	steps := slices.Concat(w.step, x.step, w.inner, x.inner)
	return slices.ContainsFunc(gap, func(t term) bool {
		if t.product[0] == 0 && slices.ContainsFunc(steps, func(step term) bool { return step.product[0] == 0 }) ||
			b.traitsOfTerm(t)&onOuter != 0 && b.history.skipped > 0 {
			return false
		}
		return !slices.ContainsFunc(steps, func(step term) bool {
			return t.product == step.product || b.isShift(t, step, w, x)
		})
	}) && (w.guard|x.guard|w.choice|x.choice)&varying == 0
}

// isFixed reports whether an access is made in the same trips, whatever the input.
func (b *body) isFixed(s subscript) bool {
	for n := s.nest; n != nil; n = n.outer {
		if n.traits&^onTrip&^onInner != 0 || b.find(n.limit, func(m *meaning) bool { return !m.counts }) != 0 {
			return false
		}
	}
	return s.guard|s.choice == 0 && s.bytes > 0 && s.step.isConstant() &&
		!slices.ContainsFunc(s.inner, func(t term) bool { return t.product[0] != 0 })
}
