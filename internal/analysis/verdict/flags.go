package verdict

import "slices"

// A flag is a variable that some trips set, all to the same constant, and that none reads. It is a reduction.

// registerFlag is the operator for a flag that has no address, or "" for any other variable.
func (l *loop) registerFlag(phi int) string {
	first, next := l.ends(phi)
	merged, values := []int{phi}, []int(nil)
	for open := []int{next}; len(open) > 0; open = open[1:] {
		switch id := open[0]; {
		case slices.Contains(merged, id):
		case l.Nodes[id].Op == "phi" && l.hasNode(id):
			merged, open = append(merged, id), append(open, l.Nodes[id].Args...)
		default:
			values = append(values, id)
		}
	}
	for _, id := range slices.Concat(merged, values) {
		reads := func(use int) bool { return l.hasNode(use) && !slices.Contains(merged, use) }
		if slices.ContainsFunc(l.Nodes[id].uses, reads) {
			return ""
		}
	}
	if !l.isUsedAfter(phi) || len(merged) == 1 {
		return ""
	}
	set, constant := l.oneConstant(values)
	before, known := l.oneConstant([]int{first})
	// The bits of an integer must all go one way.
	switch isBool := l.Nodes[phi].Type == "bool"; {
	case !constant || l.Nodes[phi].Type == "real":
	case set != 0 && (isBool || known && before == 0):
		return l.spelled("|", phi)
	case set == 0:
		return l.spelled("&", phi)
	}
	return ""
}

// memoryFlag is the same for a logical variable with these stores and no load.
func (l *loop) memoryFlag(stores []int) string {
	var values []int
	for _, store := range stores {
		if n := &l.Nodes[store]; n.Type != "bool" || l.dominates(n.block, l.latch) {
			return ""
		}
		values = append(values, l.Nodes[store].Args[1])
	}
	switch set, constant := l.oneConstant(values); {
	case !constant:
		return ""
	case set != 0:
		return l.spelled("|", stores[0])
	}
	return l.spelled("&", stores[0])
}

// oneConstant reports whether all the values are the same integer.
func (l *loop) oneConstant(values []int) (c int64, same bool) {
	for i, id := range values {
		n := &l.Nodes[l.origin(id)]
		if n.Op != "constant" || i > 0 && n.Const != c {
			return 0, false
		}
		c = n.Const
	}
	return c, len(values) > 0
}
