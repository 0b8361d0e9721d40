package mem

import (
	"math"
	"unsafe"

	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/support/ulimit"
	"github.com/swrun/swrun/sim/dma"
)

// Elem is what an array can hold.
type Elem interface {
	~float64 | ~float32 | ~int64 | ~int32 | ~int16 | ~int8 | ~uint64 | ~uint32 | ~uint16 | ~uint8 | ~int
}

// Array is a one-dimensional array in main memory or in a CPE's LDM.
type Array[T Elem] struct {
	data    []T
	addr    memory.Addr
	block   *memory.Allocation
	process *gofront.Process
	owner   *gofront.Core // if it is in LDM
}

// New allocates n zeros in main memory. The name appears in findings.
func New[T Elem](owner Owner, name string, n int) *Array[T] {
	p := owner.Process()
	p.HostOnly("allocates main memory",
		"allocate before the region, or take scratch from gomp.Private or athread.Local")
	params := p.Machine.Config
	free := min(int64(params.Groups*params.Chip.Memory.GB)<<30, int64(memory.Limit/2)) - p.Machine.Memory.Used()
	if n < 0 || int64(n) > free/SizeOf[T]() {
		panic(gofront.Misuse("cannot allocate %d elements for %q: %d bytes of the chip's main memory are free",
			"", n, name, free))
	}
	if err := ulimit.CheckRoom(uint64(int64(n) * SizeOf[T]())); err != nil {
		panic(gofront.Misuse("cannot allocate %q: %v", "", name, err))
	}
	data := make([]T, n)
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), int64(n)*SizeOf[T]())
	block := p.Machine.Memory.Place(name, bytes, memory.Site(gofront.CallerPC(0)))
	return &Array[T]{data: data, addr: block.Addr, block: block, process: p}
}

// Over views an allocation as an array. It is for runtimes that allocate LDM or stacks.
func Over[T Elem](c Runner, block *memory.Allocation) *Array[T] {
	data := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(block.Bytes))), int64(len(block.Bytes))/SizeOf[T]())
	a := &Array[T]{data: data, addr: block.Addr, block: block, process: c.base().meter().Process()}
	if a.addr.InLDM() {
		a.owner = c.base().meter()
	}
	return a
}

// SizeOf is the number of bytes in a T.
func SizeOf[T Elem]() int64 {
	var element T
	return int64(unsafe.Sizeof(element))
}

// Name is what the array was called when it was allocated.
func (a *Array[T]) Name() string { return a.block.Name }

// Len is the number of elements.
func (a *Array[T]) Len() int { return len(a.data) }

// Block is the array as the simulator knows it.
func (a *Array[T]) Block() *memory.Allocation { return a.block }

// Discard empties an array whose memory has been freed, so that using it is an error.
func (a *Array[T]) Discard() { a.data, a.block.Bytes = nil, nil }

// Host returns the elements free of charge, for setting a problem up and for
// checking its result. A kernel may not call it.
func (a *Array[T]) Host() []T {
	a.process.HostOnly("calls Host to get at an array free of charge",
		"borrow the elements from a Loop, or use Get and Set")
	return a.data
}

// Float is element i of Host as a float64, whatever the array holds.
func (a *Array[T]) Float(i int) float64 { return float64(a.Host()[i]) }

// Get loads one element.
//
//go:noinline
func (a *Array[T]) Get(r Runner, i int) T {
	if c := r.base().meter(); c.Timed() {
		p := c.PriceAt(gofront.ReturnAddress(), "Get")
		a.access(c, p, i, false)
		if p.Waits() {
			c.Loads(p, float64(a.data[i]))
		}
	}
	return a.data[i]
}

// Set stores one element.
//
//go:noinline
func (a *Array[T]) Set(r Runner, i int, value T) {
	if c := r.base().meter(); c.Timed() {
		p := c.PriceAt(gofront.ReturnAddress(), "Set")
		c.Stores(p, float64(value))
		a.access(c, p, i, true)
	}
	a.data[i] = value
	if c := r.base().meter(); c.WatchesUnset() && math.IsNaN(float64(value)) {
		c.Stored(a.bytes(i, 1))
	}
}

func (a *Array[T]) access(c *gofront.Core, p *gofront.Price, i int, write bool) {
	if uint(i) >= uint(len(a.data)) {
		a.outOfRange(i, 1)
	}
	c.Access(p, a.block, a.address(c, i), SizeOf[T](), write)
	if c.WatchesUnset() && !write && a.isUnset(i) {
		c.GotUnset(p, a.block)
	}
}

// address is where a core finds an element. A task may share an array in another CPE's LDM.
func (a *Array[T]) address(c *gofront.Core, i int) memory.Addr {
	addr := a.addr + memory.Addr(int64(i)*SizeOf[T]())
	if a.owner != nil && a.owner != c {
		addr += a.owner.FarOffset()
	}
	return addr
}

func (a *Array[T]) outOfRange(at, n int) {
	panic(gofront.Misuse("elements %d to %d are outside %q, which has %d", "", at, at+n-1, a.Name(), len(a.data)))
}

// Span is one end of a DMA or RMA.
type Span = dma.Span

// Span is n elements from at on, as an end of a transfer.
func (a *Array[T]) Span(at, n int) Span {
	size := SizeOf[T]()
	return Span{Array: a.block, Offset: int64(at) * size, Size: int64(n) * size}
}

// Blocks is count blocks of width elements, pitch apart from start to start:
// a tile of a matrix, as the main-memory end of a strided DMA.
func (a *Array[T]) Blocks(at, count, width, pitch int) Span {
	span, size := a.Span(at, count*width), SizeOf[T]()
	span.Block, span.Gap = int64(width)*size, int64(pitch-width)*size
	return span
}

// Atomic returns an element of main memory for a runtime to charge as an atomic operation.
func (a *Array[T]) Atomic(i int) *T {
	if uint(i) >= uint(len(a.data)) {
		a.outOfRange(i, 1)
	}
	if a.addr.InLDM() {
		panic(gofront.Misuse("%q is in LDM, but atomics work on main memory", "", a.Name()))
	}
	return &a.data[i]
}
