package verdict

import (
	"slices"

	"github.com/swrun/swrun/record"
)

var operators = map[string]string{
	"plus_expr": "+", "minus_expr": "+", "mult_expr": "*",
	"bit_and_expr": "&", "bit_ior_expr": "|", "bit_xor_expr": "^",
	"max_expr": "max", "fmax": "max", "fmaxf": "max", "FMAX": "max",
	"min_expr": "min", "fmin": "min", "fminf": "min", "FMIN": "min",
}

var fortranOperators = map[string]string{
	"&": "iand", "|": "ior", "^": "ieor", "&bool": ".and.", "|bool": ".or.", "^bool": ".neqv.",
}

// reduction is the values of a loop that hold a partial result.
type reduction struct {
	*loop
	partial  []int
	stores   []int // of the variable, if it lives in memory
	operator string
	// chosen has the phis and stores that take another value where a test finds it larger or smaller.
	chosen []int
}

// registerReduction is the operator, if the trips do nothing with a variable but combine values into it.
func (l *loop) registerReduction(phi int) string {
	r := &reduction{loop: l, partial: []int{phi}, chosen: []int{phi}}
	_, next := l.ends(phi)
	if operator := l.registerFlag(phi); operator != "" {
		return operator
	}
	if !r.grow() || !r.has(next) {
		return ""
	}
	for _, id := range r.partial {
		if l.Nodes[id].Variable != l.Nodes[phi].Variable && l.isUsedAfter(id) {
			return ""
		}
	}
	return l.spelled(r.operator, phi)
}

// memoryReduction is the same for a variable with these loads and stores.
func (l *loop) memoryReduction(loads, stores []int) string {
	r := &reduction{loop: l, partial: slices.Clone(loads), stores: stores}
	if len(loads) == 0 {
		return l.memoryFlag(stores)
	}
	if !r.grow() || slices.ContainsFunc(r.partial, l.isUsedAfter) {
		return ""
	}
	for _, id := range r.partial { // a copy that outlives its statement could be stored over a later sum
		if l.variableOf(id).Name != "" && l.Nodes[id].Op != "variable" {
			return ""
		}
	}
	for _, store := range stores {
		if !r.has(l.Nodes[store].Args[1]) && !slices.Contains(r.chosen, store) {
			return ""
		}
	}
	return l.spelled(r.operator, loads[0])
}

func (l *loop) spelled(operator string, value int) string {
	kind := l.Nodes[value].Type
	if kind == "pointer" || kind == "" {
		return ""
	}
	if l.Language != record.LanguageFortran || fortranOperators[operator] == "" {
		return operator
	}
	if kind == "bool" {
		return fortranOperators[operator+kind]
	}
	return fortranOperators[operator]
}

func (r *reduction) has(id int) bool { return slices.Contains(r.partial, id) }

func (r *reduction) uses(operator string) bool {
	if r.operator == "" {
		r.operator = operator
	}
	return operator != "" && r.operator == operator
}

func operatorOf(n *node) string {
	if n.Op == "pure" {
		return operators[n.Name]
	}
	return operators[n.Op]
}

// grow follows the partial results, and reports whether every use of one suits a reduction.
func (r *reduction) grow() bool {
	var tests []int
	for i := 0; i < len(r.partial); i++ {
		for _, use := range r.Nodes[r.partial[i]].uses {
			switch n := &r.Nodes[use]; {
			case !r.hasNode(use) || r.has(use):
			case n.Op == "phi" || r.keepsValue(use) || r.uses(operatorOf(n)):
				r.partial = append(r.partial, use)
			case n.Op == "if":
				tests = append(tests, use)
			case isComparison(n.Op) && len(n.uses) == 1 && r.Nodes[n.uses[0]].Op == "if":
				tests = append(tests, n.uses[0])
			case !slices.Contains(r.stores, use):
				return false
			}
		}
	}
	for _, test := range tests {
		if !r.uses(r.extreme(test)) {
			return false
		}
	}
	return !slices.ContainsFunc(r.partial, r.mixes)
}

// mixes reports whether a node does more than add one value to one partial result.
func (r *reduction) mixes(id int) bool {
	n := &r.Nodes[id]
	switch {
	case n.Op == "phi":
		return !slices.Contains(r.chosen, id) && slices.ContainsFunc(n.Args, func(arg int) bool { return !r.has(arg) })
	case operatorOf(n) != "":
		return r.has(n.Args[0]) == r.has(n.Args[1]) || n.Op == "minus_expr" && r.has(n.Args[1])
	}
	return false
}

// extreme is max or min if a test does nothing but keep the larger or the smaller of the result and a value.
func (r *reduction) extreme(test int) string {
	op, result, value := r.comparison(test)
	larger := op == "lt_expr" || op == "le_expr" // the value, when the test holds
	if r.has(value) {
		result, value, larger = value, result, !larger
	}
	from := r.Nodes[test].block
	ways := r.Blocks[from].To
	if r.has(value) || !r.has(result) || op == "eq_expr" || op == "ne_expr" || !isComparison(op) || len(ways) != 2 {
		return ""
	}
	join, taken := r.joinOf(ways[0]), -1
	if join != r.joinOf(ways[1]) {
		return ""
	}
	var effects []int
	for way, arm := range ways {
		for _, id := range r.Blocks[arm].Nodes {
			if n := &r.Nodes[id]; arm != join && (n.Op == "store" || n.Op == "call") {
				effects = append(effects, id)
				if slices.Contains(r.stores, id) && r.same(n.Args[1], value) {
					taken = way
				}
			}
		}
	}
	for _, id := range r.Blocks[join].Nodes {
		if r.Nodes[id].Op == "phi" {
			effects, taken = append(effects, id), r.wayWith(id, value, from)
		}
	}
	if len(effects) != 1 || taken < 0 {
		return ""
	}
	r.chosen = append(r.chosen, effects[0])
	if larger == (taken == 0) {
		return "max"
	}
	return "min"
}

// joinOf is the block after an arm, or the block itself if it is no arm.
func (r *reduction) joinOf(arm int) int {
	if b := &r.Blocks[arm]; len(b.From) == 1 && len(b.To) == 1 {
		return b.To[0]
	}
	return arm
}

// wayWith is the way out of a test on which a phi takes the value, if on all others it keeps the result. Else it is -1.
func (r *reduction) wayWith(phi, value, test int) int {
	way, join := -1, r.Nodes[phi].block
	for i, from := range r.Blocks[join].From {
		arg := r.Nodes[phi].Args[i]
		if r.has(arg) {
			continue
		}
		if from == test {
			from = join
		}
		if way >= 0 || !r.same(arg, value) {
			return -1
		}
		way = slices.Index(r.Blocks[test].To, from)
		if way < 0 {
			return -1
		}
	}
	if !r.has(phi) {
		return -1
	}
	return way
}
