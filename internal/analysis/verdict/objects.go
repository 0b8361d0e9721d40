package verdict

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/swrun/swrun/internal/model/trips"
)

// object is a variable, or what a pointer leads to. Only the run can tell whether two of them overlap.
type object struct {
	name string
	// holder is the variable that a clause would name, and number its place in the loop's function, if it is there.
	holder *variable
	number int
	// direct says that it is the holder itself, and copied that a clause on the holder copies it.
	direct, copied bool
	// fresh says that each trip has its own, and aliased that the loop also reaches it through a pointer.
	fresh, aliased bool
	holdsPointers  bool
	rows           *object // what the pointers in it lead to

	accesses  []*access
	conflicts []conflict
	incoming  bool // a trip has read what the loop had not written

	// depths has the deepest nest that stores at each fixed offset. scattered says that there are other stores.
	depths             map[int64]int
	scattered, blurred bool
	latest             map[int64]stored
}

type conflict struct {
	kind           trips.Kind
	earlier, later *access
}

// stored is a value that a place in the body has left in memory.
type stored struct {
	value sum
	bytes int64
	in    *activation
	block int
}

func (o *object) isScalar() bool {
	return o.holder != nil && o.holder.Scalar && (o.direct || o.holder.Whole)
}

func (o *object) isWritten() bool { return o.scattered || len(o.depths) > 0 }

// pointer is the start of an object, which is made when its key is first met.
func (b *body) pointer(key string, t traits, o object) sum {
	s := b.intern(key, meaning{traits: t, name: o.name})
	if b.meanings[s].object == nil {
		b.meanings[s].object, b.objects = &o, append(b.objects, &o)
	}
	return s.sum()
}

// objectAt is nil unless an address lies in one known object.
func (b *body) objectAt(address sum) (found *object) {
	for _, t := range address {
		if o := b.meanings[t.product[0]].object; o != nil && t.product[1] == 0 {
			if found != nil || t.factor != 1 {
				return nil
			}
			found = o
		}
	}
	return found
}

func (b *body) addressOf(in *activation, number int) sum {
	v := &in.Variables[number]
	key := v.Key
	if key == "" {
		key = fmt.Sprint("&", in.number, " ", number)
	} else if in != b.top {
		b.inCallees[key] = true
	}
	fresh := v.Key == "" && (in != b.top || b.loop.declares(v) || v.Name == "" && b.isOnlyInLoop(number))
	s := b.pointer(key, 0, object{name: v.Name, holder: v, direct: true, fresh: fresh})
	if o := b.objectAt(s); in == b.top {
		declaredInside := v.Nested && v.Key != "" && v.Line > b.loop.at.Line
		o.holder, o.number, o.copied = v, number, v.Name != "" && !declaredInside
	}
	return s
}

// isOnlyInLoop tells a temporary of one of the loop's statements from one that outlives it.
func (b *body) isOnlyInLoop(number int) bool {
	for id := range b.loop.Nodes {
		if n := &b.loop.Nodes[id]; n.Variable == number && n.Op == "variable" && !b.loop.hasNode(id) {
			return false
		}
	}
	return true
}

// namedPointer is the value of a pointer variable that the loop does not change.
func (b *body) namedPointer(in *activation, id int, value sum) sum {
	v, o := in.variableOf(id), b.objectAt(value)
	if o != nil && !v.Whole {
		o.aliased, o.name = true, cmp.Or(o.name, v.Name)
		return value
	}
	number := in.Nodes[id].Variable
	return b.pointer(fmt.Sprint("name", id), 0, object{name: v.Name, holder: v, number: number, copied: v.Whole})
}

// offsetIn reports whether an address is a fixed place in its object, and where.
func (b *body) offsetIn(o *object, address sum) (offset int64, fixed bool) {
	offset = address.constantPart()
	terms := len(address)
	if offset != 0 {
		terms--
	}
	return offset, o != nil && terms == 1 && b.traitsOf(address)&varying == 0
}

func (b *body) store(in *activation, id int) {
	n := &in.Nodes[id]
	for _, x := range in.accesses[id] {
		o := x.object
		offset, fixed := b.offsetIn(o, x.address)
		switch {
		case o == nil:
		case !fixed || n.Range || x.choice != 0:
			o.scattered = true
		default:
			o.blurred = o.blurred || n.Type == ""
			o.keep(offset, stored{b.value(in, n.Args[1]), n.Const, in, n.block}, x.nest.depth)
		}
	}
}

func (o *object) keep(offset int64, s stored, depth int) {
	if o.latest == nil {
		o.latest = map[int64]stored{}
	}
	if o.depths == nil {
		o.depths = map[int64]int{}
	}
	maps.DeleteFunc(o.latest, func(at int64, old stored) bool { return at < offset+s.bytes && offset < at+old.bytes })
	o.latest[offset], o.depths[offset] = s, max(o.depths[offset], depth)
}

