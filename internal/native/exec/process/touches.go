package process

import (
	"encoding/binary"
	"unsafe"

	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/sim/cg"
)

// touch is a use that the model makes of the program's memory in a launch. A launch that is followed
// makes the same ones between the same moves, and a model that catches up then only goes over them.
type touch struct {
	kind    touchKind
	bytes   uint8 // of a word
	address uint64
	// value is a word's, or the index of a copy.
	value uint64
}

type touchKind uint8

const (
	loadsWord touchKind = iota
	storesWord
	copies
)

const largestWord = 8

// make carries out any touch but a copy, and returns its value.
func (t *touch) make(p *Process) uint64 {
	switch t.kind {
	case loadsWord:
		word := p.Meter.Peek(t.address, int64(t.bytes))
		return binary.LittleEndian.Uint64(word[:])
	case storesWord:
		var word [largestWord]byte
		binary.LittleEndian.PutUint64(word[:], t.value)
		copy(Bytes(t.address, uint64(t.bytes)), word[:])
	}
	return t.value
}

// notesTouches reports whether a launch is being recorded, or the model is behind.
func (p *Process) notesTouches() bool { return p.recorder != nil || len(p.madeAhead) > 0 }

// touch makes one, unless that has been done, and returns its value.
func (p *Process) touch(t touch) uint64 {
	if len(p.madeAhead) == 0 {
		t.value = t.make(p)
	} else {
		made := p.madeAhead[0]
		p.madeAhead, p.outOfStep = p.madeAhead[1:], p.outOfStep || made.kind != t.kind || made.address != t.address
		if t.kind == loadsWord {
			t.value = made.value
		}
	}
	if r := p.recorder; r != nil {
		r.touches = append(r.touches, t)
		if t.kind == loadsWord {
			r.key = r.key.Then(reuse.Key(t.value))
		}
	}
	return t.value
}

// Store writes a word of a request's answer to the caller's own memory.
func (f *Fiber) Store(address, value uint64) {
	f.Process.touch(touch{storesWord, largestWord, address, value})
}

// Look is Peek for a word on which the model decides something.
func (p *Process) Look(address uint64, size int64) (word [16]byte) {
	if size > largestWord {
		p.dropRecording()
	}
	if size > largestWord || !p.notesTouches() {
		return p.Meter.Peek(address, size)
	}
	binary.LittleEndian.PutUint64(word[:], p.touch(touch{kind: loadsWord, bytes: uint8(size), address: address}))
	return word
}

// copying is the Copying of every group.
func (p *Process) copying(next cg.Copy) (toBeMade bool) {
	toBeMade = len(p.madeAhead) == 0
	t := touch{kind: copies}
	if r := p.recorder; r != nil {
		t.value, r.copies = uint64(len(r.copies)), append(r.copies, next)
	}
	p.touch(t)
	return toBeMade
}

// replyWords is the ldm.Words of every CPE.
type replyWords struct{ *Process }

func (p replyWords) Load(word *int32) int32 {
	if !p.notesTouches() {
		return *word
	}
	return int32(p.touch(touch{kind: loadsWord, bytes: 4, address: uint64(uintptr(unsafe.Pointer(word)))}))
}

func (p replyWords) Store(word *int32, value int32) {
	p.touch(touch{storesWord, 4, uint64(uintptr(unsafe.Pointer(word))), uint64(uint32(value))})
}
