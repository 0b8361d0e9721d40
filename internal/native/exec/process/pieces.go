package process

import (
	"bytes"
	"encoding/binary"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/internal/resilience/replay"
	"github.com/swrun/swrun/sim/chip"
)

const pointerBytes = 8

// pieces cuts up what a checkpoint holds: the globals, the heap, the MPE's stack, and what lasts in LDM.
func (p *Process) pieces() (pieces []replay.Piece) {
	add := func(a layout.Area, owner *Fiber, restored bool) {
		for at := a.Start; at < a.End(); at += replay.TileBytes {
			if !usable(at, true) { // the program has mapped or protected it
				continue
			}
			data := &memory.Allocation{Addr: Simulated(at), Bytes: Bytes(at, min(replay.TileBytes, a.End()-at))}
			piece := replay.Piece{Allocation: data, Key: at}
			if owner != nil {
				data.Addr, piece.Owner = memory.LDM+memory.Addr(layout.LDMOffset(at)), owner.ownCore()
			}
			if !restored { // it costs the same, but what this attempt has made stays
				data.Bytes = bytes.Clone(data.Bytes)
			}
			pieces = append(pieces, piece)
		}
	}
	for _, a := range p.mainData() {
		add(a, nil, !p.Unordered)
	}
	stack := p.mpe.stacks[MainStack]
	add(between(stack.user.SP&^(pointerBytes-1), stack.End()), nil, false)
	for _, f := range p.cpes {
		if f != nil && p.ldm.opened && f.Rank%chip.CPEs < p.Config.CPEs {
			for _, b := range f.pad().Heap() {
				start := layout.LDMData(f.Rank).Start + uint64(b.Addr-memory.LDM)
				add(layout.Area{Start: start, Bytes: uint64(len(b.Bytes))}, f, !p.Unordered)
			}
		}
	}
	return pieces
}

// mainData lists the globals and the heap in whole words, with neighbours joined.
func (p *Process) mainData() []layout.Area {
	h := p.heaps[0]
	all := []layout.Area{{Start: h.slabs.Start, Bytes: uint64(len(h.pitches)) * loader.SlabBytes}}
	for _, v := range p.Image.Variables {
		if v.Writable {
			all = append(all, v.Area)
		}
	}
	h.blocks.Ascend(func(b block) bool {
		if !b.free {
			all = append(all, layout.Area{Start: b.Start, Bytes: b.bytes})
		}
		return true
	})
	for i, a := range all {
		all[i] = between(a.Start&^(pointerBytes-1), roundUp(a.End(), pointerBytes))
	}
	return joined(all)
}

// keepHostAddresses leaves the program its open files, MPI's handles and other
// pointers into the host's libraries, which lie elsewhere in every process.
func keepHostAddresses(saved, present []byte) {
	if bytes.Equal(saved, present) {
		return
	}
	for at := 0; at+pointerBytes <= len(saved); at += pointerBytes {
		word := binary.LittleEndian.Uint64(present[at:])
		if word != binary.LittleEndian.Uint64(saved[at:]) &&
			(layout.LibraryHeap().Holds(word) || !layout.Main().Holds(word) && usable(word, false)) {
			binary.LittleEndian.PutUint64(saved[at:], word)
		}
	}
}
