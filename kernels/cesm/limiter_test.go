package cesm

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/workload"
)

// nearestBounded finds by bisection the one shift that, after clipping, keeps the
// mass. That is the condition for the least-squares answer.
func nearestBounded(q, mass plane, low, high float64) (best plane) {
	for under, over := -4.0, 4.0; over-under > 1e-15; {
		shift := (under + over) / 2
		for p := range points {
			best[p] = min(max(q[p]+shift, low), high)
		}
		if floats.Dot(best[:], mass[:]) < floats.Dot(q[:], mass[:]) {
			under = shift
		} else {
			over = shift
		}
	}
	return best
}

func TestLimiter(t *testing.T) {
	const high = 1
	random := seeded()
	compute(t, func(h *workload.Host) {
		for trial := range 300 {
			var q, mass plane
			for p := range points {
				q[p], mass[p] = 1.5*random.Float64(), 0.1+random.Float64()
			}
			low := 0.4 * float64(trial%2)
			mean := floats.Dot(q[:], mass[:]) / floats.Sum(mass[:])
			got := q
			h.Serial("limit", func(t *gomp.Thread) { limit(t, &got, &mass, low, high) })
			wantNear(t, "the mass", floats.Dot(got[:], mass[:]), floats.Dot(q[:], mass[:]), 1e-13)
			if floats.Min(got[:]) < min(low, mean) || floats.Max(got[:]) > max(high, mean)+1e-15 {
				t.Errorf("%v is not between %v and %v", got, low, high)
			}
			if low == 0 && mean < high { // with one bound in play, the answer is the best there is
				want := nearestBounded(q, mass, low, high)
				wantNear(t, "the distance from the optimum", floats.Distance(got[:], want[:], 2), 0, 1e-12)
			}
		}
	})
}
