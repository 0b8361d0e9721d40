// Package layout fixes where a compiled program lives in the host's address
// space. The addresses are the same in every run, so neither the program nor
// the model can see address randomisation.
package layout

const (
	kb = 1 << 10
	mb = 1 << 20
	gb = 1 << 30
)

// Main memory. A simulated address is a host address less MainBase.
const (
	MainBase  uint64 = 0x1100_0000_0000
	MainBytes uint64 = 256 * gb
)

// Area is a range of host addresses.
type Area struct{ Start, Bytes uint64 }

// End is the first address past the area.
func (a Area) End() uint64 { return a.Start + a.Bytes }

// Holds reports whether addr lies in the area.
func (a Area) Holds(addr uint64) bool { return addr-a.Start < a.Bytes }

// Main is all of main memory.
func Main() Area { return Area{MainBase, MainBytes} }

// Image holds the program's code and global variables.
func Image() Area { return Area{MainBase, 16 * gb} }

// Runtime is where the model keeps the words of its own locks and counters. The host has nothing there.
func Runtime() Area { return Area{MainBase + 16*gb, 8 * gb} }

// MPEStack holds the MPE's stack and thread-local variables.
func MPEStack() Area { return Area{MainBase + 24*gb, 24 * gb} }

// CPEStacks holds each CPE's main-memory stack and thread-local variables.
func CPEStacks() Area { return Area{MainBase + 48*gb, 64 * gb} }

// ProgramHeap holds what the program's own code allocates.
func ProgramHeap() Area { return Area{MainBase + 112*gb, 112 * gb} }

// LibraryHeap holds what libraries allocate. It is kept apart because that
// depends on paths and terminals, which must not move the program's arrays.
func LibraryHeap() Area { return Area{MainBase + 224*gb, 32 * gb} }

// Slabs is the part of a heap that holds its small blocks.
func Slabs(heap Area) Area { return Area{heap.Start, heap.Bytes / 8} }

// LDM. Each CPE has a slot with two windows on its one LDM: static data and
// heap in the first, the stack in the second. Beneath the second lies room for
// the frames of host libraries, which the chip would not need. In both windows
// an address's low 18 bits are the LDM offset, and bits 18 to 25 and 45 are
// clear, as in the chip's own LDM addresses.
const (
	LDMBase  uint64 = 0x1000_0000_0000
	LDMBytes uint64 = MaxCPEs << ldmSlotBits

	// MaxCPEs is the most CPEs that one process can have.
	MaxCPEs = 1024
	// LDMWindow is the size of the largest LDM that a compiled program can use.
	LDMWindow uint64 = 256 * kb

	ldmSlotBits = 27
)

// AllLDM holds the slots of all CPEs.
func AllLDM() Area { return Area{LDMBase, LDMBytes} }

// LDMRank returns which CPE's LDM addr lies in, counted over all groups.
func LDMRank(addr uint64) int { return int((addr - LDMBase) >> ldmSlotBits) }

// LDMOffset returns where in its LDM addr lies.
func LDMOffset(addr uint64) uint64 { return addr & (LDMWindow - 1) }

// LDMData is the window for a CPE's static data and heap.
func LDMData(rank int) Area { return Area{LDMBase + uint64(rank)<<ldmSlotBits, LDMWindow} }

// LDMStack is the window for a CPE's stack.
func LDMStack(rank int) Area { return Area{LDMData(rank).Start + 64*mb, LDMWindow} }

// SharedLDM is where the CPEs that share LDM with the given one, the first of them, see it.
func SharedLDM(rank int) Area { return Area{LDMData(rank).Start + 96*mb, 8 * mb} }

// aliasBit turns an LDM address into one in the LDM of the CPE that bits 20 to 25 name.
const aliasBit = 1 << 45

// IsNear reports whether a heap that grows from addr could run into the program's addresses.
func IsNear(addr uint64) bool {
	const growth = 128 * gb
	lowest := LDMBase - growth
	return addr&^aliasBit-lowest < Main().End()-lowest
}

// Alias returns whose LDM a hand-built pointer leads to, if addr is one.
func Alias(addr uint64) (rank int, ok bool) {
	own := addr ^ aliasBit
	return LDMRank(own)&^63 | int(addr>>20&63), own-LDMBase < LDMBytes
}
