package cesm

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/spatial/r3"
)

func TestLobattoRuleIsExactToDegreeFive(t *testing.T) {
	for power := range 6 {
		f := func(x float64) float64 { return math.Pow(x+0.3, float64(power)) }
		got := 0.0
		for i, x := range lobattoNodes {
			got += lobattoWeights[i] * f(x)
		}
		wantNear(t, "the integral", got, quad.Fixed(f, -1, 1, 8, quad.Legendre{}, 0), 1e-14)
	}
}

func TestSphereIntegratesLikeGonum(t *testing.T) {
	withJets(t, 4, func(a *atmosphere) {
		got := a.integral(func(s spot) float64 { return math.Exp(s.place.X) }) / (levels * earthRadius * earthRadius)
		wantNear(t, "the integral of exp x", got/(2*math.Pi*quad.Fixed(math.Exp, -1, 1, 20, nil, 0)), 1, 1e-7)
	})
}

func TestPointNearFindsEveryPoint(t *testing.T) {
	withJets(t, 3, func(a *atmosphere) {
		for _, place := range a.places {
			wantNear(t, "the distance", r3.Norm(r3.Sub(a.places[a.pointNear(placeAt(latLon(place)))], place)), 0, 0)
		}
	})
}
