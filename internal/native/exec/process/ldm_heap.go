package process

import (
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
	"github.com/swrun/swrun/sim/ldm"
)

// The heap keeps this far below the stack pointer, for the frames still to
// come. What it offers is less again, so that a deeper call can take it all.
const (
	stackMargin = 1 << 10
	offerMargin = 3 << 10
)

// AllocateLDM returns a block of the CPE's LDM heap, or 0.
func (f *Fiber) AllocateLDM(size uint64, site memory.Site) uint64 {
	p, pad := f.Process, f.pad()
	block := pad.Alloc("ldm_malloc", int64(min(size, layout.LDMWindow)), site)
	if block != nil && uint64(block.End()-memory.LDM)+f.margin(stackMargin) > f.stackBottom() {
		pad.Free(block)
		block = nil
	}
	if block == nil {
		_, top := pad.Room()
		_, arrays := f.stackNeeds(f.stacks[LDMStack])
		f.failedAllocation = &check.Problem{
			Kind: finding.LDMOverflow,
			Message: fmt.Sprintf("%v uses the null pointer of an ldm_malloc that failed: it asked for %d bytes, "+
				"but %d were free; %s, beside a stack of %d",
				f.Core, size, f.roomInLDM(stackMargin), f.ldmBudget(), uint64(top-memory.LDM)-f.stackBottom()),
			Fix:   "ask for less, free earlier blocks, or give the cache less; get_allocatable_size says what is free",
			Notes: append([]check.Note{{Site: site, Message: "this allocation failed"}}, f.largestInLDM(arrays)...),
		}
		return 0
	}
	block.What, p.ldm.heapReach = "a block of the LDM heap", max(p.ldm.heapReach, f.heapTop())
	fresh := areaIn(layout.LDMData(f.Rank), block)
	f.ownCore().Group().Copy(func() { loader.FillUnset(fresh) })
	return fresh.Start
}

func (f *Fiber) margin(bytes uint64) uint64 {
	if s := f.stacks[LDMStack]; s == nil || s.user == nil {
		return 0
	}
	return bytes
}

// RoomInLDM is the largest block that the CPE can count on allocating, and where it would lie.
func (f *Fiber) RoomInLDM() layout.Area {
	return layout.Area{Start: layout.LDMData(f.Rank).Start + f.heapTop(), Bytes: f.roomInLDM(offerMargin)}
}

// OpenFreeLDM lets transfers use LDM that is not allocated, once the program has asked where that is.
func (p *Process) OpenFreeLDM(free layout.Area) {
	p.ldm.freeInUse, p.ldm.heapReach = true, max(p.ldm.heapReach, layout.LDMOffset(free.Start)+free.Bytes)
}

func (f *Fiber) roomInLDM(margin uint64) uint64 {
	bottom := f.stackBottom()
	return (bottom - min(bottom, f.heapTop()+f.margin(margin))) / ldm.Alignment * ldm.Alignment
}

// FreeLDM frees the block at addr, and those that follow it within size bytes.
func (f *Fiber) FreeLDM(addr, size uint64) {
	from := memory.LDM + memory.Addr(layout.LDMOffset(addr))
	if !layout.LDMData(f.Rank).Holds(f.OwnLDM(addr)) ||
		!slices.ContainsFunc(f.ldmBlocks(), func(b *memory.Allocation) bool { return b.Addr == from }) {
		f.Crash("frees an address at which no block of its LDM heap starts",
			"pass what ldm_malloc returned, and free each block once")
	}
	f.freeLDM(func(b *memory.Allocation) bool {
		return b.Addr == from || b.Addr > from && uint64(b.End()-from) <= size
	})
}

// FreeAllLDM empties the CPE's LDM heap.
func (f *Fiber) FreeAllLDM() { f.freeLDM(func(*memory.Allocation) bool { return true }) }

func (f *Fiber) freeLDM(chosen func(*memory.Allocation) bool) {
	for _, block := range slices.Clone(f.ldmBlocks()) {
		if chosen(block) {
			f.pad().Free(block)
		}
	}
}

// ldmBlocks is the heap without the static data.
func (f *Fiber) ldmBlocks() []*memory.Allocation {
	return f.pad().Heap()[min(f.Process.ldm.staticBytes, 1):]
}

// CheckFailedAllocation ends the run if an address comes from a failed LDM allocation.
func (f *Fiber) CheckFailedAllocation(addr uint64) {
	if f.failedAllocation != nil && addr < nullReach {
		f.Core.Sync()
		f.reportLeaks(f.earlierBlocks)
		f.Core.Fail(*f.failedAllocation)
	}
}

// sharedLDMWord is the fiber's word from which glue/athread/ldm_addresses.c learns of a spawn.
const sharedLDMWord = 1

// BeginSpawn says that the fiber is about to run an Athread kernel.
func (f *Fiber) BeginSpawn() {
	f.Spawned, f.failedAllocation, f.earlierBlocks = true, nil, append(f.earlierBlocks[:0], f.ldmBlocks()...)
	f.self.Words[sharedLDMWord] = f.SharedLDM().Start
}

// EndSpawn says that the kernel has been joined.
func (f *Fiber) EndSpawn() { f.Spawned, f.self.Words[sharedLDMWord] = false, 0 }

func (p *Process) reportLeaks() {
	for _, f := range p.cpes {
		if f != nil && p.ldm.opened && f.Rank%chip.CPEs < p.Config.CPEs {
			f.reportLeaks(f.ldmBlocks())
		}
	}
}

// reportLeaks reports those of the blocks that are still allocated.
func (f *Fiber) reportLeaks(blocks []*memory.Allocation) {
	core := f.ownCore()
	for _, block := range blocks {
		if slices.Contains(f.ldmBlocks(), block) {
			core.Check.Report(check.Problem{
				Kind:    finding.LDMLeak,
				Site:    block.Site,
				Fix:     "call ldm_free before the kernel returns: the heap lasts from spawn to spawn",
				Message: fmt.Sprintf("%v never frees these %d bytes of its LDM", core, len(block.Bytes)),
			})
		}
	}
}
