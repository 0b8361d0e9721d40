package verdict

import (
	"slices"

	"github.com/swrun/swrun/record"
)

// loop is a loop of the source.
type loop struct {
	*function
	header, latch int
	outer         *loop
	inner         []*loop
	number, depth int
	blocks        []int // with those of its inner loops
	exits         [][2]int
	stores        []int
	calls         bool

	// test is the if that counts its trips, or else any that ends it.
	test int
	// counters step evenly. Of them, tested decides when it ends, and index is the loop's variable in the source.
	counters      []*counter
	tested, index *counter
	// ofArray says that the compiler has made it for an array statement.
	ofArray bool

	at               record.Place
	column, lastLine int
	// hopeless says that the listing alone shows a dependence.
	hopeless bool
	// The search for rounds waits that many trips.
	wait, patience int
}

// counter is a variable that each trip adds the same step to.
type counter struct {
	// phi is 0 if it lives in memory. There, update is its store, and address is where.
	phi, update, address int
	start, step          int
	down                 bool
	name                 string
}

func (f *function) findLoops() {
	for b := 1; b < len(f.Blocks); b++ {
		in := &f.Blocks[b]
		if in.Header == b {
			l := &loop{function: f, header: b, outer: f.Blocks[in.Outer].loop, number: len(f.loops)}
			if l.outer != nil {
				l.depth, l.outer.inner = l.outer.depth+1, append(l.outer.inner, l)
			}
			f.loops, in.loop = append(f.loops, l), l
		}
		in.loop = f.Blocks[in.Header].loop
		for l := in.loop; l != nil; l = l.outer {
			l.add(b)
		}
	}
	for _, l := range f.loops {
		l.findEdges()
		l.findCounters()
		l.findIndex()
		l.locate()
	}
	f.shareOut()
	for _, l := range f.loops {
		l.hopeless = l.registers(func(*loop) bool { return true }).carried != ""
	}
}

func (l *loop) add(b int) {
	l.blocks = append(l.blocks, b)
	for _, id := range l.Blocks[b].Nodes {
		l.calls = l.calls || l.Nodes[id].Op == "call"
		if l.Nodes[id].Op == "store" {
			l.stores = append(l.stores, id)
		}
	}
}

// holds reports whether another loop is this one, or lies in it.
func (l *loop) holds(other *loop) bool {
	for other != nil && other.depth > l.depth {
		other = other.outer
	}
	return other == l
}

func (l *loop) hasBlock(b int) bool { return l.holds(l.Blocks[b].loop) }

func (l *loop) hasNode(id int) bool { return l.hasBlock(l.Nodes[id].block) }

// nodes lists all of the loop's.
func (l *loop) nodes(yield func(id int, n *node) bool) {
	for _, b := range l.blocks {
		for _, id := range l.Blocks[b].Nodes {
			if !yield(id, &l.Nodes[id]) {
				return
			}
		}
	}
}

func (l *loop) findEdges() {
	for _, b := range l.blocks {
		for _, next := range l.Blocks[b].To {
			if next == l.header {
				l.latch = b
			}
			if !l.hasBlock(next) {
				l.exits = append(l.exits, [2]int{b, next})
			}
		}
	}
}

// isSteady reports whether the loop's own statements leave a value alone.
func (l *loop) isSteady(id int) bool {
	budget := 200
	var changes func(id int) bool
	changes = func(id int) bool {
		n := &l.Nodes[id]
		budget--
		switch {
		case !l.hasNode(id):
			return false
		case budget < 0, n.Op == "phi", n.Op == "call", n.Op == "alloca", n.Op == "malloc":
			return true
		case n.Op == "load" && slices.ContainsFunc(l.stores, func(s int) bool { return l.storesAt(s, n.Args[0]) }):
			return true
		}
		return slices.ContainsFunc(n.Args, changes)
	}
	return !changes(id)
}

func (l *loop) storesAt(store, address int) bool { return l.same(l.Nodes[store].Args[0], address) }

// ends returns the arguments of a phi in the header: that on entry, and that from the last trip.
func (l *loop) ends(phi int) (first, next int) {
	for i, from := range l.Blocks[l.header].From {
		if from == l.latch {
			next = l.Nodes[phi].Args[i]
		} else {
			first = l.Nodes[phi].Args[i]
		}
	}
	return first, next
}

func (l *loop) phis() (phis []int) {
	for _, id := range l.Blocks[l.header].Nodes {
		if l.Nodes[id].Op == "phi" {
			phis = append(phis, id)
		}
	}
	return phis
}

func (l *loop) findCounters() {
	for _, phi := range l.phis() {
		first, next := l.ends(phi)
		c := &counter{phi: phi, update: next, start: first, name: l.variableOf(phi).Name}
		l.addCounter(c, next)
	}
	for _, id := range l.stores {
		n := &l.Nodes[id]
		if l.Blocks[n.block].loop != l || n.Range || !n.isWord() || !l.dominates(n.block, l.latch) {
			continue
		}
		if _, indexed := l.base(n.Args[0]); !indexed && l.isSteady(n.Args[0]) {
			l.addCounter(&counter{update: id, address: n.Args[0], name: n.Name}, n.Args[1])
		}
	}
}

