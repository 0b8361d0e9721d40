package cesm

import "github.com/swrun/swrun/mem"

// The fields of the atmosphere's state.
const (
	windEast = iota
	windNorth
	temperature
	thickness // of a level, as the pressure of its dry air
	stateFields
)

// The tracers, as mass per mass of dry air.
const (
	vapour = iota
	cloud
	rain
	dye // between 0 and 1, and only ever moved, so that it shows any overshoot
	tracerFields
)

// topPressure is the model's lid, in Pa. Below it, the reference levels share a column's air equally.
const topPressure = 5000.0

// atmosphere is the fields of the air, and the kernels that advance them.
type atmosphere struct {
	launcher
	*sphere
	edges *edges

	state      fields // on the reference levels
	tracers    fields
	moved      fields // the state on levels that have floated with the air for one step
	airFlux    fields // wind times thickness during that step, east and north
	work       fields // what the first pass of a kernel hands to its second
	saturation fields // the mixing ratio of saturated air

	ownBounds, nearBounds *mem.Array[float64] // the tracers' ranges in an element, and around it
	rainfall              *mem.Array[float64] // kg/m2 at each point, in the latest step
}

func newAtmosphere(l launcher, ne int) *atmosphere {
	s := newSphere(l.h, ne)
	return &atmosphere{
		launcher:   l,
		sphere:     s,
		edges:      newEdges(l.h, s),
		state:      newFields(l.h, "state", s.elements, stateFields),
		tracers:    newFields(l.h, "tracers", s.elements, tracerFields),
		moved:      newFields(l.h, "moved state", s.elements, stateFields),
		airFlux:    newFields(l.h, "air flux", s.elements, 2),
		work:       newFields(l.h, "work", s.elements, tracerFields),
		saturation: newFields(l.h, "saturation", s.elements, 1),
		ownBounds:  mem.New[float64](l.h, "own bounds", s.elements*boundsPerElement),
		nearBounds: mem.New[float64](l.h, "near bounds", s.elements*boundsPerElement),
		rainfall:   mem.New[float64](l.h, "rainfall", s.elements*points),
	}
}

// referencePressure is the pressure halfway through reference level k, whose thickness is dp.
func referencePressure(k int, dp float64) float64 { return topPressure + (float64(k)+0.5)*dp }

func surfacePressure(dp float64) float64 { return topPressure + levels*dp }

// elementState is the state of one element, as a loop has borrowed it.
type elementState struct{ u, v, temp, dp planes }

// stateIn borrows element e's state with lend, the read, write or update of some fields.
func stateIn(lend func(l *mem.Loop, e, f int) planes, l *mem.Loop, e int) elementState {
	return elementState{lend(l, e, windEast), lend(l, e, windNorth), lend(l, e, temperature), lend(l, e, thickness)}
}

// level is one level of an elementState.
type level struct{ u, v, temp, dp *plane }

func (s elementState) at(k int) level { return level{s.u.at(k), s.v.at(k), s.temp.at(k), s.dp.at(k)} }
