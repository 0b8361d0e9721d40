package gocost

import (
	"slices"

	"github.com/swrun/swrun/internal/model/pipeline"
)

// instruction is a node that the kernel needs, in the block that pays for it.
type instruction struct {
	operation
	origin // where it is written
	args   []*instruction
	uses   int

	block *region // where it is priced
	floor *region // the outermost region in which it has one value

	free      bool         // it only passes values on
	element   bool         // it touches a number in a slice or array
	scattered bool         // its address does not step by one element a trip
	previous  *instruction // the one of the previous trip whose result it takes
	step      *node        // what each trip adds to it, if it is an induction variable
	carries   bool         // its value comes from the previous trip, in a register
	hazard    bool         // a load that may need the store of a recent trip
}

// lowering turns the graph of a kernel into instructions. It starts from the
// effects, so that dead code and affine indexes never become any.
type lowering struct {
	*walker
	instructions []*instruction // in dependence order
	lowered      map[*node]*instruction
	integers     map[integerKey]*instruction
	stores       map[*object][]*node
	later        []func() // links to the previous trip, which would otherwise be cycles
}

func lower(w *walker) *lowering {
	l := &lowering{
		walker: w, lowered: map[*node]*instruction{},
		integers: map[integerKey]*instruction{}, stores: map[*object][]*node{},
	}
	for _, e := range w.effects {
		if e.node.form == stored {
			l.stores[e.node.object] = append(l.stores[e.node.object], e.node)
		}
	}
	for _, e := range w.effects {
		l.effect(e)
	}
	for i := 0; i < len(l.later); i++ {
		l.later[i]()
	}
	return l
}

func (l *lowering) effect(e effect) {
	switch {
	case e.role == loopTest && l.counts(e.node.args[0], e.region):
		e.region.counted = true
	case e.node.form == summed:
		l.index(e.node, e.region)
	case e.role == used:
		use(l.value(e.node, e.region))
	default:
		l.value(e.node, e.region)
	}
}

// counts reports whether a loop's test only compares its counters with bounds.
func (l *lowering) counts(test *node, loop *region) bool {
	if test.kind != pipeline.Int || !test.is("<") && !test.is("==") {
		return false
	}
	_, varying := l.split(l.plus(test.args[0], -1, test.args[1]), loop)
	return len(varying) == 0
}

// value returns the instruction that yields n to code in region r; nil for a constant.
func (l *lowering) value(n *node, r *region) *instruction {
	switch {
	case n.known():
		return nil
	case n.form == summed:
		return l.evaluate(n.terms, n.offset, r)
	case l.lowered[n] != nil:
		return l.lowered[n]
	}
	in := &instruction{operation: n.operation, origin: n.origin, element: n.element, block: n.region, floor: n.region}
	l.lowered[n] = in
	switch n.form {
	case carried:
		l.carry(in, n)
	case loaded, stored:
		l.access(in, n)
	default:
		for _, arg := range n.args {
			in.need(l.value(arg, n.region))
		}
		in.free = n.form != computed
		if n.form != given && n.kind != pipeline.Branch && n.kind != pipeline.Call {
			in.hoist(func(*region) bool { return true })
		}
	}
	l.instructions = append(l.instructions, in)
	return in
}

func use(in *instruction) *instruction {
	if in != nil {
		in.uses++
	}
	return in
}

func (in *instruction) need(args ...*instruction) {
	for _, arg := range args {
		if arg != nil {
			in.args = append(in.args, use(arg))
		}
	}
}

// hoist moves an instruction out of the loops in which its value cannot change.
func (in *instruction) hoist(allowed func(loop *region) bool) {
	for loop := in.floor; loop.repeats() && allowed(loop); loop = loop.parent {
		if slices.ContainsFunc(in.args, func(arg *instruction) bool { return loop.contains(arg.floor) }) {
			return
		}
		in.floor = loop.parent
		stays := slices.ContainsFunc(in.args, func(arg *instruction) bool {
			return !arg.free && loop.contains(arg.block)
		})
		if in.block == loop && loop.sheds() && !stays {
			in.block = loop.parent
		}
	}
}

// carry lowers a variable that passes from trip to trip.
func (l *lowering) carry(in *instruction, n *node) {
	in.free = true
	for _, first := range n.args {
		in.need(l.value(first, n.region.parent))
	}
	if n.next == nil {
		return
	}
	if step := l.inductionStep(n); step != nil {
		in.step = step
	} else {
		l.passOn(in, n.next)
	}
}

// inductionStep returns what each trip adds to a carried integer, if that never changes.
func (l *lowering) inductionStep(n *node) *node {
	if n.real {
		return nil
	}
	step := l.plus(n.next, -1, n)
	// Lowering a step that needs a carried value might meet a node that is half lowered.
	if needsCarried(step, n.region, map[*node]bool{}) {
		return nil
	}
	if _, varying := l.split(step, n.region); len(varying) > 0 {
		return nil
	}
	return step
}

func needsCarried(n *node, loop *region, seen map[*node]bool) bool {
	if seen[n] || n.form != summed && !loop.contains(n.region) {
		return false
	}
	seen[n] = true
	needs := func(operand *node) bool { return needsCarried(operand, loop, seen) }
	return n.form == carried || slices.ContainsFunc(n.args, needs) ||
		slices.ContainsFunc(n.terms, func(t term) bool { return slices.ContainsFunc(t.factors, needs) })
}

// passOn makes in the value that next had in the previous trip.
func (l *lowering) passOn(in *instruction, next *node) {
	in.free, in.carries = true, true
	l.later = append(l.later, func() { in.previous = use(l.value(next, in.region)) })
}
