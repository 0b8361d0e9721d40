package verdict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/swrun/swrun/record"
)

const (
	mostNodes   = 1 << 20 // of a loop with all that it calls
	mostChoices = 16
)

// body is one trip of a loop with all that it calls, whether or not that ran. Its addresses are sums of symbols.
type body struct {
	*Analysis
	loop    *loop
	history *history
	top     *activation

	meanings []meaning
	symbols  map[string]symbol
	objects  []*object
	trip     symbol
	pace     sum // what a trip adds to the loop's index

	findings
	io          record.Place
	hasGaps     bool // it holds code that cannot be followed
	callees     []record.Callee
	inCallees   map[string]bool // the keys of the variables that callees name
	activations int
	nodes       int
}

// activation is a function in the body, as one chain of calls reaches it.
type activation struct {
	*function
	number   int
	context  *context // nil if it never ran
	caller   *activation
	call     int
	args     []sum
	guard    traits
	around   *nest
	values   map[int]sum
	result   sum
	returns  int
	tests    map[int]traits // by block
	guards   map[int]traits
	nests    map[*loop]*nest
	accesses map[int][]*access
	callees  map[int]*activation
}

// nest is a loop in the body, or the loop itself.
type nest struct {
	outer *nest
	depth int
	trip  symbol
	// limit is its start less its end, or the reverse if it counts down, and traits what that depends on.
	limit  sum
	traits traits
	// start is what the first value of its index depends on.
	start traits
}

// access is a load or a store. One whose address is chosen among several counts once for each.
type access struct {
	in      *activation
	node    int
	address sum
	object  *object // nil if it is not known
	write   bool
	// guard is what decides whether a trip makes it, and choice what decides on its address.
	guard, choice traits
	nest          *nest
	bytes         int64 // 0 if that is not a constant
	incoming      bool  // it has read what the loop had not written
	ran           bool  // while the loop was recorded
}

// place is in the user's code: for an access in a system header, that of the call.
func (x *access) place() record.Place {
	in, id := x.in, x.node
	for in.System && in.caller != nil {
		in, id = in.caller, in.call
	}
	return in.place(id)
}

// name is the object's in the loop's own routine, if it has one.
func (x *access) name() string {
	if x.object != nil && x.object.name != "" {
		return x.object.name
	}
	return x.in.Nodes[x.node].Name
}

// readBody goes through the body twice, since a load must know of the stores that come after it.
func (a *Analysis) readBody(c *context, l *loop) *body {
	b := &body{Analysis: a, loop: l, history: &c.histories[l.number], symbols: map[string]symbol{}}
	b.meanings, b.objects = []meaning{{}}, []*object{{}} // the first holds the accesses to unknown objects
	for range 2 {
		b.findings, b.activations, b.nodes, b.inCallees = findings{}, 0, 0, map[string]bool{}
		for _, o := range b.objects {
			o.accesses, o.latest, o.holdsPointers = nil, nil, false
		}
		b.top = b.activate(l.function, c)
		b.walk(b.top, l.blocks)
	}
	return b
}

func (b *body) activate(f *function, c *context) *activation {
	b.activations++
	return &activation{
		function: f, number: b.activations, context: c, values: map[int]sum{}, tests: map[int]traits{},
		guards: map[int]traits{}, nests: map[*loop]*nest{}, accesses: map[int][]*access{},
		callees: map[int]*activation{},
	}
}

func (in *activation) nestAt(block int) *nest {
	return cmp.Or(in.nests[in.Blocks[block].loop], in.around)
}

// decidedBy is what the branches between a block and its dominator depend on.
func (in *activation) decidedBy(block int) (all traits) {
	for between := in.Blocks[block].dominator; between < block; between++ {
		if l := in.Blocks[between].loop; !in.isLoopTest(between) || len(l.exits) > 1 {
			all |= in.tests[between]
		}
	}
	return all
}

func (b *body) walk(in *activation, blocks []int) {
	for i, at := range blocks {
		block := &in.Blocks[at]
		in.guards[at] = in.guard | in.guards[block.dominator]
		if i > 0 && !in.follows(at, block.dominator) {
			in.guards[at] |= guarded | in.decidedBy(at)
		}
		if block.Header == at {
			b.enterLoop(in, block.loop)
		}
		b.nodes += len(block.Nodes)
		if b.nodes > mostNodes {
			b.doubts("it is too large to follow, with all that it calls")
			return
		}
		for _, id := range block.Nodes {
			b.step(in, id)
		}
	}
}

func (b *body) step(in *activation, id int) {
	switch n := &in.Nodes[id]; n.Op {
	case "load":
		b.addAccess(in, id)
		b.value(in, id)
	case "store":
		b.addAccess(in, id)
		b.store(in, id)
	case "call":
		b.call(in, id)
	case "if", "switch":
		b.test(in, id)
	case "return":
		in.returns++
		if len(n.Args) > 0 {
			in.result = b.value(in, n.Args[0])
		}
	case "opaque":
		b.doubts("it %s%s", n.Name, b.at(in.place(id)))
	default:
		b.value(in, id)
	}
}

// at is a phrase for a place, or empty if that is not known.
func (b *body) at(place record.Place) string {
	if place.Line == 0 {
		return ""
	}
	return " at " + lineOf(place, b.loop.at)
}

