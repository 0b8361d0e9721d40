package memory

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/swrun/swrun/internal/model/reuse"
)

const (
	// Alignment is that of every array that a Space places. One such unit lies
	// unused between two arrays, as an allocator's header does.
	Alignment = 256

	pageShift = 13 // homes are dealt in the chip's 8 KB pages
	base      = 1 << 20
)

// Allocation is a named array in main memory or in LDM.
type Allocation struct {
	Name  string
	Addr  Addr
	Bytes []byte // the data itself
	Site  Site   // where it was allocated
	// What describes an array that has no name.
	What string
	// Use is nil unless someone watches how the array is used.
	Use *Use
}

// String names the array for a message.
func (a *Allocation) String() string {
	if a.What != "" {
		return a.What
	}
	return strconv.Quote(a.Name)
}

// End is one past the allocation's last byte.
func (a *Allocation) End() Addr { return a.Addr + Addr(len(a.Bytes)) }

// Space is a process's main memory: what lies where, and on which core group.
type Space struct {
	groups int
	top    Addr
	used   int64
	all    []*Allocation // by address
	homes  []uint8       // by page: the group plus one, or 0 for whichever group asks
	dealt  reuse.Key     // names the homes
}

// NewSpace returns an empty memory that is spread over that many core groups.
func NewSpace(groups int) *Space { return &Space{groups: groups, top: base} }

// All lists the arrays, oldest first.
func (s *Space) All() []*Allocation { return s.all }

// Used is the number of bytes in arrays.
func (s *Space) Used() int64 { return s.used }

// Reserve sets addresses aside for memory that is local to whoever uses it, such as a stack.
func (s *Space) Reserve(size int64) Addr {
	addr := s.top
	s.top += Addr((size+Alignment-1)/Alignment*Alignment + Alignment)
	return addr
}

// Place gives data the next free addresses.
func (s *Space) Place(name string, data []byte, site Site) *Allocation {
	a := &Allocation{Name: name, Addr: s.Reserve(int64(len(data))), Bytes: data, Site: site}
	s.all, s.used = append(s.all, a), s.used+int64(len(data))
	s.Deal(a.Addr, a.End())
	return a
}

// Deal spreads an array over the groups, in one block each.
func (s *Space) Deal(from, to Addr) {
	if s.groups == 1 || to <= from {
		return
	}
	first, pages := int(from>>pageShift), int((to-1)>>pageShift-from>>pageShift)+1
	if missing := first + pages - len(s.homes); missing > 0 {
		s.homes = append(s.homes, make([]uint8, missing)...)
	}
	for i := range pages {
		s.setHome(first+i, uint8(i*s.groups/pages)+1)
	}
}

// Home is the group whose controller holds addr, as seen from the asking group.
func (s *Space) Home(addr Addr, asking int) int {
	if page := int(addr >> pageShift); page < len(s.homes) && s.homes[page] != 0 {
		return int(s.homes[page]) - 1
	}
	return asking
}

// Find returns the allocation that holds addr, or nil.
func (s *Space) Find(addr Addr) *Allocation {
	i, _ := slices.BinarySearchFunc(s.all, addr, func(a *Allocation, addr Addr) int {
		return cmp.Compare(a.End()-1, addr)
	})
	if i < len(s.all) && s.all[i].Addr <= addr {
		return s.all[i]
	}
	return nil
}
