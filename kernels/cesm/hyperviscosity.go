package cesm

import (
	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
)

// smoothedFields are the first of the state: the two winds and the temperature.
const smoothedFields = 3

// viscosity is in m4/s. It falls with the cube of the grid spacing, and so damps
// the shortest waves by the same factor in one step on any grid.
func (a *atmosphere) viscosity() float64 {
	coarseness := 30 / float64(a.ne)
	return 5e14 * coarseness * coarseness * coarseness
}

// smoothingPass is one of the two Laplacians. The first stores its result, and the second subtracts it.
type smoothingPass struct {
	from, to fields
	second   bool
	damping  float64
}

// applyHyperviscosity damps grid-scale noise in a.moved by the Laplacian of its Laplacian.
func (a *atmosphere) applyHyperviscosity() {
	a.smooth(smoothingPass{from: a.moved, to: a.work})
	a.smooth(smoothingPass{from: a.work, to: a.moved, second: true, damping: a.dt * a.viscosity()})
}

func (a *atmosphere) smooth(pass smoothingPass) {
	a.launch("hyperviscosity", func(c *athread.CPE) { a.smoothByHand(c, pass) }, func(t *gomp.Thread) {
		t.For(0, a.elements, func(e int) {
			a.smoothElement(t, pass, e)
			a.edges.pack(t, pass.to, e, smoothedFields)
		}, gomp.NoWait)
	})
	a.edges.join(pass.to, smoothedFields)
}

func (a *atmosphere) smoothElement(t *gomp.Thread, pass smoothingPass, e int) {
	l := t.Loop(levels)
	g := a.readMetric(l, e)
	from := smoothed{pass.from.read(l, e, windEast), pass.from.read(l, e, windNorth), pass.from.read(l, e, temperature)}
	to := smoothed{pass.to.update(l, e, windEast), pass.to.update(l, e, windNorth), pass.to.update(l, e, temperature)}
	if pass.second {
		for k := range l.Run() {
			g.subtractLaplacians(&from, &to, k, pass.damping)
		}
	} else {
		for k := range l.Run() {
			g.storeLaplacians(&from, &to, k)
		}
	}
}

// smoothed is the smoothed fields of one element.
type smoothed struct{ u, v, temp planes }

func (g *metric) storeLaplacians(from, to *smoothed, k int) {
	*to.u.at(k), *to.v.at(k) = g.vectorLaplacian(from.u.at(k), from.v.at(k))
	*to.temp.at(k) = g.laplacian(from.temp.at(k))
}

func (g *metric) subtractLaplacians(from, to *smoothed, k int, damping float64) {
	noiseU, noiseV := g.vectorLaplacian(from.u.at(k), from.v.at(k))
	noiseTemp := g.laplacian(from.temp.at(k))
	for p := range points {
		to.u.at(k)[p] -= damping * noiseU[p]
		to.v.at(k)[p] -= damping * noiseV[p]
		to.temp.at(k)[p] -= damping * noiseTemp[p]
	}
}

// laplacian is in weak form: it means something only once the edges are joined.
func (g *metric) laplacian(f *plane) plane {
	east, north := g.gradient(&strong, f)
	return g.divergence(&weak, &east, &north)
}

// vectorLaplacian is the gradient of the divergence, plus that of the curl turned a quarter to the left.
func (g *metric) vectorLaplacian(u, v *plane) (east, north plane) {
	div, curl := g.divergence(&strong, u, v), g.curl(u, v)
	east, north = g.gradient(&weak, &div)
	curlEast, curlNorth := g.gradient(&weak, &curl)
	for p := range points {
		east[p] -= curlNorth[p]
		north[p] += curlEast[p]
	}
	return east, north
}
