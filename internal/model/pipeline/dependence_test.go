package pipeline

import "testing"

func TestRecurrencesAreToldFromReductions(t *testing.T) {
	load, counter := Op{Kind: Load}, Op{Kind: Int, Carried: []int{0}, Uniform: true}
	for name, c := range map[string]struct {
		ops             []Op
		recurs, vectors bool
	}{
		"copy": {[]Op{counter, load, {Kind: Store, Needs: []int{1}, Carried: []int{0}}}, false, true},
		"sum":  {[]Op{counter, load, {Kind: Add, Needs: []int{1}, Carried: []int{2}}}, false, true},
		"prefix sum": {[]Op{counter, load, {Kind: Add, Needs: []int{1}, Carried: []int{2}},
			{Kind: Store, Needs: []int{2}}}, true, false},
		"list":    {[]Op{counter, {Kind: Load, Carried: []int{1}}}, true, false},
		"exp":     {[]Op{counter, load, {Kind: Exp, Needs: []int{1}}}, false, false},
		"vectors": {[]Op{counter, {Kind: Load, Lanes: 8}}, false, false},
	} {
		if b := (Block{Ops: c.ops}); b.Recurs() != c.recurs || b.SuitsVectors() != c.vectors {
			t.Errorf("%s: recurs is %v, and suits vectors %v", name, b.Recurs(), b.SuitsVectors())
		}
	}
}
