package process

import (
	"slices"

	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/internal/resilience/fault"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

// Live lists the program's data, for a fault to strike: its writable globals,
// its heap, the part of each stack that is in use, and its data in LDM.
func (p *Process) Live() (live []fault.Data) {
	add := func(name, where string, a layout.Area) {
		if a.Bytes > 0 {
			live = append(live, fault.Data{Name: name, Where: where, Bytes: Bytes(a.Start, a.Bytes)})
		}
	}
	for _, v := range slices.Compact(slices.Clone(p.Image.Variables)) { // a symbol may be in both tables
		if v.Writable {
			add(v.Name, "", v.Area)
		}
	}
	p.heaps[0].eachBlock(func(b block) { add("heap", "", layout.Area{Start: b.Start, Bytes: b.bytes}) })
	for core := range p.Machine.Cores {
		f, inLDM := p.mpe, ""
		if !core.IsMPE() {
			f, inLDM = p.cpes[core.Group().ID*chip.CPEs+core.ID], fault.LDMOf(core)
		}
		if f == nil {
			continue
		}
		for _, s := range f.stacks {
			if s != nil && s.user != nil && s.Holds(s.user.SP) {
				add("stack", map[bool]string{true: inLDM}[s.inLDM], between(s.user.SP, s.End()))
			}
		}
		if f.Rank != finding.MPE && p.ldm.opened {
			add("static data", inLDM, layout.Area{Start: layout.LDMData(f.Rank).Start, Bytes: p.ldm.staticBytes})
			for _, b := range core.LDM.Heap() {
				live = append(live, fault.Data{Name: "heap", Where: inLDM, Bytes: b.Bytes})
			}
		}
	}
	return live
}

// eachBlock visits the blocks that are allocated, small and large.
func (h *heap) eachBlock(visit func(block)) {
	for slab, pitch := range h.pitches {
		start := h.slabs.Start + uint64(slab)*loader.SlabBytes
		for at := start; at+pitch <= start+loader.SlabBytes; at += pitch {
			if b, live := h.findSmall(at + loader.HeaderBytes); live {
				visit(b)
			}
		}
	}
	h.blocks.Ascend(func(b block) bool {
		if !b.free {
			visit(b)
		}
		return true
	})
}
