package roms

import (
	"math"
	"testing"

	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/workload"
)

// scenario makes a workload of anything that a test does with a model.
func scenario(b basin, script func(m *model)) workload.Workload {
	w := Workload()
	w.Run = func(h *workload.Host) error {
		m := newModel(h, b)
		m.handWritten = h.Option("style") == "athread"
		script(m)
		return nil
	}
	return w
}

func simulate(tb testing.TB, w workload.Workload, cfg workload.Config) *record.Record {
	tb.Helper()
	if cfg.Untimed {
		w.Source = nil // pricing it takes longer than most of these tests
	}
	r, err := workload.Run(tb.Context(), w, cfg)
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

// compute runs a script untimed, for tests of the numbers alone.
func compute(t *testing.T, b basin, script func(m *model)) {
	t.Helper()
	requireClean(t, simulate(t, scenario(b, script), workload.Config{Untimed: true}))
}

func requireClean(t *testing.T, r *record.Record) {
	t.Helper()
	if len(r.Findings) > 0 || r.Wrong() {
		t.Fatalf("findings %+v, checks %+v", r.Findings, r.Checks)
	}
}

// pool is a flat basin with no rotation and no friction.
func pool(nx, ny, nz int, depth float64) basin {
	return basin{
		nx: nx, ny: ny, nz: nz, dx: 10e3, dy: 8e3, dt: 100,
		depth: func(_, _ float64) float64 { return depth },
	}
}

func uniformWater(_, _, _ float64) (temp, salt float64) { return 10, 35 }

// fill sets every level of a field that has as many as the model, ghosts too.
func (m *model) fill(f field, value func(east, north, z float64) float64) {
	values, z := f.Host(), m.z.Host()
	m.everyColumn(func(column int, east, north float64) {
		for k := range m.nz {
			at := column + k*m.plane
			values[at] = value(east, north, z[at])
		}
	})
}

// fillFlat does the same for a two-dimensional field.
func (m *model) fillFlat(f field, value float64) {
	m.everyColumn(func(at int, _, _ float64) { f.Host()[at] = value })
}

// worst is the largest magnitude of a function of the cells of the lowest levels.
func (m *model) worst(levels int, f func(at int) float64) (most float64) {
	m.everyCell(levels, func(at int) { most = max(most, math.Abs(f(at))) })
	return most
}

func (m *model) largest(f field, levels int) float64 {
	return m.worst(levels, func(at int) float64 { return f.Host()[at] })
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.15g, want %.15g within %g", what, got, want, tolerance)
	}
}

func TestTheChannelStaysStableAndSpinsUp(t *testing.T) {
	compute(t, channel(16, 12, 6), func(m *model) {
		m.start(frontalWater)
		m.integrate(2000, m.step)
		var eastward float64
		m.everyCell(1, func(at int) { eastward += m.velocity[x].Host()[at+(m.nz-1)*m.plane] })
		eastward /= float64(m.nx * m.ny)
		if eastward < 0.02 || eastward > 1 {
			t.Errorf("the surface flows east at %g m/s, want a current like the ocean's", eastward)
		}
	})
}
