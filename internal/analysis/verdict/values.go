package verdict

import (
	"cmp"
	"fmt"
	"slices"
)

// meaning is what is known of a symbol.
type meaning struct {
	traits traits
	name   string
	// counts marks the trip of a loop, stride that of an array's dimension, and row a pointer from an array of them.
	counts, stride, row bool
	object              *object // that it points to the start of
	parts               sum     // that it stands for
	choices             []sum   // it is one of these
	literal             *int64  // it points to this
}

func (b *body) intern(key string, m meaning) symbol {
	s := b.symbols[key]
	if s == 0 {
		s, b.meanings = symbol(len(b.meanings)), append(b.meanings, m)
		b.symbols[key] = s
	}
	// The second pass knows more.
	b.meanings[s].traits, b.meanings[s].choices, b.meanings[s].row = m.traits, m.choices, m.row
	return s
}

// unique is a symbol that equals no other node's.
func (b *body) unique(in *activation, id int, m meaning) symbol {
	return b.intern(fmt.Sprint("#", in.number, " ", id), m)
}

func (b *body) traitsOf(s sum) (all traits) {
	for _, t := range s {
		all |= b.traitsOfTerm(t)
	}
	return all
}

func (b *body) traitsOfTerm(t term) (all traits) {
	for _, s := range t.product {
		all |= b.meanings[s].traits
	}
	return all
}

// find is a symbol of the sum that has some property, or 0.
func (b *body) find(s sum, has func(*meaning) bool) symbol {
	for _, t := range s {
		for _, one := range t.product {
			if one != 0 && has(&b.meanings[one]) {
				return one
			}
		}
	}
	return 0
}

// whole makes one symbol of a sum.
func (b *body) whole(s sum, stride bool) sum {
	m := meaning{traits: b.traitsOf(s), stride: stride, parts: s}
	return b.intern(fmt.Sprint("(", stride, s.key()), m).sum()
}

// multiply keeps a factor such as nx+2 in one piece, so that it stays the mark of its dimension.
func (b *body) multiply(x, y sum) sum {
	rank := func(s sum) traits { return b.traitsOf(s)&^onOuter<<1 | min(1, b.traitsOf(s)&onOuter) }
	switch {
	case x.isConstant() || y.isConstant():
	case rank(x) > rank(y) && rank(y) <= 1 && len(y) > 1 && len(x) > 0:
		y = b.whole(y, false)
	case rank(y) > rank(x) && rank(x) <= 1 && len(x) > 1:
		x = b.whole(x, false)
	case len(x) > 1 && len(y) > 1:
		x, y = b.whole(x, false), b.whole(y, false)
	}
	if result, ok := x.times(y); ok {
		return result
	}
	result, _ := b.whole(x, false).times(b.whole(y, false))
	return result
}

// precedes says that a node is computed before the loop begins.
func (b *body) precedes(in *activation, id int) bool { return in == b.top && !b.loop.hasNode(id) }

func (b *body) value(in *activation, id int) sum {
	s, known := in.values[id]
	if known {
		return s
	}
	s = b.compute(in, id)
	n, v := &in.Nodes[id], in.variableOf(id)
	switch {
	case v.Role == "stride" && !s.isConstant() && b.traitsOf(s)&varying == 0 && (len(s) > 1 || !b.isStride(s[0])):
		s = b.whole(s, true)
	case n.Type == "pointer" && v.Register && v.Name != "" && b.precedes(in, id):
		s = b.namedPointer(in, id, s)
	}
	in.values[id] = s
	return s
}

func (b *body) isStride(t term) bool {
	return b.find(sum{t}, func(m *meaning) bool { return m.stride }) != 0
}

