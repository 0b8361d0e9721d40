package meter

import (
	"bytes"
	"runtime/debug"
	"unsafe"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/pipeline"
	"github.com/swrun/swrun/internal/native/exec/layout"
)

// at points into the program's memory, which Go does not manage.
func at[T any](host uint64) *T { return (*T)(unsafe.Add(nil, host)) }

func bytesAt(host uint64, n int64) []byte { return unsafe.Slice(at[byte](host), n) }

func cString(host uint64) []byte { return bytesAt(host, lengthOf(host, noLimit)) }

const noLimit = 1 << 62

// lengthOf is strnlen.
func lengthOf(host uint64, limit int64) (n int64) {
	const page = 4096 // the next may not be there
	for n < limit {
		from := host + uint64(n)
		piece := bytesAt(from, min(limit-n, int64(page-from%page)))
		if i := bytes.IndexByte(piece, 0); i >= 0 {
			return n + int64(i)
		}
		n += int64(len(piece))
	}
	return n
}

// translate gives the simulated address of main memory or of the core's own LDM.
func (t *trace) translate(host uint64) (addr memory.Addr, modelled bool) {
	if offset := host - layout.MainBase; offset < layout.MainBytes {
		return memory.Addr(offset), true
	}
	return t.ldmAddr + memory.Addr(layout.LDMOffset(host)), t.ldm.Holds(host)
}

// locate is translate for the LDM of others too. Anything else, such as a library's data, is taken to hit in the cache.
func (t *trace) locate(host uint64) (addr memory.Addr, modelled bool) {
	addr, modelled = t.translate(host)
	if modelled || t.core != t.runner {
		return addr, modelled
	}
	return farAddress(host)
}

func farAddress(host uint64) (addr memory.Addr, far bool) {
	rank, far := layout.Alias(host)
	if !far {
		rank, far = layout.LDMRank(host), layout.AllLDM().Holds(host)
		if shared := layout.SharedLDM(rank); far && shared.Holds(host) {
			return memory.SharedLDM(rank) + memory.Addr(host-shared.Start), true
		}
	}
	return memory.FarLDM(rank) + memory.Addr(layout.LDMOffset(host)), far
}

func (t *trace) touch(id memory.Site, host uint64, size int64, write bool) {
	if addr, ok := t.locate(host); ok {
		t.core.Access(id, addr, size, write)
	}
}

// stream adds to the streams of the loop that is being put together.
func (t *trace) stream(id memory.Site, host uint64, stride, size int64, write bool) {
	if addr, ok := t.locate(host); ok {
		// Filled in place, which is several times faster than appending a literal.
		t.streams = append(t.streams, memory.Stream{})
		s := &t.streams[len(t.streams)-1]
		s.Addr, s.Stride, s.Size, s.Site, s.Write = addr, stride, size, id, write
	}
}

// runStreams charges the loop that stream has put together.
func (t *trace) runStreams(work pipeline.Work, trips int) {
	if trips == 0 {
		t.core.Compute(work.Cycles, work.Flops)
	} else {
		t.core.Loop(work.Cycles, work.Flops, trips, t.streams)
	}
	t.streams = t.streams[:0]
}

// peek copies the start of an object that the program is about to access. If
// that would trap, the trap is left to the program, where it is a finding.
func peek(host uint64, size int64) (value [16]byte) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }()
	copy(value[:], bytesAt(host, min(size, int64(len(value)))))
	return value
}
