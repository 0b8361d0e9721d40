package verdict

import (
	"fmt"
	"slices"

	"github.com/swrun/swrun/record"
)

// findings is what has been found out about one loop.
type findings struct {
	record.Clauses
	// carried and doubt are the first reasons for a verdict of Carried and of Unproved.
	carried, doubt string
	carrier        *record.Carrier
}

func (f *findings) carry(name string, from, to record.Place, reason string) {
	if f.carried == "" {
		f.carried, f.carrier = reason, &record.Carrier{Variable: name, From: from, To: to}
	}
}

// flow is a value that one trip sets and a later one uses.
func (f *findings) flow(l *loop, name string, from, to record.Place) {
	f.carry(name, from, to, fmt.Sprintf("%s carries a value from %s to %s of a later trip",
		called(name), lineOf(from, l.at), lineOf(to, l.at)))
}

// lastValue is a variable that only some trips set, and that is used after the loop.
func (f *findings) lastValue(name string, set record.Place) {
	f.carry(name, set, set, fmt.Sprintf("not every trip sets %s in the same way at line %d, "+
		"and it may be used after the loop", called(name), set.Line))
}

func (f *findings) doubts(format string, args ...any) {
	if f.doubt == "" {
		f.doubt = fmt.Sprintf(format, args...)
	}
}

func called(name string) string {
	if name == "" {
		return "an unnamed object"
	}
	return name
}

// lineOf names the file only if another place is in a different one.
func lineOf(at, other record.Place) string {
	if at.File != other.File {
		return fmt.Sprintf("%s:%d", at.File, at.Line)
	}
	return fmt.Sprintf("line %d", at.Line)
}

func include(names *[]string, name string) {
	if !slices.Contains(*names, name) {
		*names = append(*names, name)
	}
}

// registers finds the clauses for the scalars that have no address. These are never traced, and need not be.
// An inner loop is even if every trip of this one gives it the same bounds.
func (l *loop) registers(even func(inner *loop) bool) (f findings) {
	reduced := map[string]bool{}
	for _, phi := range l.phis() {
		if l.tested != nil && phi == l.tested.phi || l.index != nil && phi == l.index.phi {
			continue
		}
		name := l.variableOf(phi).Name
		if operator := l.registerReduction(phi); operator != "" && name != "" {
			f.Reductions = append(f.Reductions, record.Reduction{Operator: operator, Variable: name})
			reduced[name] = true
			continue
		}
		l.followOldValue(phi, even, &f)
	}
	for id, n := range l.nodes {
		v := l.variableOf(id)
		switch {
		case n.Op == "variable" || reduced[v.Name] || v.Name != "" && (l.declares(v) || v.Whole):
		case v.Name == "":
			if !l.ofArray && l.isUsedAfter(id) {
				f.doubts("a value of line %d is used after the loop", n.Line)
			}
		case l.isUsedAfter(id):
			include(&f.Lastprivate, v.Name)
		case !l.isPrivateByRule(v.Name):
			include(&f.Private, v.Name)
		}
	}
	return f
}

// isPrivateByRule is true of the loop's index, and in Fortran of every index in it.
func (l *loop) isPrivateByRule(name string) bool {
	return l.index != nil && l.index.name == name || l.Language == record.LanguageFortran &&
		slices.ContainsFunc(l.inner, func(inner *loop) bool { return inner.isPrivateByRule(name) })
}

// followOldValue looks at what becomes of the value that a variable has when a trip begins.
func (l *loop) followOldValue(phi int, even func(*loop) bool, f *findings) {
	first, next := l.ends(phi)
	name, set := l.variableOf(phi).Name, l.place(l.assignmentOf(next))
	old := []int{phi}
	for i := 0; i < len(old); i++ {
		n := &l.Nodes[old[i]]
		inner := l.Blocks[n.block].loop
		for _, use := range n.uses {
			switch {
			case !l.hasNode(use):
			case inner != l && !inner.hasNode(use) && inner.setsInEveryTrip(old[i], even):
				// It gets past an inner loop that has no trips. Then it does so in every trip, and is never set.
				if l.Nodes[first].Op != "undefined" && name != "" {
					include(&f.Firstprivate, name)
				}
			case use == phi:
				if l.isUsedAfter(phi) {
					f.lastValue(name, set)
				}
			case l.Nodes[use].Op != "phi":
				f.flow(l, name, set, l.place(l.placed(use)))
			case !slices.Contains(old, use):
				old = append(old, use)
			}
		}
	}
}

// setsInEveryTrip reports whether a phi is that of an even loop, none of whose trips passes its value on.
func (l *loop) setsInEveryTrip(phi int, even func(*loop) bool) bool {
	if l.Nodes[phi].block != l.header || !even(l) {
		return false
	}
	_, next := l.ends(phi)
	values := []int{next}
	for i := 0; i < len(values); i++ {
		n := &l.Nodes[values[i]]
		if values[i] == phi {
			return false
		}
		if inner := l.Blocks[n.block].loop; n.Op != "phi" || !l.holds(inner) ||
			inner != l && inner.setsInEveryTrip(values[i], even) {
			continue
		}
		for _, arg := range n.Args {
			if !slices.Contains(values, arg) {
				values = append(values, arg)
			}
		}
	}
	return true
}

// assignmentOf is a statement of the loop that a value comes from.
func (l *loop) assignmentOf(id int) int {
	values := []int{id}
	for i := 0; i < len(values); i++ {
		n := &l.Nodes[values[i]]
		if n.Op != "phi" && n.Line > 0 {
			return values[i]
		}
		for _, arg := range n.Args {
			if l.hasNode(arg) && !slices.Contains(values, arg) {
				values = append(values, arg)
			}
		}
	}
	return l.test
}

func (l *loop) placed(id int) int {
	if l.Nodes[id].Line == 0 {
		return l.test
	}
	return id
}

// isUsedAfter reports whether a value of the loop reaches a statement outside it.
func (l *loop) isUsedAfter(id int) bool {
	var merged []int
	for _, use := range l.Nodes[id].uses {
		if !l.hasNode(use) {
			merged = append(merged, use)
		}
	}
	for i := 0; i < len(merged); i++ {
		n := &l.Nodes[merged[i]]
		if n.Op != "phi" {
			return true
		}
		for _, use := range n.uses {
			if !slices.Contains(merged, use) {
				merged = append(merged, use)
			}
		}
	}
	return false
}
