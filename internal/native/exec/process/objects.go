package process

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/image"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
	"github.com/swrun/swrun/sim/ldm"
)

// Objects tells the meter where the program's variables and blocks begin and end.
type Objects struct {
	process *Process
	// Freed is called when what Around has said may no longer hold.
	Freed func()
	// recent holds globals, large blocks and static LDM data. An entry counts while its version is the present one.
	recent  [1 << recentObjectBits]recentObject
	version uint64
	noted   map[layout.Area]objectNote // nil unless work is being recorded
}

const recentObjectBits = 12

type recentObject struct {
	layout.Area
	version uint64
}

// Objects returns the process's one set of them.
func (p *Process) Objects() *Objects {
	if p.objects == nil {
		p.objects = &Objects{process: p, Freed: func() {}}
	}
	return p.objects
}

func (o *Objects) blockChanged() {
	o.version++
	o.Freed()
}

func (o *Objects) around(core *cg.Core, addr uint64) (object layout.Area, checked bool) {
	p := o.process
	if h := p.heapOf(addr); h.slabs.Holds(addr) {
		return h.smallAround(addr, !core.IsMPE() && p.lead == nil)
	}
	recent := &o.recent[(addr>>6)*0x9e3779b97f4a7c15>>(64-recentObjectBits)]
	if recent.version == o.version && recent.Holds(addr) {
		return recent.Area, true
	}
	switch {
	case layout.AllLDM().Holds(addr):
		var lasts bool
		object, checked, lasts = p.aroundInLDM(core, addr)
		if !lasts {
			return object, checked
		}
	case layout.Image().Holds(addr):
		object, checked = p.globalAround(addr)
	case layout.ProgramHeap().Holds(addr), layout.LibraryHeap().Holds(addr):
		object, checked = p.heapOf(addr).largeAround(addr), true
	case layout.MPEStack().Holds(addr):
		return p.aroundOnMPEStack(core, addr)
	case layout.CPEStacks().Holds(addr):
		return layout.CPEStacks(), false
	default:
		return layout.Area{Start: pageOf(addr), Bytes: pageBytes}, false
	}
	if checked {
		*recent = recentObject{object, o.version}
	}
	return object, checked
}

// smallAround gives a block's exact size only if asked. The MPE's trace may be older than the block that is
// there now, for it frees small ones with no word to the simulator. So may that of a CPE that ran ahead.
func (h *heap) smallAround(addr uint64, exact bool) (block layout.Area, checked bool) {
	slab := (addr - h.slabs.Start) / loader.SlabBytes
	if slab >= uint64(len(h.pitches)) {
		return layout.Area{Start: addr}, false
	}
	pitch, offset := h.pitches[slab], uint32(addr%loader.SlabBytes)
	past := uint64(offset % uint32(pitch))
	start := addr - past
	if past < loader.HeaderBytes/2 && uint64(offset) >= pitch {
		start -= pitch
	}
	block = between(start+loader.HeaderBytes, start+pitch)
	if header := At[loader.Header](start); exact && header.Live == loader.Live {
		block.Bytes = min(block.Bytes, uint64(header.Bytes))
	}
	return block, true
}

// largeAround gives an empty area for an address that is far from any block.
func (h *heap) largeAround(addr uint64) layout.Area {
	b, ok := h.find(addr)
	if !ok || b.free || addr >= b.Start+b.bytes {
		if next, found := h.find(addr + memory.Alignment/2); found && !next.free && next.Start > addr {
			b, ok = next, true
		}
	}
	if !ok || b.free {
		return layout.Area{Start: addr}
	}
	return layout.Area{Start: b.Start, Bytes: b.bytes}
}

// widestPadding is the most that is taken for padding after a global, and not for data that has no symbol.
const widestPadding = 128

func (p *Process) globalAround(addr uint64) (object layout.Area, checked bool) {
	all := p.Image.Variables
	next, _ := slices.BinarySearchFunc(all, addr+1, func(v image.Variable, addr uint64) int {
		return cmp.Compare(v.Start, addr)
	})
	if next == 0 {
		return between(layout.Image().Start, addr+1), false
	}
	v, gapEnd := all[next-1], p.margin.End()
	if next < len(all) {
		gapEnd = all[next].Start
	}
	if v.Holds(addr) {
		return v.Area, true
	}
	stripped := p.Image.Symbol("swrun_self") == 0
	if v.Writable && !stripped && (gapEnd-v.End() < widestPadding || p.margin.Holds(addr)) {
		return v.Area, true
	}
	return between(v.End(), max(gapEnd, addr+1)), false
}

