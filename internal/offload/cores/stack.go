package cores

import (
	"fmt"
	"unsafe"

	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/finding"
	"github.com/swrun/swrun/sim/ldm"
)

// The sizes of stacks in main memory.
const (
	cpeStackBytes = 8 << 20
	mpeStackBytes = 256 << 20
)

// mainStack is a core's stack in main memory.
type mainStack struct {
	base       memory.Addr
	size, used int64
	// slots keeps the host memory of each depth, so that a kernel which is
	// launched again allocates nothing.
	slots [][]uint64
	depth int
}

func (m *MPE) reserveStacks() {
	space := m.process.Machine.Memory
	m.mainStack = mainStack{base: space.Reserve(mpeStackBytes), size: mpeStackBytes}
	for _, c := range m.cpes {
		c.mainStack = mainStack{base: space.Reserve(cpeStackBytes), size: cpeStackBytes}
	}
}

// Automatic returns n uncleared elements on a CPE's stack in main memory, until the kernel ends.
func Automatic[T mem.Elem](c *CPE, name string, n int) *mem.Array[T] {
	return mem.Fresh[T](c, c.mainStack.push(c.Core, name, int64(n)*mem.SizeOf[T](), gofront.Caller(c)))
}

// HostAutomatic is Automatic on the MPE. The array lasts until Scope returns.
func HostAutomatic[T mem.Elem](m *MPE, name string, n int) *mem.Array[T] {
	return mem.Fresh[T](m, m.mainStack.push(m.Core, name, int64(n)*mem.SizeOf[T](), gofront.Caller(m)))
}

// Scope runs f, and then releases the automatic arrays that it took.
func (m *MPE) Scope(f func()) {
	depth, used := m.mainStack.depth, m.mainStack.used
	f()
	m.mainStack.depth, m.mainStack.used = depth, used
}

// Scope runs f, and then releases the locals, reply words and automatic arrays that it took.
func (c *CPE) Scope(f func()) {
	pad := c.fixed().LDM
	pushed, depth, used := pad.Depth(), c.mainStack.depth, c.mainStack.used
	f()
	if pad.Depth() > pushed {
		c.unwind(pushed)
	}
	c.mainStack.depth, c.mainStack.used = depth, used
}

func (s *mainStack) push(c *mem.Core, name string, size int64, site memory.Site) *memory.Allocation {
	if size < 0 || size > s.size-s.used {
		c.Sim().Fail(check.Problem{
			Kind: finding.Crash, Site: site,
			Message: fmt.Sprintf("%v asks for %d bytes of stack for %q, but %d of %d are free",
				c.Sim(), size, name, s.size-s.used, s.size),
		})
	}
	if s.depth == len(s.slots) {
		s.slots = append(s.slots, nil)
	}
	if words := int(size+7) / 8; words > len(s.slots[s.depth]) {
		s.slots[s.depth] = make([]uint64, words)
	}
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s.slots[s.depth]))), size)
	block := &memory.Allocation{Name: name, Addr: s.base + memory.Addr(s.used), Bytes: bytes, Site: site}
	s.depth++
	s.used += (size + ldm.Alignment - 1) / ldm.Alignment * ldm.Alignment
	return block
}
