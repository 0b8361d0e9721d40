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
