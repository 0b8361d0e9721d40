// Package image reads a linked program's file: its symbols, its thread-local
// variables and the source line of each address. The program loads at the
// addresses that it was linked for.
package image

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/native/exec/layout"
)

// The sections of the thread-local variables that live in LDM.
const (
	ldmSection    = ".swrun_ldm"
	sharedSection = ".swrun_shared_ldm"
	overlayPrefix = ".swrun_kernel_"
)

// The sections of the __cross variables.
const (
	crossSection      = ".swrun_cross"
	crossZerosSection = ".swrun_cross_zeros"
)

// Image is a linked program.
type Image struct {
	// Variables lists the globals by address.
	Variables   []Variable
	TLS         TLS
	LDMPointers []LDMPointer

	file    *elf.File
	symbols map[string]uint64
	debug   *dwarf.Data
	units   []*unit
	locals  map[uint64][]Local // by an address in their function

	functions functions
}

// Variable is a global variable.
type Variable struct {
	Name string
	layout.Area
	// Writable says that it is the program's own data, and no constant.
	Writable bool
}

// TLS is the thread-local variables, of which each core has a copy.
type TLS struct {
	Initial layout.Area // the first values of the first of them; the rest are zero
	Bytes   uint64
	InLDM   layout.Area // the offsets of those that a CPE keeps in LDM
	// Overlays are the offsets of each kernel's own, which take the same LDM, and Shared of those in shared LDM.
	Overlays  []layout.Area
	Shared    layout.Area
	Variables []Variable // by offset
}

// Open reads a program's tables. The file stays open for its line tables.
func Open(path string) (*Image, error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the program: %w", err)
	}
	im := &Image{file: file, symbols: map[string]uint64{}, locals: map[uint64][]Local{}}
	im.readSymbols()
	im.readTLS()
	return im, im.readLDMPointers()
}

func (im *Image) readSymbols() {
	all, _ := im.file.Symbols() // a stripped program has only the dynamic ones
	dynamic, _ := im.file.DynamicSymbols()
	boundaries := map[elf.SectionIndex]uint64{}
	for _, s := range all {
		if s.Name == "swrun_data_boundary" || s.Name == "swrun_bss_boundary" {
			boundaries[s.Section] = s.Value
		}
	}
	for _, s := range append(all, dynamic...) {
		if s.Section == elf.SHN_UNDEF {
			continue
		}
		im.symbols[s.Name] = s.Value
		v := Variable{sourceName(s.Name), layout.Area{Start: s.Value, Bytes: s.Size}, im.isData(s)}
		if from, parted := boundaries[s.Section]; parted && s.Value >= from && elf.ST_BIND(s.Info) == elf.STB_LOCAL {
			v.Writable = false // the runtime's own
		}
		switch kind := elf.ST_TYPE(s.Info); {
		case s.Size == 0:
		case kind == elf.STT_OBJECT:
			im.Variables = append(im.Variables, v)
		case kind == elf.STT_TLS:
			im.TLS.Variables = append(im.TLS.Variables, v)
		}
	}
	byAddress := func(a, b Variable) int { return cmp.Compare(a.Start, b.Start) }
	slices.SortStableFunc(im.Variables, byAddress)
	slices.SortStableFunc(im.TLS.Variables, byAddress)
	im.TLS.Variables = slices.Compact(im.TLS.Variables)
}

func (im *Image) isData(s elf.Symbol) bool {
	return int(s.Section) < len(im.file.Sections) && !strings.HasPrefix(s.Name, "swrun_") &&
		slices.Contains([]string{".data", ".bss", ".ldata", ".lbss", crossSection, crossZerosSection},
			im.file.Sections[s.Section].Name)
}

// Cross is the pages of the __cross variables that have initial values, and of the others.
func (im *Image) Cross() (initialised, zeros layout.Area) {
	return im.Section(crossSection), im.Section(crossZerosSection)
}

// sourceName drops what GCC adds to the name of a local static or a module variable.
func sourceName(symbol string) string {
	if _, name, inModule := strings.Cut(symbol, "_MOD_"); inModule {
		return name
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(symbol, ".gomp_critical_user_"), ".")
	return name
}

func (im *Image) readTLS() {
	for _, segment := range im.file.Progs {
		if segment.Type == elf.PT_TLS {
			im.TLS.Initial, im.TLS.Bytes = layout.Area{Start: segment.Vaddr, Bytes: segment.Filesz}, segment.Memsz
		}
	}
	for _, s := range im.file.Sections {
		switch offsets := (layout.Area{Start: s.Addr - im.TLS.Initial.Start, Bytes: s.Size}); {
		case s.Flags&elf.SHF_TLS == 0:
		case s.Name == ldmSection:
			im.TLS.InLDM = offsets
		case s.Name == sharedSection:
			im.TLS.Shared = offsets
		case strings.HasPrefix(s.Name, overlayPrefix):
			im.TLS.Overlays = append(im.TLS.Overlays, offsets)
		}
	}
}

// Section returns the addresses of a section, which are none if the program lacks it.
func (im *Image) Section(name string) layout.Area {
	if s := im.file.Section(name); s != nil {
		return layout.Area{Start: s.Addr, Bytes: s.Size}
	}
	return layout.Area{}
}

// End is the first address past all that is loaded.
func (im *Image) End() (end uint64) {
	for _, segment := range im.file.Progs {
		if segment.Type == elf.PT_LOAD {
			end = max(end, segment.Vaddr+segment.Memsz)
		}
	}
	return end
}

// Symbol returns the address of a function or variable, or 0.
func (im *Image) Symbol(name string) uint64 { return im.symbols[name] }

// Variable returns the global that holds addr.
func (im *Image) Variable(addr uint64) (Variable, bool) { return find(im.Variables, addr) }

// Variable returns the thread-local variable that holds an offset.
func (t *TLS) Variable(offset uint64) (Variable, bool) { return find(t.Variables, offset) }

func find(variables []Variable, addr uint64) (Variable, bool) {
	i, _ := slices.BinarySearchFunc(variables, addr+1, func(v Variable, addr uint64) int {
		return cmp.Compare(v.Start, addr)
	})
	if i == 0 || !variables[i-1].Holds(addr) {
		return Variable{}, false
	}
	return variables[i-1], true
}
