package verdict

import (
	"slices"

	"github.com/swrun/swrun/record"
)

// afterwards is the uses of a local variable in its function.
type afterwards struct {
	*loop
	object       *object
	reads, kills map[int]bool
	seen         map[int]bool
	escapes      bool
}

// isUsedAfterwards reports whether anything may read what a loop leaves in an object.
// ownWork says that a loop sets all that it reads of that object.
func (l *loop) isUsedAfterwards(o *object, ownWork func(*loop) bool) bool {
	if o.holder.Key != "" && !o.holder.Unshared || o.number == 0 {
		return true
	}
	a := &afterwards{loop: l, object: o, reads: map[int]bool{}, kills: map[int]bool{}, seen: map[int]bool{}}
	for id := range l.Nodes {
		n := &l.Nodes[id]
		if n.Variable != o.number {
			continue
		}
		if made := l.Nodes[l.origin(id)].Op; made != "variable" && made != "alloca" && made != "malloc" {
			return true // it is the caller's
		}
		a.follow(id, !o.direct && n.Op == "variable")
	}
	seen := map[int]bool{}
	var open []int
	for _, exit := range l.exits {
		open = append(open, exit[1])
	}
	for len(open) > 0 && !a.escapes {
		at := open[len(open)-1]
		open = open[:len(open)-1]
		if seen[at] {
			continue
		}
		seen[at] = true
		read, killed := a.firstUse(at, ownWork)
		if read {
			return true
		}
		if !killed {
			open = append(open, l.Blocks[at].To...)
		}
	}
	return a.escapes
}

func (a *afterwards) firstUse(block int, ownWork func(*loop) bool) (read, killed bool) {
	matters := slices.ContainsFunc(a.Blocks[block].Nodes, func(id int) bool { return a.reads[id] || a.kills[id] })
	for l := a.Blocks[block].loop; l != nil && matters; l = l.outer {
		// A loop around this one might set it here, and read it further down.
		if (l == a.loop || !l.holds(a.loop)) && ownWork(l) {
			return false, false
		}
	}
	for _, id := range a.Blocks[block].Nodes {
		if a.reads[id] || a.kills[id] {
			return a.reads[id], true
		}
	}
	return false, false
}

// follow sorts the uses of an address, which is the object's or its descriptor's.
func (a *afterwards) follow(address int, descriptor bool) {
	if a.seen[address] {
		return
	}
	a.seen[address] = true
	fortran := a.Language == record.LanguageFortran
	for _, id := range a.Nodes[address].uses {
		switch n := &a.Nodes[id]; {
		case n.Op == "pure" || n.Op == "if" || isComparison(n.Op) || n.Quiet:
		case n.Op == "pointer_plus_expr" || n.Op == "phi" || a.keepsValue(id):
			a.follow(id, descriptor)
		case n.Op == "load" && descriptor && n.Type == "pointer":
			a.follow(id, false)
		case n.Op == "load":
			a.reads[id] = true
		case n.Op == "store" && n.Args[0] == address:
			a.kills[id] = a.object.isScalar() && n.Const == a.object.holder.Bytes
		case n.Op == "call": // a routine of C's could keep the address
			a.reads[id], a.escapes = true, a.escapes || !fortran && a.Blocks[n.block].loop == nil
		case n.Op == "store" && fortran && a.isTemporary(n.Args[0]):
			a.reads[id] = true
		default:
			a.escapes = true
		}
	}
}

func (a *afterwards) isTemporary(address int) bool {
	base, _ := a.base(address)
	return base.Op == "variable" && a.Variables[base.Variable].Name == ""
}