func (b *body) compute(in *activation, id int) sum {
	n := &in.Nodes[id]
	arg := func(i int) sum { return b.value(in, n.Args[i]) }
	switch n.Op {
	case "constant":
		return constant(n.Const)
	case "variable":
		return b.addressOf(in, n.Variable)
	case "literal":
		return b.intern(fmt.Sprint("=", n.Const), meaning{literal: &n.Const}).sum()
	case "text":
		return b.pointer("text", 0, object{fresh: true})
	case "parameter":
		if int(n.Const) <= len(in.args) {
			return in.args[n.Const-1]
		}
		return b.unknown(in, id, 0)
	case "undefined":
		return b.unknown(in, id, 0)
	case "load":
		return b.load(in, id)
	case "phi":
		if !in.keepsValue(id) {
			return b.merge(in, id)
		}
	case "alloca", "malloc":
		if !b.precedes(in, id) {
			block := object{fresh: true, name: in.variableOf(id).Name}
			return b.pointer(fmt.Sprint("new", in.number, " ", id), 0, block)
		}
		return b.unknown(in, id, 0)
	case "call":
		if b.precedes(in, id) {
			return b.unknown(in, id, 0)
		}
		return b.unknown(in, id, varying)
	}
	if in.keepsValue(id) {
		return arg(0)
	}
	switch op := n.Op; {
	case !n.isWord():
	case op == "plus_expr" || op == "pointer_plus_expr":
		return arg(0).plus(1, arg(1))
	case op == "minus_expr" || op == "pointer_diff_expr":
		return arg(0).plus(-1, arg(1))
	case op == "negate_expr":
		return sum{}.plus(-1, arg(0))
	case op == "bit_not_expr":
		return constant(-1).plus(-1, arg(0))
	case op == "mult_expr":
		return b.multiply(arg(0), arg(1))
	case op == "lshift_expr" && arg(1).isConstant():
		return sum{}.plus(1<<(arg(1).constantPart()&63), arg(0))
	case op == "max_expr" && arg(0).isConstant() && arg(1).isConstant():
		return constant(max(arg(0).constantPart(), arg(1).constantPart()))
	}
	return b.operation(in, id)
}

// operation is a symbol for what is no sum. Equal operations on equal integers get the same one.
func (b *body) operation(in *activation, id int) sum {
	n := &in.Nodes[id]
	m, key, exact := meaning{name: in.variableOf(id).Name}, n.Op+n.Name, n.isWord()
	var args []sum
	for _, arg := range n.Args {
		s := b.value(in, arg)
		args, m.traits, exact = append(args, s), m.traits|b.traitsOf(s), exact && in.Nodes[arg].isWord()
	}
	if !exact || n.Type == "pointer" {
		return b.unknown(in, id, m.traits)
	}
	for _, s := range args {
		key += s.key()
	}
	if (n.Op == "min_expr" || n.Op == "max_expr") && m.traits&varying != 0 {
		m.choices = args
	}
	return b.intern(key, m).sum()
}

// unknown is a value of which only the traits are known. Those that are no part of an address share symbols.
func (b *body) unknown(in *activation, id int, t traits) sum {
	n, name := &in.Nodes[id], in.variableOf(id).Name
	switch {
	case !n.isWord():
		return b.intern(string([]byte{'~', byte(t)}), meaning{traits: t}).sum()
	case n.Type == "pointer" && t&varying == 0:
		return b.pointer(fmt.Sprint("#", in.number, " ", id), t, object{name: name})
	}
	return b.unique(in, id, meaning{traits: t, name: cmp.Or(name, n.Name)}).sum()
}

// merge is the value of a phi that is no counter.
func (b *body) merge(in *activation, id int) sum {
	n := &in.Nodes[id]
	block := &in.Blocks[n.block]
	switch heads := block.Header == n.block; {
	case b.precedes(in, id) && heads && block.loop.holds(b.loop):
		return b.unknown(in, id, onOuter)
	case b.precedes(in, id):
		return b.unknown(in, id, 0)
	case heads || slices.ContainsFunc(block.From, func(from int) bool { return from >= n.block }):
		return b.unknown(in, id, varying)
	}
	m := meaning{traits: in.decidedBy(n.block), name: in.variableOf(id).Name}
	for _, arg := range n.Args {
		s := b.value(in, arg)
		m.traits |= b.traitsOf(s)
		if !slices.ContainsFunc(m.choices, func(other sum) bool { return slices.Equal(s, other) }) {
			m.choices = append(m.choices, s)
		}
	}
	switch {
	case n.isWord() && len(m.choices) == 1:
		return m.choices[0]
	case n.Type == "pointer" || n.Type == "int" && m.traits&varying != 0:
		return b.unique(in, id, m).sum()
	}
	return b.unknown(in, id, m.traits)
}