func (b *body) enterLoop(in *activation, l *loop) {
	own := in == b.top && l == b.loop
	n := &nest{outer: cmp.Or(in.nests[l.outer], in.around), traits: varying}
	n.trip = b.unique(in, -l.header, meaning{traits: onInner, counts: true})
	if own {
		b.trip, b.meanings[n.trip].traits = n.trip, onTrip
	} else {
		n.depth = n.outer.depth + 1
	}
	in.nests[l] = n
	for _, c := range l.counters {
		if c != l.index && c != l.tested && (own || c.phi == 0) {
			continue
		}
		steps := b.multiply(b.value(in, c.step), n.trip.sum())
		if c.down {
			steps = sum{}.plus(-1, steps)
		}
		var start sum
		if c.phi != 0 {
			start = b.value(in, c.start)
			in.values[c.phi] = start.plus(1, steps)
		} else {
			start = b.countInMemory(in, l, c, steps)
		}
		if c == l.index {
			n.start = b.traitsOf(start)
		}
		if c == l.index && own {
			b.pace = b.value(in, c.step)
		}
	}
}

func (b *body) test(in *activation, id int) {
	n := &in.Nodes[id]
	for _, arg := range n.Args {
		in.tests[n.block] |= b.traitsOf(b.value(in, arg))
	}
	if l := in.Blocks[n.block].loop; l != nil && l.test == id && l.tested != nil && in.nests[l] != nil {
		_, left, right := in.comparison(id)
		nest := in.nests[l]
		step, limit := b.value(in, left).plus(-1, b.value(in, right)).split(nest.trip)
		if step.isConstant() && step.constantPart() < 0 {
			limit = sum{}.plus(-1, limit)
		}
		if nest.depth == 0 || len(l.exits) == 1 {
			nest.limit, nest.traits = limit, b.traitsOf(limit)|b.traitsOf(step)
		}
	}
}

func (b *body) call(in *activation, id int) {
	n := &in.Nodes[id]
	f := b.read(b.callee(in.unit, n.Name))
	for outer := in; outer != nil && f != nil; outer = outer.caller {
		if outer.function == f {
			b.doubts("it calls %s%s, which is recursive", f.Name, b.at(in.place(id)))
			return
		}
	}
	if f == nil {
		b.callLibrary(n.Name, in.place(id))
		return
	}
	callee := b.activate(f, nil)
	if in.context != nil {
		callee.context = in.context.children[call{id, f}]
	}
	callee.caller, callee.call, callee.guard, callee.around = in, id, in.guards[n.block], in.nestAt(n.block)
	for _, arg := range n.Args {
		callee.args = append(callee.args, b.value(in, arg))
	}
	listed := record.Callee{Name: f.Name, Place: record.Place{File: f.File, Line: f.Line}}
	if !f.System && !slices.Contains(b.callees, listed) {
		b.callees = append(b.callees, listed)
	}
	blocks := make([]int, len(f.Blocks)-1)
	for i := range blocks {
		blocks[i] = i + 1
	}
	in.callees[id] = callee
	b.walk(callee, blocks)
	if callee.returns == 1 {
		in.values[id] = callee.result
	}
}

func (b *body) callLibrary(symbol string, at record.Place) {
	switch {
	case b.isIO(symbol) || strings.HasPrefix(symbol, "_gfortran_transfer_"):
		b.io = cmp.Or(b.io, at)
	case symbol == "":
		b.doubts("it calls through a pointer%s", b.at(at))
	case strings.HasPrefix(symbol, "GOMP_") || strings.HasPrefix(symbol, "omp_"):
		b.doubts("it uses OpenMP already%s", b.at(at))
	default:
		b.doubts("it calls %s%s, whose work swrun cannot see", strings.TrimPrefix(symbol, "_gfortran_"), b.at(at))
	}
}

func (b *body) addAccess(in *activation, id int) {
	n := &in.Nodes[id]
	if n.Quiet {
		return
	}
	ran := n.stretch > 0 && in.context != nil && in.context.seen[n.stretch-1]>>b.history.depth&1 != 0
	addresses, choice := b.choicesOf(b.value(in, n.Args[0]))
	for _, address := range addresses {
		x := &access{
			in: in, node: id, address: address, object: b.objectAt(address), write: n.Op == "store",
			guard: in.guards[n.block], choice: choice, nest: in.nestAt(n.block), ran: ran, bytes: n.Const,
		}
		if n.Range && b.value(in, n.Args[1]).isConstant() {
			x.bytes = b.value(in, n.Args[1]).constantPart()
		} else if n.Range {
			x.choice |= b.traitsOf(b.value(in, n.Args[1]))
		}
		o := cmp.Or(x.object, b.objects[0])
		o.accesses, in.accesses[id] = append(o.accesses, x), append(in.accesses[id], x)
	}
}

// choicesOf lists the values that an address may take, as far as there are few, and says what decides among them.
func (b *body) choicesOf(address sum) (all []sum, choice traits) {
	all = []sum{address}
	for i := 0; i < len(all); {
		chosen := b.find(all[i], func(m *meaning) bool { return len(m.choices) > 0 })
		m := &b.meanings[chosen]
		if chosen == 0 || len(all)+len(m.choices) > mostChoices {
			i++
			continue
		}
		coefficient, rest := all[i].split(chosen)
		all, choice = slices.Delete(all, i, i+1), choice|guarded|m.traits
		for _, value := range m.choices {
			all = append(all, rest.plus(1, b.multiply(coefficient, value)))
		}
	}
	return all, choice
}
