package cesm

import (
	"math"
	"testing"
)

func TestDerivativeIsExactForCubics(t *testing.T) {
	var f plane
	for p := range points {
		xy := (lobattoNodes[p%np] + 2) * (lobattoNodes[p/np] - 3)
		f[p] = xy * xy * xy
	}
	for p := range points {
		i, j := p%np, p/np
		wantNear(t, "d/dxi", strong.alongXi(&f, i, j), 3*f[p]/(lobattoNodes[i]+2), 1e-11)
		wantNear(t, "d/deta", strong.alongEta(&f, i, j), 3*f[p]/(lobattoNodes[j]-3), 1e-11)
	}
}

func TestWeakIsStrongIntegratedByParts(t *testing.T) {
	for i := range np {
		for j := range np {
			wantNear(t, "a weighted entry", lobattoWeights[i]*weak[i][j], -lobattoWeights[j]*strong[j][i], 1e-15)
		}
	}
}

// The gradient of sin(lat) points north, with length cos(lat)/a. Turned east, it is a rigid rotation.
func TestOperatorsMatchCalculusOnTheSphere(t *testing.T) {
	withJets(t, 6, func(a *atmosphere) {
		for e := range a.elements {
			var sin, cos, zero plane
			for p := range points {
				sin[p] = a.places[e*points+p].Z
				cos[p] = math.Sqrt(1 - sin[p]*sin[p])
			}
			g := a.hostMetric(e)
			east, north := g.gradient(&strong, &sin)
			div, curl := g.divergence(&strong, &zero, &cos), g.curl(&cos, &zero)
			for p := range points {
				wantNear(t, "the eastward gradient", earthRadius*east[p], 0, 2e-3)
				wantNear(t, "the northward gradient", earthRadius*north[p], cos[p], 2e-3)
				wantNear(t, "the divergence", earthRadius*div[p], -2*sin[p], 5e-3)
				wantNear(t, "the curl", earthRadius*curl[p], 2*sin[p], 5e-3)
			}
		}
	})
}
