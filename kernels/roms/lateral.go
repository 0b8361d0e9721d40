package roms

import "github.com/swrun/swrun/mem"

// A stencil is a row of one component of velocity with its neighbours. It is
// turned to face along that component, so one formula serves both.
type stencil struct {
	here, behind, ahead, left, right []float64
	crossSouth, crossNorth           []float64 // the other component, at the four nearest points

	spin                  float64 // the Coriolis parameter, signed for this component
	along, across         float64 // one over the spacing
	dampAlong, dampAcross float64 // viscosity over the squared spacing
}

func (g *grid) lendStencil(l *mem.Loop, v vector, a axis, j, at, n int) stencil {
	own, other, corner := v[a], v[1-a], at-g.stride(a)
	line, south, north := own.ReadN(l, at-1, n+2), own.Read(l, at-g.pitch), own.Read(l, at+g.pitch)
	along, across := g.perMetre[a], g.perMetre[1-a]
	s := stencil{
		line[1:], line, line[2:], south, north,
		other.ReadN(l, corner, n+1), other.ReadN(l, corner+g.pitch, n+1),
		g.coriolis(a, j), along, across, g.viscosity * along * along, g.viscosity * across * across,
	}
	if a == y {
		s.behind, s.ahead, s.left, s.right, s.spin = s.left, s.right, s.behind, s.ahead, -s.spin
	}
	return s
}

// cross is the other component of velocity at this one's point.
func (s *stencil) cross(i int) float64 {
	return 0.25 * (s.crossSouth[i] + s.crossSouth[i+1] + s.crossNorth[i] + s.crossNorth[i+1])
}

// linear is the acceleration by the Coriolis force and by lateral viscosity.
func (s *stencil) linear(i int, cross float64) float64 {
	twice := 2 * s.here[i]
	return s.spin*cross + s.dampAlong*(s.behind[i]+s.ahead[i]-twice) + s.dampAcross*(s.left[i]+s.right[i]-twice)
}

// advection is centred, which is all that the smooth depth-mean flow needs.
func (s *stencil) advection(i int, cross float64) float64 {
	return 0.5 * (s.here[i]*s.along*(s.behind[i]-s.ahead[i]) + cross*s.across*(s.left[i]-s.right[i]))
}
