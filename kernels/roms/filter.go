package roms

const (
	fastPerSlow = 20 // fast steps in one step of the layers
	fastSteps   = 29 // taken each time, so that an average over them can centre on the 20th
)

// A filter averages the fast steps, so that waves too quick for the layers do not alias.
type filter struct {
	state [fastSteps + 1]float64 // the weight of the state after each number of steps
	flux  [fastSteps]float64     // the weight of the flux during each step
}

// newFilter starts from the bump s²(1 - s⁴), and tilts it until its centroid lies
// one slow step on. The flux of a step counts for every state that comes after
// it, so the averaged flux moves exactly the water that the averaged surface gains.
func newFilter() filter {
	var bump, tilt [fastSteps + 1]float64
	var bumpMoment, tiltMoment float64
	for step := range bump {
		s := float64(step) / (fastSteps + 1)
		bump[step], tilt[step] = s*s*(1-s*s*s*s), s*(1-s)
		bumpMoment += bump[step] * float64(step-fastPerSlow)
		tiltMoment += tilt[step] * float64(step-fastPerSlow)
	}
	var f filter
	var sum, later float64
	for step := range f.state {
		f.state[step] = bump[step] - bumpMoment/tiltMoment*tilt[step]
		sum += f.state[step]
	}
	for step := fastSteps; step > 0; step-- {
		f.state[step] /= sum
		later += f.state[step]
		f.flux[step-1] = later / fastPerSlow
	}
	return f
}
