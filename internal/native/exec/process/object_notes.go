package process

import (
	"maps"
	"slices"
	"unsafe"

	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/sim/cg"
)

// The same accesses can be right once and out of bounds later. So an outcome
// is reused only while the objects that its accesses were in are as they were.

// objectNotes is the answers of Around that could change.
type objectNotes struct {
	objects *Objects
	notes   []objectNote
}

type objectNote struct {
	core    *cg.Core
	addr    uint64
	object  layout.Area
	checked bool
}

// Around returns the object that holds an address or, if none does, the nearest. Where objects
// cannot be told apart, it returns some addresses around that one, and says that they are not checked.
func (o *Objects) Around(core *cg.Core, addr uint64) (object layout.Area, checked bool) {
	object, checked = o.around(core, addr)
	if o.noted != nil && !layout.Image().Holds(addr) && !layout.CPEStacks().Holds(addr) && !isLDMStack(addr) {
		o.noted[object] = objectNote{core, addr, object, checked}
	}
	return object, checked
}

func isLDMStack(addr uint64) bool {
	return layout.AllLDM().Holds(addr) && layout.LDMStack(layout.LDMRank(addr)).Holds(addr)
}

// BeginNotes comes before work whose outcome may be kept.
func (o *Objects) BeginNotes() {
	o.Freed() // so that every object is asked for
	o.noted = map[layout.Area]objectNote{}
}

// DropNotes takes the place of EndNotes if they are not wanted after all.
func (o *Objects) DropNotes() { o.noted = nil }

// EndNotes follows the work. It leaves out the small blocks that a launch has freed, whose sizes are in its requests.
func (o *Objects) EndNotes() reuse.Condition {
	notes := slices.Collect(maps.Values(o.noted))
	o.noted = nil
	return &objectNotes{o, slices.DeleteFunc(notes, o.hasChanged)}
}

func (o *Objects) hasChanged(n objectNote) bool {
	object, checked := o.around(n.core, n.addr)
	return object != n.object || checked != n.checked
}

func (n *objectNotes) Holds() bool { return !slices.ContainsFunc(n.notes, n.objects.hasChanged) }

func (n *objectNotes) Bytes() int { return cap(n.notes) * int(unsafe.Sizeof(objectNote{})) }