// addCounter keeps c if its next value is its present one and a steady step.
func (l *loop) addCounter(c *counter, next int) {
	n := &l.Nodes[l.origin(next)]
	if !n.isWord() || n.Op != "plus_expr" && n.Op != "pointer_plus_expr" && n.Op != "minus_expr" {
		return
	}
	present, step := n.Args[0], n.Args[1]
	if n.Op == "plus_expr" && l.isValueOf(c, step) {
		present, step = step, present
	}
	if l.isValueOf(c, present) && l.isSteady(step) {
		c.step, c.down = step, n.Op == "minus_expr"
		l.counters = append(l.counters, c)
	}
}

func (l *loop) isValueOf(c *counter, id int) bool {
	n := &l.Nodes[l.origin(id)]
	if c.phi != 0 {
		return l.origin(id) == c.phi
	}
	return n.Op == "load" && l.same(n.Args[0], c.address)
}

func (l *loop) findIndex() {
	for _, exit := range l.exits {
		test := l.last(exit[0])
		if l.Nodes[test].Op != "if" || l.tested != nil {
			continue
		}
		if l.test == 0 {
			l.test = test
		}
		_, left, right := l.comparison(test)
		for _, c := range l.counters {
			tests := func(id int) bool { return l.isValueOf(c, id) || l.origin(id) == l.origin(c.update) }
			if l.dominates(exit[0], l.latch) && (tests(left) || tests(right)) && l.isInHeading(c, test) {
				l.test, l.tested = test, c
			}
		}
	}
	if l.tested == nil || l.tested.name != "" {
		l.index = l.tested
		return
	}
	l.ofArray = l.Language == record.LanguageFortran && l.variableOf(l.tested.phi).Role == "S"
	for _, c := range l.counters { // the compiler counts the trips of a loop with a step by itself
		if c.name != "" && !l.ofArray && l.isInHeading(c, l.test) {
			l.index = c
		}
	}
}

// isInHeading tells the step of a for or do statement from one in the body of a while loop.
func (l *loop) isInHeading(c *counter, test int) bool {
	below := l.Nodes[c.update].Line - l.Nodes[test].Line
	if c.name == "" || below <= 0 {
		return true
	}
	return below == 1 && l.Language != record.LanguageFortran
}

// isCounted says that a directive can share its trips out.
func (l *loop) isCounted() bool { return l.index != nil || l.ofArray }

func (l *loop) locate() {
	first := l.test
	if l.ofArray && len(l.stores) > 0 {
		first = l.stores[len(l.stores)-1]
	}
	for id, n := range l.nodes {
		earlier := l.tested == nil && n.Line < l.Nodes[first].Line && n.File == l.Nodes[first].File
		if n.Line > 0 && (l.Nodes[first].Line == 0 || earlier) {
			first = id
		}
	}
	l.at, l.column = l.place(first), l.Nodes[first].Column
	for _, n := range l.nodes {
		if n.File == l.Nodes[first].File {
			l.lastLine = max(l.lastLine, n.Line)
		}
	}
}

// testsFirst says that its last test begins no trip.
func (l *loop) testsFirst() bool {
	test := l.Nodes[l.test].block
	return l.test != 0 && (len(l.Blocks[l.latch].Nodes) > 0 || !slices.Contains(l.Blocks[test].To, l.latch))
}

// declares reports whether a variable's scope lies in the loop.
func (l *loop) declares(v *variable) bool {
	return v.Nested && v.Key == "" && v.Line <= l.lastLine &&
		(v.Line > l.at.Line || v.Line == l.at.Line && v.Column > l.column)
}

// shareOut sets each block's share. A loop's test is no branch: all that reach it go both ways.
func (f *function) shareOut() {
	f.Blocks[1].share = 1
	for b := range f.Blocks {
		in := &f.Blocks[b]
		for _, next := range in.To {
			l, share := in.loop, in.share/float64(len(in.To))
			switch {
			case next <= b:
				continue
			case l != nil && !l.hasBlock(next):
				share = f.Blocks[l.header].share / float64(len(l.exits))
			case f.isLoopTest(b):
				share = in.share
			}
			f.Blocks[next].share += share
		}
	}
}

func (f *function) isLoopTest(b int) bool {
	l := f.Blocks[b].loop
	return l != nil && l.test != 0 && f.Nodes[l.test].block == b
}

// follows reports whether a block runs whenever one that dominates it has.
func (f *function) follows(b, dominator int) bool {
	return f.Blocks[b].share >= f.Blocks[dominator].share*(1-1e-12)
}
