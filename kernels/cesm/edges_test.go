package cesm

import (
	"testing"

	"gonum.org/v1/gonum/spatial/r3"
)

// By Euler's formula, a closed mesh of quadrilaterals has two more vertices than faces.
func TestFacesMeetAtTheirEdges(t *testing.T) {
	withJets(t, 3, func(a *atmosphere) {
		inner := a.elements * (points - rimPoints)
		if got, want := inner+len(sharedPoints(a.sphere)), a.elements*(np-1)*(np-1)+2; got != want {
			t.Errorf("%d distinct points, want %d", got, want)
		}
		missing := 0
		for i, near := range a.edges.neighbours.Host() {
			if int(near) == i/maxNeighbours {
				missing++
			}
		}
		if missing != 8*3 {
			t.Errorf("%d neighbours are missing, want one for each of the three elements at the cube's corners",
				missing)
		}
	})
}

func TestJoinMakesCopiesEqualAndKeepsTheIntegral(t *testing.T) {
	withJets(t, 3, func(a *atmosphere) {
		random := seeded()
		for i := range a.work.Host() {
			a.work.Host()[i] = random.Float64()
		}
		value := func(s spot) float64 { return *s.in(a.work, dye) }
		before := a.integral(value)
		a.makeContinuous(a.work)
		wantNear(t, "the integral", a.integral(value)/before, 1, 1e-13)

		seen := [levels]map[r3.Vec]float64{}
		for k := range seen {
			seen[k] = map[r3.Vec]float64{}
		}
		for s := range a.spots {
			seen[s.k][s.place] = value(s)
		}
		wantNear(t, "the gap between copies",
			a.largest(func(s spot) float64 { return value(s) - seen[s.k][s.place] }), 0, 0)
	})
}
