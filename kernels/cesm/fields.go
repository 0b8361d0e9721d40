package cesm

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
)

// The shape of an element. Level 0 is the top of the atmosphere.
const (
	np     = 4 // Gauss-Lobatto points along an edge
	points = np * np
	levels = 30
	volume = levels * points // values of one field in one element
)

// plane is one level of one field in one element, row by row.
type plane = [points]float64

// planes is a run of planes, such as the levels of a field in one element.
type planes []float64

func (p planes) at(k int) *plane { return (*plane)(p[k*points:]) }

// fields holds several 3-D fields as [element][field][level][point]. An
// element's data lie together, as in CAM-SE, so that its fields fall into
// different cache sets whatever the size of the grid.
type fields struct {
	*mem.Array[float64]
	count int
}

func newFields(h mem.Owner, name string, elements, count int) fields {
	return fields{mem.New[float64](h, name, elements*count*volume), count}
}

// start is the index of the first value of field f in element e.
func (s fields) start(e, f int) int { return (e*s.count + f) * volume }

// lowest is the index of the same field's level next to the ground.
func (s fields) lowest(e, f int) int { return s.start(e, f) + volume - points }

func (s fields) read(l *mem.Loop, e, f int) planes   { return s.ReadN(l, s.start(e, f), volume) }
func (s fields) write(l *mem.Loop, e, f int) planes  { return s.WriteN(l, s.start(e, f), volume) }
func (s fields) update(l *mem.Loop, e, f int) planes { return s.UpdateN(l, s.start(e, f), volume) }

// host is for set-up and checks, which are not metered.
func (s fields) host(e, f int) planes { return s.Host()[s.start(e, f):][:volume] }

// scratch is a thread's private room for one field of the element in hand.
type scratch struct{ values *mem.Array[float64] }

func newScratch(t *gomp.Thread, name string) scratch {
	return scratch{gomp.Private[float64](t, name, volume)}
}

func (s scratch) read(l *mem.Loop) planes  { return s.values.ReadN(l, 0, volume) }
func (s scratch) write(l *mem.Loop) planes { return s.values.WriteN(l, 0, volume) }
