package roms

import (
	"math"
	"testing"

	"github.com/swrun/swrun/gomp"
)

// advectionError compares the gain of a wave in a flow of one cell a second with
// its derivative, in the middle of a cube of n cells a side.
func advectionError(t *testing.T, n int, flow func(*model) field, direction [3]int) (relative float64) {
	t.Helper()
	compute(t, pool(n, n, n, 1), func(m *model) {
		wavenumber := 2 * math.Pi / float64(n)
		phase := func(i, j, k int) float64 {
			return wavenumber * float64(i*direction[0]+j*direction[1]+k*direction[2]-n/2)
		}
		for c := range n * n * n {
			i, j, k := c%n, c/n%n, c/n/n
			m.temp.value.Host()[m.at(i, j, k)], flow(m).Host()[m.at(i, j, k)] = math.Sin(phase(i, j, k)+1.3), 1
		}
		m.host.Target("pre_step3d", func(t *gomp.Thread) {
			a := m.newAdvector(t)
			a.carry(m.temp.value, 0, tile{0, n, n / 2, n/2 + 1}, func(j, k int) {
				copyRow(t, m.temp.half, m.at(0, j, k), a.gain, 0, n)
			})
		})
		relative = math.Abs(m.temp.half.Host()[m.at(n/2, n/2, n/2)]/wavenumber + math.Cos(1.3))
	})
	return relative
}

func TestAdvectionHasItsOrderOfAccuracy(t *testing.T) {
	for _, c := range []struct {
		name      string
		flow      func(*model) field
		direction [3]int
		order     float64
	}{
		{"eastward", func(m *model) field { return m.flow[x] }, [3]int{1, 0, 0}, 3},
		{"northward", func(m *model) field { return m.flow[y] }, [3]int{0, 1, 0}, 3},
		{"upward", func(m *model) field { return m.omega }, [3]int{0, 0, 1}, 4},
	} {
		coarse, fine := advectionError(t, 16, c.flow, c.direction), advectionError(t, 32, c.flow, c.direction)
		near(t, "the order "+c.name, math.Log2(coarse/fine), c.order, 0.1)
	}
}

func TestUpwindIgnoresTheFarCellDownstream(t *testing.T) {
	near(t, "the flux forward", upwind(1, 0, 0, 0, 1), 0, 1e-16)
	near(t, "the flux backward", upwind(-1, 1, 0, 0, 0), 0, 1e-16)
}
