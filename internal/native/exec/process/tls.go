package process

import (
	"encoding/binary"
	"unsafe"

	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/sim/finding"
)

// initTLS gives the fiber its own copy of each thread-local variable in main memory.
func (f *Fiber) initTLS() {
	p := f.Process
	p.fillTLS(f.self.TLS, layout.Area{Bytes: p.Image.TLS.Bytes})
	f.self.Rank, f.self.TLSModule = int64(f.Rank), p.tlsModule
	if f.Rank != finding.MPE {
		f.identify(func(offset uint64) uint64 { return f.self.TLS + offset })
	}
}

// fillTLS writes the initial values of a range of thread-local offsets to fresh memory.
func (p *Process) fillTLS(to uint64, offsets layout.Area) {
	initial := p.Image.TLS.Initial
	if offsets.Start < initial.Bytes {
		copy(Bytes(to, offsets.Bytes), Bytes(initial.Start+offsets.Start, initial.Bytes-offsets.Start))
	}
}

func (f *Fiber) identify(address func(offset uint64) uint64) {
	for name, value := range f.Process.Identity(f.Rank) {
		f.setLocal(name, value, address)
	}
}

// SetLocal sets the CPE's copy of an integer in static LDM, if the program has one of that name.
func (f *Fiber) SetLocal(name string, value int) { f.setLocal(name, value, f.staticAddress) }

func (f *Fiber) setLocal(name string, value int, address func(offset uint64) uint64) {
	image := f.Process.Image
	if v, ok := image.TLS.Variable(image.Symbol(name)); ok && v.Name == name && image.TLS.InLDM.Holds(v.Start) {
		copy(Bytes(address(v.Start), v.Bytes), binary.LittleEndian.AppendUint64(nil, uint64(value)))
	}
}

// staticAddress is where the CPE keeps a thread-local offset in LDM, or 0.
func (f *Fiber) staticAddress(offset uint64) uint64 {
	for _, part := range f.Process.ldm.parts {
		if part.Holds(offset) {
			return layout.LDMData(f.Rank).Start + part.offset + offset - part.Start
		}
	}
	return 0
}

// InLDMOf turns the MPE's address of a variable in static LDM into that of a CPE's copy, or 0.
func (f *Fiber) InLDMOf(rank int, addr uint64) uint64 {
	f.OpenLDM()
	return f.Process.CPE(rank).staticAddress(addr - f.self.TLS)
}

// placeTLS has the fiber find its LDM variables in LDM, unless the MPE runs it.
func (f *Fiber) placeTLS() {
	f.self.LDMTLSBytes, f.self.MoreTLS = 0, 0
	if f.Core.IsMPE() {
		return
	}
	inLDM := f.Process.Image.TLS.InLDM
	f.self.LDMTLS, f.self.LDMTLSStart, f.self.LDMTLSBytes = layout.LDMData(f.Rank).Start, inLDM.Start, inLDM.Bytes
	if len(f.moreTLS) > 1 {
		f.self.MoreTLS = uint64(uintptr(unsafe.Pointer(&f.moreTLS[0])))
	}
}

// listTLS notes the places of the overlays and of shared LDM.
func (f *Fiber) listTLS() {
	tls := f.Process.Image.TLS
	for _, overlay := range tls.Overlays {
		f.moreTLS = append(f.moreTLS, loader.TLSPlace{
			Start: overlay.Start, Bytes: overlay.Bytes, Address: f.staticAddress(overlay.Start),
		})
	}
	if tls.Shared.Bytes > 0 {
		f.moreTLS = append(f.moreTLS, loader.TLSPlace{
			Start: tls.Shared.Start, Bytes: tls.Shared.Bytes, Address: f.SharedLDM().Start,
		})
	}
	f.moreTLS = append(f.moreTLS, loader.TLSPlace{})
}

// ThreadLocals is where a CPE's thread-local variables begin in main memory.
func (p *Process) ThreadLocals(rank int) uint64 {
	return p.cpeSlot(rank).End() - roundUp(p.Image.TLS.Bytes, pageBytes)
}

// BorrowThreadLocals has the fiber use another's thread-local variables in main memory, until it gives them back.
func (f *Fiber) BorrowThreadLocals(other *Fiber) (giveBack func()) {
	f.prepare()
	own := f.self.TLS
	f.self.TLS = other.self.TLS
	return func() { f.self.TLS = own }
}
