package cesm

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/workload"
)

// tiny has coasts, and on two CPEs it has tiles of several rows, the last one short.
var tiny = resolution{ne: 2, nx: 64, ny: 17}

func workloadOf(run func(*workload.Host)) workload.Workload {
	w := Workload()
	w.Run = func(h *workload.Host) error {
		run(h)
		return nil
	}
	return w
}

// compute runs kernels for their numbers alone. TestEverySetting puts them on the chip.
func compute(t *testing.T, run func(*workload.Host)) *record.Record {
	t.Helper()
	w := workloadOf(run)
	w.Source = nil // nothing is timed, so nothing need be priced
	r, err := workload.Run(t.Context(), w, workload.Config{Untimed: true})
	if err != nil {
		t.Fatal(err)
	}
	if len(r.Findings) > 0 {
		t.Fatalf("findings: %+v", r.Findings)
	}
	return r
}

// withJets hands a test the balanced, dry atmosphere.
func withJets(t *testing.T, ne int, test func(*atmosphere)) {
	t.Helper()
	compute(t, func(h *workload.Host) {
		a := newAtmosphere(launcher{h: h, dt: resolution{ne: ne}.timeStep()}, ne)
		a.startJets()
		test(a)
	})
}

func withOcean(t *testing.T, dt float64, test func(*ocean)) {
	t.Helper()
	compute(t, func(h *workload.Host) { test(newOcean(launcher{h: h, dt: dt}, tiny.nx, tiny.ny)) })
}

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.15g, want %.15g within %g", what, got, want, tolerance)
	}
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// spot is one value of a 3-D field.
type spot struct {
	e, k, p int
	place   r3.Vec
	area    float64
}

func (s spot) in(f fields, field int) *float64 { return &f.host(s.e, field).at(s.k)[s.p] }

func (a *atmosphere) spots(yield func(spot) bool) {
	for i, place := range a.places {
		e, p := i/points, i%points
		area := a.hostMetric(e).area[p]
		for k := range levels {
			if !yield(spot{e, k, p, place, area}) {
				return
			}
		}
	}
}

func (a *atmosphere) integral(f func(spot) float64) (sum float64) {
	for s := range a.spots {
		sum += s.area * f(s)
	}
	return sum
}

func (a *atmosphere) largest(f func(spot) float64) (most float64) {
	for s := range a.spots {
		most = max(most, math.Abs(f(s)))
	}
	return most
}

func (a *atmosphere) makeContinuous(f fields) {
	a.h.Target("pack", func(t *gomp.Thread) {
		t.For(0, a.elements, func(e int) { a.edges.pack(t, f, e, f.count) })
	})
	a.edges.join(f, f.count)
}

// addNoise roughens a field by up to size either way, and leaves it continuous.
func (a *atmosphere) addNoise(f fields, field int, size float64) {
	random := rand.New(rand.NewPCG(3, uint64(field)))
	for s := range a.spots {
		*s.in(f, field) += size * (2*random.Float64() - 1)
	}
	a.makeContinuous(f)
}
