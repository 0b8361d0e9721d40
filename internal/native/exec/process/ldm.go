package process

import (
	"math/bits"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/ldm"
)

// ldmPlan is how every CPE's LDM is laid out. From the bottom: static data, the
// kernels' overlays, the heap, the stack, the runtime's own words, shared LDM and the cache.
type ldmPlan struct {
	opened      bool
	parts       []staticPart
	staticBytes uint64
	heapReach   uint64 // the highest that any CPE's heap has been
	freeInUse   bool   // the program manages the free part by itself
}

// staticPart is a range of thread-local offsets, and its offset in LDM.
type staticPart struct {
	layout.Area
	offset uint64
}

// overlayAlignment is the largest that an overlay's variables keep.
const overlayAlignment = 256

// OpenLDM gives each CPE in use its LDM, with the initial values of the static data. It acts only once.
func (f *Fiber) OpenLDM() {
	p := f.Process
	if p.ldm.opened {
		return
	}
	p.planLDM()
	f.checkStaticData()
	for _, group := range p.Machine.Groups {
		for _, core := range group.CPEs {
			if err := p.CPE(group.ID*chip.CPEs + core.ID).openOwnLDM(); err != nil {
				f.Refuse("%v", err)
			}
		}
	}
}

func (p *Process) planLDM() {
	tls := p.Image.TLS
	p.ldm = ldmPlan{opened: true, parts: []staticPart{{Area: tls.InLDM}}, staticBytes: tls.InLDM.Bytes}
	for _, overlay := range tls.Overlays {
		offset := roundUp(tls.InLDM.Bytes, overlayAlignment) + overlay.Start%overlayAlignment
		p.ldm.parts = append(p.ldm.parts, staticPart{overlay, offset})
		p.ldm.staticBytes = max(p.ldm.staticBytes, offset+overlay.Bytes)
	}
	p.ldm.staticBytes = roundUp(p.ldm.staticBytes, ldm.Alignment)
}

func (f *Fiber) openOwnLDM() error {
	p, data, open := f.Process, layout.LDMData(f.Rank), loader.Open
	if p.Config.Chip.RMA.Present {
		open = loader.OpenShared // for the pointers of other CPEs
	}
	for _, window := range []layout.Area{data, layout.LDMStack(f.Rank)} {
		if err := open(window); err != nil {
			return err
		}
	}
	if p.ldm.staticBytes > 0 {
		f.pad().Alloc("static data", int64(p.ldm.staticBytes), 0)
	}
	f.pad().View, f.pad().Words, f.pad().Received = f.ldmBytes, replyWords{p}, received
	f.ownCore().Group().Copying = p.copying
	for _, part := range p.ldm.parts {
		p.fillTLS(data.Start+part.offset, part.Area)
	}
	f.identify(f.staticAddress)
	f.setLDMPointers()
	f.listTLS()
	if shared := f.SharedLDM(); shared.Bytes > 0 && f.sharedSlice().Start == shared.Start {
		if err := loader.Open(shared); err != nil {
			return err
		}
		p.fillTLS(shared.Start, p.Image.TLS.Shared)
	}
	return nil
}

func received(addr memory.Addr, size int64) {
	loader.Received(layout.Area{Start: uint64(addr - memory.LDM), Bytes: uint64(size)})
}

func (f *Fiber) ownCore() *cg.Core {
	return f.Process.Machine.Groups[f.Rank/chip.CPEs].CPEs[f.Rank%chip.CPEs]
}

func (f *Fiber) pad() *ldm.Pad { return f.ownCore().LDM }

// OwnLDM turns any CPE's LDM address into the fiber's own, since on the chip they are equal. It leaves others alone.
func (f *Fiber) OwnLDM(addr uint64) uint64 {
	switch rank := layout.LDMRank(addr); {
	case !f.Spawned || !layout.AllLDM().Holds(addr):
		return addr
	case layout.SharedLDM(rank).Holds(addr):
		return addr - layout.SharedLDM(rank).Start + f.SharedLDM().Start
	default:
		return addr - layout.LDMData(rank).Start + layout.LDMData(f.Rank).Start
	}
}

// privateBytes is what the cache and shared LDM leave of an LDM.
func (p *Process) privateBytes() uint64 {
	return uint64(p.Config.Chip.LDM.KB-*p.Config.CacheKB-p.Config.SharedKB) << 10
}

// heapTop is the offset above the static data and the heap.
func (f *Fiber) heapTop() uint64 {
	from, _ := f.pad().Room()
	return uint64(from - memory.LDM)
}

// stackBottom is the offset of the lowest frame in LDM.
func (f *Fiber) stackBottom() uint64 {
	if s := f.stacks[LDMStack]; s != nil && s.user != nil {
		return layout.LDMOffset(s.user.SP)
	}
	_, to := f.pad().Room()
	return uint64(to - memory.LDM)
}

// ldmBytes finds the window that holds a part of the CPE's LDM. An RMA may come
// before the CPE has allocated its buffer, and then the others' heaps are the guide.
func (f *Fiber) ldmBytes(addr memory.Addr, size int64) []byte {
	p, offset, window := f.Process, uint64(addr-memory.LDM), layout.LDMStack(f.Rank)
	switch {
	case offset >= p.privateBytes():
		window, offset = f.sharedSlice(), offset-p.privateBytes()
	case offset < f.heapTop() || p.Config.StackInMain || offset < p.ldm.heapReach && offset < f.stackBottom():
		window = layout.LDMData(f.Rank)
	}
	return Bytes(window.Start+offset, uint64(size))
}

// Sharers is the shape of the sets of CPEs that share LDM.
func (p *Process) Sharers() athread.Block {
	if mode := p.Config.SharedMode; mode < 3 {
		return athread.Block{Rows: 2, Columns: 2 << mode}
	}
	return athread.Array.Block()
}

// SharedLDM is the LDM that the CPE shares with others.
func (f *Fiber) SharedLDM() layout.Area {
	sharers := f.Process.Sharers().Around(f.Rank % chip.CPEs)
	first := f.Rank/chip.CPEs*chip.CPEs + bits.TrailingZeros64(sharers)
	return layout.Area{
		Start: layout.SharedLDM(first).Start, Bytes: uint64(bits.OnesCount64(sharers)*f.Process.Config.SharedKB) << 10,
	}
}

// sharedSlice is the part of it that the CPE gives.
func (f *Fiber) sharedSlice() layout.Area {
	id, bytes := f.Rank%chip.CPEs, uint64(f.Process.Config.SharedKB)<<10
	earlier := bits.OnesCount64(f.Process.Sharers().Around(id) & (1<<id - 1))
	return layout.Area{Start: f.SharedLDM().Start + uint64(earlier)*bytes, Bytes: bytes}
}
