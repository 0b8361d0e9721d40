package gocost

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/swrun/swrun/internal/model/pipeline"
)

// cell is a value that was stored in memory. Its store waits until the block
// ends, so that a later load can take the value and a later store can replace it.
type cell struct {
	place   ref
	class   leaf
	value   value
	pending bool
	pos     token.Pos
}

func (s *state) find(place ref) int {
	return slices.IndexFunc(s.cells, func(c cell) bool {
		return c.place.object == place.object && c.place.at == place.at
	})
}

// allocate makes a local object, which is kept in registers unless an earlier
// walk found that it must have an address.
func (w *walker) allocate(pos token.Pos, leaves []value) ref {
	place := ref{object: w.newObject(owner{}), at: w.integer(0)}
	place.object.pos = pos
	if !w.spilled[pos] {
		place.object.initial = append([]value{}, leaves...)
		return place
	}
	for i, v := range leaves {
		switch n, isNode := v.(*node); {
		case isNode && n.known() || v == value(ref{}):
			// Zeros and constant tables cost a compiled program no stores.
		case isNode && n.real:
			w.store(w.offset(place, i), realLeaf, v)
		default:
			w.store(w.offset(place, i), otherLeaf, v)
		}
	}
	return place
}

// spill moves a local object to the stack, from the next walk on.
func (w *walker) spill(o *object) {
	if o.inRegisters() {
		w.spilled[o.pos] = true
	}
}

func (w *walker) offset(place ref, by int) ref {
	place.at = w.advance(place.at, by)
	return place
}

// register returns the first of the leaves that a place in registers names.
func (w *walker) register(place ref, leaves int) (int, bool) {
	at, ok := place.at.constant()
	if !ok {
		w.spill(place.object)
	}
	return int(at), ok && at >= 0 && int(at)+leaves <= len(place.object.initial)
}

func (w *walker) read(place ref, t types.Type) value {
	if !place.object.inRegisters() {
		return w.fill(t, func(i int, of leaf) value { return w.load(w.offset(place, i), of) })
	}
	size := w.size(t)
	at, ok := w.register(place, size)
	switch {
	case !ok:
		return w.anything(t)
	case w.aggregate(t):
		return tuple(w.state.contents(place.object)[at : at+size])
	}
	return w.state.get(slot{place.object, at})
}

func (w *walker) write(place ref, t types.Type, v value) {
	w.checkWrite(place)
	leaves := w.flatten(v, t)
	if !place.object.inRegisters() {
		for i, of := range w.leaves(t) {
			w.store(w.offset(place, i), of, leaves[i])
		}
	} else if at, ok := w.register(place, len(leaves)); ok {
		w.state.set(place.object, at, leaves...)
	}
}

func (w *walker) load(place ref, class leaf) value {
	w.prepare(place)
	return w.recall(w.state, place, class)
}

// recall returns what a place holds in state s.
func (w *walker) recall(s *state, place ref, class leaf) value {
	if i := s.find(place); i >= 0 {
		return s.cells[i].value
	}
	epoch := s.epoch
	if class != realLeaf && !place.object.written {
		epoch = 0 // sizes and Arrays keep their identity, so that indexes can be compared across loops
	}
	load := w.share(node{
		operation: operation{kind: pipeline.Load}, form: loaded, real: class == realLeaf, args: []*node{place.at},
		object: place.object, element: place.element && class != otherLeaf, owner: place.object.owner,
	}, uint64(epoch))
	place.object.loads = append(place.object.loads, load)
	return load
}

func (w *walker) store(place ref, class leaf, v value) {
	w.prepare(place)
	place.object.written = true
	if target, ok := v.(ref); ok {
		w.spill(target.object)
	}
	stored := cell{place, class, v, true, w.pos}
	if i := w.state.find(place); i >= 0 {
		w.state.cells[i] = stored
	} else {
		w.state.cells = append(w.state.cells, stored)
	}
}

// prepare completes the stores that an access to place may or may not meet.
func (w *walker) prepare(place ref) {
	if place.object.bulky != "" {
		w.refuse(w.pos, plainSlice(place.object.bulky))
	}
	if slices.ContainsFunc(w.state.cells, func(c cell) bool {
		at := c.place.at
		return c.place.object == place.object && at != place.at &&
			(indirect(at) || indirect(place.at)) && !apart(at, place.at)
	}) {
		w.forget()
	}
}

// flush makes the stores that are waiting.
func (w *walker) flush() {
	if w.state == nil {
		return
	}
	defer func(pos token.Pos) { w.pos = pos }(w.pos)
	for i, c := range w.state.cells {
		if c.pending {
			w.pos = c.pos
			w.keep(w.share(node{
				operation: operation{kind: pipeline.Store}, form: stored, args: []*node{c.place.at, w.scalar(c.value)},
				object: c.place.object, element: c.place.element && c.class != otherLeaf,
			}, 0), used)
			w.state.cells[i].pending = false
		}
	}
}

// forget marks a point after which memory may hold anything.
func (w *walker) forget() {
	w.flush()
	w.epochs++
	w.state.cells, w.state.epoch = nil, w.epochs
}

// mergeCells turns the stores of two arms into stores of selected values.
func (w *walker) mergeCells(onA *node, a, b *state) []cell {
	cells := slices.Clone(a.cells)
	for _, c := range b.cells {
		if i := a.find(c.place); i >= 0 {
			cells[i].pending = cells[i].pending || c.pending
		} else {
			cells = append(cells, c)
		}
	}
	for i, c := range cells {
		cells[i].value = w.either(onA, w.recall(a, c.place, c.class), w.recall(b, c.place, c.class))
	}
	return cells
}
