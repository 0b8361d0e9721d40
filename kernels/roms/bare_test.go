package roms

import (
	"testing"
	"time"

	"github.com/swrun/swrun/workload"
)

// bare is a stage of step2d as one would write it with no simulator: loops over
// whole slices. It needs two planes of scratch.
func (s *stage) bare(head, depth []float64) {
	h, zeta, base, next := s.bottom.Host(), s.from.zeta.Host(), s.base.zeta.Host(), s.to.zeta.Host()
	u, v, p := s.from.velocity[x].Host(), s.from.velocity[y].Host(), s.pitch
	byX, byY, lean, lag := 0.5*s.dt/s.dx, 0.5*s.dt/s.dy, s.lean, 0.5*(1-s.lean)
	for j := range s.ny {
		for c, end := s.at(-1, j, 0), s.at(s.nx, j, 0); c < end; c++ {
			d := h[c] + zeta[c]
			next[c] = base[c] + byX*((d+h[c-1]+zeta[c-1])*u[c]-(d+h[c+1]+zeta[c+1])*u[c+1]) +
				byY*((d+h[c-p]+zeta[c-p])*v[c]-(d+h[c+p]+zeta[c+p])*v[c+p])
			head[c], depth[c] = lean*next[c]+lag*(zeta[c]+base[c]), d
		}
	}
	for _, a := range axes {
		q, other, force := s.from.velocity[a].Host(), s.from.velocity[1-a].Host(), s.force[a].Host()
		base, next, average := s.base.velocity[a].Host(), s.to.velocity[a].Host(), s.average[a].Host()
		f, r, along, across := s.stride(a), s.stride(1-a), s.perMetre[a], s.perMetre[1-a]
		dampF, dampR, dt, weight := s.viscosity*along*along, s.viscosity*across*across, s.dt, 0.5*s.weight
		for j := int(a); j < s.ny; j++ {
			spin := s.coriolis(a, j) * float64(1-2*a)
			for c, end := s.at(0, j, 0), s.at(s.nx, j, 0); c < end; c++ {
				cross := 0.25 * (other[c] + other[c-f] + other[c+r] + other[c+r-f])
				next[c] = base[c] + dt*(gravity*along*(head[c-f]-head[c])+force[c]+spin*cross+
					dampF*(q[c-f]+q[c+f]-2*q[c])+dampR*(q[c-r]+q[c+r]-2*q[c])-
					0.5*(q[c]*along*(q[c+f]-q[c-f])+cross*across*(q[c+r]-q[c-r])))
				average[c] += weight * (depth[c] + depth[c-f]) * q[c]
			}
		}
	}
}

// twoStages returns equal correctors of a model in motion, with outputs of their own.
func (m *model) twoStages() (stages [2]stage) {
	m.start(frontalWater)
	m.step()
	for i := range stages {
		stages[i] = stage{
			grid: &m.grid, base: m.mean, from: m.fast.half, to: m.fast.whole[i], bottom: m.bottom,
			force: m.fast.force, average: m.newVector(m.host, "average", 1), weight: 0.1, dt: 7.5, lean: 1.0 / 3,
		}
	}
	return stages
}

func TestStep2dMatchesBareLoops(t *testing.T) {
	compute(t, channel(32, 8, 3), func(m *model) {
		s := m.twoStages()
		m.host.Target("step2d", s[0].plain)
		s[1].bare(make([]float64, m.plane), make([]float64, m.plane))
		same := func(what string, got, want field) {
			differs := m.worst(1, func(at int) float64 { return got.Host()[at] - want.Host()[at] })
			near(t, "the difference in "+what, differs, 0, 1e-14*m.largest(want, 1))
		}
		same("the surface", s[0].to.zeta, s[1].to.zeta)
		for _, a := range axes {
			same("velocity", s[0].to.velocity[a], s[1].to.velocity[a])
			same("transport", s[0].average[a], s[1].average[a])
		}
	})
}

// BenchmarkUntimedOverBare shows how well an untimed run stands in for plain Go loops.
func BenchmarkUntimedOverBare(b *testing.B) {
	simulate(b, scenario(channelOfSize(workload.Medium), func(m *model) {
		s := m.twoStages()
		head, depth := make([]float64, m.plane), make([]float64, m.plane)
		var untimed, bare time.Duration
		for b.Loop() {
			start := time.Now()
			m.host.Target("step2d", s[0].plain)
			middle := time.Now()
			s[1].bare(head, depth)
			untimed, bare = untimed+middle.Sub(start), bare+time.Since(middle)
		}
		b.ReportMetric(float64(untimed)/float64(bare), "untimed/bare")
	}), workload.Config{Untimed: true})
}