// aroundInLDM knows a CPE's own static data, which lasts, and its heap. A program may use the LDM above that unasked.
func (p *Process) aroundInLDM(core *cg.Core, addr uint64) (object layout.Area, checked, lasts bool) {
	rank, offset := layout.LDMRank(addr), layout.LDMOffset(addr)
	window := layout.Area{Start: addr - offset, Bytes: layout.LDMWindow}
	if rank != core.Group().ID*chip.CPEs+core.ID || window != layout.LDMData(rank) {
		return window, false, false
	}
	if offset < p.ldm.staticBytes {
		for _, before := range [...]uint64{0, 8, 16, 32, 56} { // past the variable, it is in the padding
			if array := p.CPE(rank).ldmArray(offset - min(offset, before)); array.Name != "" {
				return areaIn(window, array), true, true
			}
		}
		return layout.Area{Start: addr}, false, false
	}
	var last *memory.Allocation
	for _, block := range p.CPE(rank).ldmBlocks() {
		if uint64(block.Addr-memory.LDM) <= offset {
			last = block
		}
	}
	if last != nil && offset < uint64(last.End()-memory.LDM)+ldm.Alignment {
		return areaIn(window, last), true, false
	}
	return between(addr, window.End()), false, false
}

func areaIn(window layout.Area, array *memory.Allocation) layout.Area {
	return layout.Area{Start: window.Start + uint64(array.Addr-memory.LDM), Bytes: uint64(len(array.Bytes))}
}

// aroundOnMPEStack knows the MPE's locals only for CPEs, since the MPE's own trace is older than its frames.
func (p *Process) aroundOnMPEStack(core *cg.Core, addr uint64) (object layout.Area, checked bool) {
	f := p.MPE()
	s, c := f.stacks[MainStack], f.context
	if core.IsMPE() || s.user != c || c.Event != loader.Called {
		return layout.MPEStack(), false
	}
	if addr < c.CallerSP || addr >= s.End() {
		return layout.Area{Start: pageOf(addr), Bytes: pageBytes}, false
	}
	offset := int64(addr - s.End())
	chain := f.knownChain(s)
	local, room := chain.bound(offset)
	if local == nil || local.Bytes < smallestCheckedLocal {
		return between(addr, addr+uint64(room)), false
	}
	start := local.Offset
	for _, other := range chain.locals { // EQUIVALENCE
		if other.Offset < start && offset < other.Offset+other.Reach {
			start = other.Offset
		}
	}
	return between(s.End()+uint64(start), addr+uint64(room)), true
}

// A smaller local may share its bytes with an array descriptor, of which we are not told.
const smallestCheckedLocal = 64

// overrun is an access that leaves its array.
type overrun struct {
	site     memory.Site
	variable string // as the line names it, in quotes
	write    bool
	array    *memory.Allocation
	// bytes is the array's size, and offset that of a byte outside it.
	bytes, offset int64
}

// Overrun reports that an access was meant for an object, but reached that address outside it.
func (o *Objects) Overrun(core *cg.Core, site memory.Site, write bool, object layout.Area, addr uint64) {
	p := o.process
	catchingUp := p.lead != nil // on accesses that have been checked, when the blocks were as they then were
	if catchingUp || p.Options.Faults != nil || !p.mistakes.isNew(core, uint64(site)<<1|bit(write)) {
		return
	}
	p.reportOverrun(core, overrun{
		site: site, variable: (*source)(p).variable(site), write: write,
		array: p.describeObject(object), bytes: int64(object.Bytes), offset: int64(addr - object.Start),
	})
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

func (s *source) variable(site memory.Site) string {
	if site&ownSite != 0 {
		return ""
	}
	return s.Meter.Name(site, 0)
}

func (p *Process) describeObject(object layout.Area) *memory.Allocation {
	switch {
	case layout.AllLDM().Holds(object.Start):
		return p.CPE(layout.LDMRank(object.Start)).ldmArray(layout.LDMOffset(object.Start))
	case layout.MPEStack().Holds(object.Start):
		s := p.MPE().stacks[MainStack]
		if local, _ := p.MPE().knownChain(s).bound(int64(object.Start - s.End())); local != nil {
			return &memory.Allocation{Name: local.Name, Site: p.Site(local.Declared)}
		}
	}
	return cmp.Or(p.Allocation(object.Start), &memory.Allocation{What: "a block of the heap"})
}

func (p *Process) reportOverrun(core *cg.Core, o overrun) {
	verb, name := "loads from", o.array.What
	if o.write {
		verb = "stores to"
	}
	if o.array.Name != "" && o.array.Name != allocated {
		name = strconv.Quote(o.array.Name)
	}
	if o.variable != "" && o.variable != `""` && o.variable != name {
		name = fmt.Sprintf("%s (%s)", o.variable, name)
	}
	problem := check.Problem{
		Kind: finding.OutOfBounds, Site: o.site, Warning: !o.write, Continues: true,
		Message: fmt.Sprintf("%v %s memory %d bytes past the end of %s, which has %d bytes",
			core, verb, o.offset+1-o.bytes, name, o.bytes),
		Fix: "check the bounds of the loop, and the subscripts of this line",
	}
	switch {
	case o.offset < 0:
		problem.Message = fmt.Sprintf("%v %s memory %d bytes before the start of %s", core, verb, -o.offset, name)
	case o.bytes == 0 && o.array.Site == 0:
		problem.Message = fmt.Sprintf("%v %s memory that is not allocated, or has been freed", core, verb)
	}
	if o.array.Site != 0 {
		problem.Notes = []check.Note{{Site: o.array.Site, Message: "the array comes from here"}}
	}
	p.mistakes.report(core, cause{problem.Kind, (*source)(p).Locate(o.site), o.variable, o.write}, problem)
}
