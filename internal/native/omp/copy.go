package omp

import (
	"github.com/swrun/swrun/internal/native/layout"
	"github.com/swrun/swrun/internal/native/process"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/memory"
)

// copied charges for a plain copy that the glue has made for the caller at a return address.
func copied(t *task, a *process.Args) uint64 {
	to, from, bytes, caller := a[0], a[1], a[2], a[3]
	t.process.Meter.Copy(t.thread.Sim(), t.site(caller), to, from, int64(bytes))
	return 0
}

// omnicopy copies by DMA if exactly one side is in the CPE's LDM, and returns whether it did.
func omnicopy(t *task, a *process.Args) uint64 {
	to, from, bytes, caller := a[0], a[1], int64(a[2]), a[3]
	c := t.thread.CPE()
	get, put := t.inLDM(to) && inMain(from), inMain(to) && t.inLDM(from)
	if c == nil || !get && !put {
		return 0
	}
	defer c.Pin(c.Pin(t.site(caller)))
	// The engine moves the bytes of the model's LDM, of which the program's is a copy.
	if get {
		local := t.ldmSpan(to, bytes)
		c.Get(local, t.mainSpan(from, bytes))
		copy(process.Bytes(to, uint64(bytes)), c.Peek(local))
		return 1
	}
	local := t.ldmSpan(from, bytes)
	if room := local.Array.Bytes[local.Offset:]; 0 < bytes && bytes <= int64(len(room)) {
		copy(room, process.Bytes(from, uint64(bytes)))
	}
	c.Put(t.mainSpan(to, bytes), local)
	return 1
}

func inMain(address uint64) bool { return address-layout.MainBase < layout.MainBytes }

func (t *task) inLDM(address uint64) bool {
	return address-layout.LDMBase < layout.LDMBytes && layout.LDMRank(address) == t.fiber.Rank
}

func (t *task) ldmSpan(address uint64, bytes int64) mem.Span {
	pad := t.thread.Sim().LDM
	offset := int64(layout.LDMOffset(address))
	_, end := pad.Room()
	all := &memory.Allocation{Name: "the program's LDM", Addr: memory.LDM, Bytes: pad.Bytes(memory.LDM, max(offset, int64(end-memory.LDM)))}
	return mem.Span{Array: all, Offset: offset, Size: bytes}
}

func (t *task) mainSpan(address uint64, bytes int64) mem.Span {
	addr := process.Simulated(address)
	array := t.process.Allocation(address)
	if array == nil { // on a stack, where no bounds are known
		array = &memory.Allocation{Addr: addr, Bytes: process.Bytes(address, min(uint64(bytes), layout.LDMWindow))}
	}
	if array.Name == "" {
		array.Name = "the array in main memory"
	}
	return mem.Span{Array: array, Offset: int64(addr - array.Addr), Size: bytes}
}

// site is the user's line that a call of the glue returns to.
func (t *task) site(caller uint64) memory.Site {
	site, known := t.sites[caller]
	if !known {
		site = t.process.Site(t.process.Image.Caller(caller))
		t.sites[caller] = site
	}
	return site
}
