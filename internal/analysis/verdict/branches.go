package verdict

import "slices"

// joinBranches takes the guards off stores that between them set one element whichever way
// a test goes, as those in both arms of an if do.
func joinBranches(o *object) {
	type element struct {
		in      *activation
		nest    *nest
		address string
		bytes   int64
	}
	groups := map[element][]*access{}
	for _, w := range o.all(true) {
		if w.choice == 0 && w.bytes > 0 {
			key := element{w.in, w.nest, w.address.key(), w.bytes}
			groups[key] = append(groups[key], w)
		}
	}
	for key, stores := range groups {
		in := key.in
		fork := in.Nodes[stores[0].node].block
		for _, w := range stores {
			for !in.dominates(fork, in.Nodes[w.node].block) {
				fork = in.Blocks[fork].dominator
			}
		}
		if len(stores) == 1 || in.nestAt(fork) != key.nest || !in.alwaysStores(fork, stores) {
			continue
		}
		for _, w := range stores {
			w.guard = in.guards[fork]
		}
	}
}

// alwaysStores reports whether every way on from a block makes one of the stores, before any other use of their object.
func (in *activation) alwaysStores(fork int, stores []*access) bool {
	uses := func(id int) bool {
		return in.callees[id] != nil ||
			slices.ContainsFunc(in.accesses[id], func(x *access) bool { return x.object == stores[0].object })
	}
	ahead := slices.Clone(in.Blocks[fork].To)
	for i := 0; i < len(ahead); i++ {
		block := &in.Blocks[ahead[i]]
		if ahead[i] <= fork || block.loop != in.Blocks[fork].loop {
			return false
		}
		if first := slices.IndexFunc(block.Nodes, uses); first >= 0 {
			if !slices.ContainsFunc(stores, func(w *access) bool { return w.node == block.Nodes[first] }) {
				return false
			}
			continue
		}
		if len(block.To) == 0 {
			return false
		}
		ahead = union(ahead, block.To)
	}
	return true
}

// alignSingleTrips rewrites accesses that one trip alone makes, as to a(3) under if (i == 3), to step as the others do.
func (b *body) alignSingleTrips(o *object) {
	moving := slices.IndexFunc(o.accesses, func(w *access) bool { return w.write && b.moves(w) })
	if moving < 0 || len(o.conflicts) > 0 {
		return
	}
	step := b.subscriptOf(o.accesses[moving]).step
	for _, x := range o.accesses {
		if b.moves(x) {
			continue
		}
		if zero, ok := step.times(b.tripsFromOwn(x)); ok {
			x.address = x.address.plus(1, zero)
		}
	}
}

// tripsFromOwn is the trip less the only one that makes an access, or nil if no test around it names one.
func (b *body) tripsFromOwn(x *access) sum {
	in := x.in
	for at := in.Nodes[x.node].block; at > 1 && (in != b.top || b.loop.hasBlock(at)); at = in.Blocks[at].dominator {
		fork := in.Blocks[at].dominator
		if len(in.Blocks[at].From) != 1 || in.Nodes[in.last(fork)].Op != "if" {
			continue
		}
		op, left, right := in.comparison(in.last(fork))
		holds := in.Blocks[fork].To[0] == at
		equal := op == "eq_expr" && holds || op == "ne_expr" && !holds
		if in.Nodes[left].Type != "int" || !equal {
			continue
		}
		gap := b.value(in, left).plus(-1, b.value(in, right))
		sign, rest := gap.split(b.trip)
		if sign.isConstant() && magnitude(sign.constantPart()) == 1 && b.traitsOf(rest)&varying == 0 {
			return sum{}.plus(sign.constantPart(), gap)
		}
	}
	return nil
}
