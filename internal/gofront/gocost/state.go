package gocost

import (
	"cmp"
	"maps"
	"slices"
)

// state is what is known at one point of one path through a kernel.
type state struct {
	registers map[*object][]value // those assigned since they were declared; copied on write
	cells     []cell              // what this trip has stored in memory
	epoch     int                 // loads of one address in one epoch give one value
	guard     *guard
}

// guard lists the conditions under which a path is taken, the latest first.
type guard struct {
	condition *node
	earlier   *guard
	depth     int
}

func (s *state) clone() *state {
	return &state{maps.Clone(s.registers), slices.Clone(s.cells), s.epoch, s.guard}
}

// when returns a copy of s for the path on which the condition holds.
func (s *state) when(condition *node) *state {
	s = s.clone()
	s.guard = &guard{condition, s.guard, s.guard.depth + 1}
	return s
}

func (s *state) contents(o *object) []value {
	if leaves, ok := s.registers[o]; ok {
		return leaves
	}
	return o.initial
}

func (s *state) set(o *object, at int, leaves ...value) {
	contents := slices.Clone(s.contents(o))
	copy(contents[at:], leaves)
	s.registers[o] = contents
}

// slot is one leaf of an object in registers.
type slot struct {
	object *object
	leaf   int
}

func (s *state) get(at slot) value { return s.contents(at.object)[at.leaf] }

// editor returns a function that sets many slots, and copies each object only once.
func (s *state) editor() func(slot, value) {
	var copied *object
	return func(at slot, v value) {
		if at.object != copied {
			copied = at.object
			s.set(copied, 0)
		}
		s.registers[copied][at.leaf] = v
	}
}

// differences lists the slots in which two states differ, in a fixed order.
func differences(a, b *state) []slot {
	var slots []slot
	scan := func(o *object) {
		left, right := a.contents(o), b.contents(o)
		if len(left) == 0 || &left[0] == &right[0] {
			return
		}
		for i := range left {
			if !same(left[i], right[i]) {
				slots = append(slots, slot{o, i})
			}
		}
	}
	for o := range a.registers {
		scan(o)
	}
	for o := range b.registers {
		if a.registers[o] == nil {
			scan(o)
		}
	}
	slices.SortFunc(slots, func(x, y slot) int { return cmp.Or(x.object.id-y.object.id, x.leaf-y.leaf) })
	return slots
}

func same(a, b value) bool {
	if left, ok := a.(tuple); ok {
		right, _ := b.(tuple)
		return slices.EqualFunc(left, right, same)
	}
	return a == b
}

// merge joins two paths, either of which may be nil, with a select wherever they differ.
func (w *walker) merge(a, b *state) *state {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	onA, common := w.distinguish(a.guard, b.guard)
	merged := &state{registers: maps.Clone(a.registers), epoch: max(a.epoch, b.epoch), guard: common}
	set := merged.editor()
	for _, at := range differences(a, b) {
		set(at, w.either(onA, a.get(at), b.get(at)))
	}
	merged.cells = w.mergeCells(onA, a, b)
	return merged
}

// distinguish returns a condition that holds on path a and not on b, and their common guard.
func (w *walker) distinguish(a, b *guard) (*node, *guard) {
	common, other := a, b
	for common != other {
		if common.depth > other.depth {
			common = common.earlier
		} else {
			other = other.earlier
		}
	}
	since := func(g *guard) *node {
		all := w.truth(true)
		for ; g != common; g = g.earlier {
			all = w.and(all, g.condition)
		}
		return all
	}
	switch {
	case a == b:
		return w.unknown(false), common
	case b == common || a != common && a.depth <= b.depth:
		return since(a), common
	}
	return w.not(since(b)), common
}

// either is a where the condition holds, and b elsewhere.
func (w *walker) either(condition *node, a, b value) value {
	_, refA := a.(ref)
	_, refB := b.(ref)
	switch {
	case same(a, b):
		return a
	case a == value(ref{}):
		return b
	case b == value(ref{}):
		return a
	case !refA && !refB:
		return w.choose(condition, w.scalar(a), w.scalar(b))
	}
	x, y := w.pointer(a), w.pointer(b)
	chosen := ref{object: x.object, at: w.choose(condition, x.at, y.at), readOnly: x.readOnly && y.readOnly}
	if x.length == y.length {
		chosen.length = x.length
	}
	if x.object != y.object {
		w.spill(x.object)
		w.spill(y.object)
		chosen.object = w.newObject(cmp.Or(x.object.owner, y.object.owner))
		chosen.at = w.compute(selectKind(condition), "select", false, condition, x.at, y.at)
	}
	return chosen
}