// countInMemory gives an index that lives in memory its value at the start of a trip, and returns its first.
func (b *body) countInMemory(in *activation, l *loop, c *counter, steps sum) (start sum) {
	address := b.value(in, c.address)
	o := b.objectAt(address)
	offset, fixed := b.offsetIn(o, address)
	start = b.unique(in, c.update, meaning{traits: varying, name: c.name}).sum()
	if !fixed {
		return start
	}
	if first, known := o.latest[offset]; known && reaches(first, in, l.header) {
		start = first.value
	} else if in.nests[l].depth == 0 {
		start = b.startInMemory(in, l, c)
	}
	o.keep(offset, stored{start.plus(1, steps), in.Nodes[c.update].Const, in, l.header}, in.nests[l].depth)
	return start
}

// startInMemory finds the store that comes just before the loop.
func (b *body) startInMemory(in *activation, l *loop, c *counter) sum {
	nodes := in.Blocks[in.Blocks[l.header].dominator].Nodes
	for i := len(nodes) - 1; i >= 0 && in.Nodes[nodes[i]].Op != "call"; i-- {
		if n := &in.Nodes[nodes[i]]; n.Op == "store" && l.storesAt(nodes[i], c.address) {
			return b.value(in, n.Args[1])
		}
	}
	return b.unique(in, c.update, meaning{name: c.name}).sum()
}

// reaches reports whether every way to a block has passed a store.
func reaches(s stored, in *activation, block int) bool {
	for from, at := s.in, s.block; ; {
		for to, target := in, block; to != nil; to = to.caller {
			if to == from {
				return from.dominates(at, target)
			}
			if to.caller != nil {
				target = to.caller.Nodes[to.call].block
			}
		}
		if from.caller == nil || !from.follows(at, 1) {
			return false
		}
		from, at = from.caller, from.caller.Nodes[from.call].block
	}
}

func (b *body) load(in *activation, id int) sum {
	n := &in.Nodes[id]
	address := b.value(in, n.Args[0])
	if len(address) == 1 && b.meanings[address[0].product[0]].literal != nil {
		return constant(*b.meanings[address[0].product[0]].literal)
	}
	o, t := b.objectAt(address), b.traitsOf(address)
	offset, fixed := b.offsetIn(o, address)
	if o != nil && o.isWritten() && !b.precedes(in, id) {
		s, known := o.latest[offset]
		depth, changes := o.depths[offset]
		switch {
		case !fixed || o.scattered:
		case known && s.bytes == n.Const && reaches(s, in, n.block) &&
			(s.in.nestAt(s.block).depth >= depth || s.in.nestAt(s.block) == in.nestAt(n.block)):
			return s.value
		case !changes && !o.blurred && !o.fresh:
			return b.loaded(in, id, address, t)
		}
		return b.unknown(in, id, varying)
	}
	if o == nil && b.find(address, func(m *meaning) bool { return len(m.choices) > 0 }) != 0 {
		t |= varying
	}
	for l := b.loop.outer; l != nil && in == b.top; l = l.outer {
		if l.index != nil && l.index.phi == 0 && l.same(l.index.address, n.Args[0]) {
			t |= onOuter
		}
	}
	return b.loaded(in, id, address, t)
}

// loaded is what lies at an address that the loop does not write.
func (b *body) loaded(in *activation, id int, address sum, t traits) sum {
	n, from, key := &in.Nodes[id], b.objectAt(address), "*"+address.key()
	isRow := n.Type == "pointer" && from != nil &&
		b.find(address, func(m *meaning) bool { return m.traits&varying != 0 && !m.counts && !m.row }) == 0
	if t&varying != 0 && !isRow {
		t |= onData
	}
	if !n.isWord() {
		return b.unknown(in, id, t)
	}
	if !isRow {
		return b.intern(key, meaning{traits: t, name: n.Name, stride: n.Stride}).sum()
	}
	from.holdsPointers = true
	if _, fixed := b.offsetIn(from, address); fixed {
		name := cmp.Or(n.Name, from.name)
		if n.Owns || from.isScalar() {
			name = cmp.Or(from.name, name)
		}
		s := b.pointer(key, t, object{name: name})
		if o := b.objectAt(s); n.Owns && from.copied {
			o.holder, o.number, o.copied, o.aliased = from.holder, from.number, true, o.aliased || from.aliased
		}
		return s
	}
	if from.rows == nil {
		from.rows = &object{name: cmp.Or(n.Name, from.name)}
		b.objects = append(b.objects, from.rows)
	}
	return b.intern(key, meaning{traits: t, name: n.Name, row: true, object: from.rows}).sum()
}
