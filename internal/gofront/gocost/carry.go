package gocost

import (
	"go/token"
	"go/types"
	"slices"
)

// carry is a variable that one trip of a loop may leave changed for the next.
type carry struct {
	slot
	wanders bool // a pointer or slice that moves from one object to another
	pointer bool
}

// repeat walks one trip that stands for all the trips of a loop. It finds the
// variables that the loop changes by trial: it walks again while it sees new ones.
func (w *walker) repeat(template region, label types.Object, trip func(end *scope)) *region {
	w.forget()
	entry, undo := w.state.clone(), w.checkpoint()
	var carries []carry
	for {
		loop, end, known := template, &scope{catches: token.BREAK, label: label}, slices.Clone(carries)
		ends := w.gather(end, func() {
			w.inside(&loop, func() {
				w.carryIn(carries)
				start := w.state.clone()
				trip(end)
				carries = w.carryOut(carries, start)
			})
		})
		if slices.Equal(known, carries) {
			w.leave(&loop, entry, append(ends, w.state))
			return &loop
		}
		undo()
	}
}

func (w *walker) carryIn(carries []carry) {
	set := w.state.editor()
	for _, c := range carries {
		before := w.state.get(c.slot)
		first := w.scalar(before)
		current := w.add(node{form: carried, real: first.real, args: []*node{first}, owner: first.owner})
		set(c.slot, w.vary(c, before, current))
	}
}

// vary returns a value like before, but with the given number or address.
func (w *walker) vary(c carry, before value, current *node) value {
	if !c.pointer {
		return current
	}
	moved := w.pointer(before)
	moved.at, moved.length = current, nil
	if c.wanders {
		w.spill(moved.object)
		moved.object, moved.readOnly = w.newObject(moved.object.owner), false
	}
	return moved
}

// carryOut links each carried value to the next, and adds the carries that were missing.
func (w *walker) carryOut(carries []carry, start *state) []carry {
	if w.state == nil {
		return carries
	}
	for _, at := range differences(start, w.state) {
		if w.region.contains(at.object.region) {
			continue
		}
		before, after := start.get(at), w.state.get(at)
		found := w.describe(at, before, after)
		i := slices.IndexFunc(carries, func(c carry) bool { return c.slot == at })
		if i < 0 {
			carries = append(carries, found)
			continue
		}
		carries[i].pointer = carries[i].pointer || found.pointer
		carries[i].wanders = carries[i].wanders || found.wanders
		w.scalar(before).next = w.scalar(after)
		w.keep(after, leftOver)
	}
	return carries
}

func (w *walker) describe(at slot, before, after value) carry {
	_, refBefore := before.(ref)
	_, refAfter := after.(ref)
	if !refBefore && !refAfter {
		return carry{slot: at}
	}
	from, to := w.pointer(before).object, w.pointer(after).object
	if from != to {
		w.spill(to)
	}
	return carry{slot: at, pointer: true, wanders: from != to}
}

// leave sets the state after a loop, in which whatever any trip changed is unknown.
func (w *walker) leave(loop *region, entry *state, ends []*state) {
	w.state = entry.clone()
	set := w.state.editor()
	for _, end := range ends {
		if end == nil {
			continue
		}
		for _, at := range differences(entry, end) {
			if loop.contains(at.object.region) {
				continue
			}
			before, after := w.state.get(at), end.get(at)
			last := w.scalar(after)
			set(at, w.vary(w.describe(at, before, after), before, w.unknown(last.real, w.scalar(before), last)))
		}
	}
	w.forget()
}
