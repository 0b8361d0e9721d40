package pipeline

import (
	"testing"

	"github.com/swrun/swrun/sim/chip"
)

func TestTheAlternativeIsACPEOrItsVectors(t *testing.T) {
	cpe := Model{Core: chip.Default().CPE}
	scaled := Block{Ops: []Op{{Kind: Load}, {Kind: Mul, Needs: []int{0}}}}
	power := Block{Ops: []Op{{Kind: Mul, Carried: []int{0}}}}
	const none, scalar, vector = 0, 1, 8
	for name, c := range map[string]struct {
		shape     Shape
		onMPE     bool
		lanes     int
		recurrent bool
	}{
		"scalar on the MPE":     {Shape{Body: scaled, Innermost: true}, true, scalar, false},
		"vector on the MPE":     {Shape{Body: scaled, Vector: true}, true, vector, false},
		"recurrence on the MPE": {Shape{Body: power, Counted: true}, true, scalar, true},
		"scalar on a CPE":       {Shape{Body: scaled, Innermost: true}, false, vector, false},
		"vector on a CPE":       {Shape{Body: scaled, Innermost: true, Vector: true}, false, none, false},
		"outer loop on a CPE":   {Shape{Body: scaled}, false, none, false},
		"recurrence on a CPE":   {Shape{Body: power, Innermost: true, Counted: true}, false, none, true},
	} {
		got := c.shape.Alternative(c.onMPE, cpe, func(m Model, vector bool) SiteCost {
			if vector {
				return SiteCost{Body: m.PriceSIMD(c.shape.Body)}
			}
			return SiteCost{Body: m.Price(c.shape.Body)}
		})
		lanes := none
		if got.Cost != nil {
			lanes = got.Cost.Lanes()
		}
		if lanes != c.lanes || got.Recurrent != c.recurrent {
			t.Errorf("%s: %d lanes and recurrent %v, want %d and %v", name, lanes, got.Recurrent, c.lanes, c.recurrent)
		}
	}
}
