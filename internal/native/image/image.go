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

	"github.com/swrun/swrun/internal/native/layout"
)

// ldmSection holds the thread-local variables that live in LDM.
const ldmSection = ".swrun_ldm"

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
}

// Variable is a global variable.
type Variable struct {
	Name string
	layout.Area
}

// TLS is the thread-local variables, of which each core has a copy.
type TLS struct {
	Initial layout.Area // the first values of the first of them; the rest are zero
	Bytes   uint64
	InLDM   layout.Area // the offsets of those that a CPE keeps in LDM
}

// Open reads a program's tables. The file stays open for its line tables.
func Open(path string) (*Image, error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the program: %w", err)
	}
	im := &Image{file: file, symbols: map[string]uint64{}}
	im.readSymbols()
	im.readTLS()
	return im, im.readLDMPointers()
}

func (im *Image) readSymbols() {
	all, _ := im.file.Symbols() // a stripped program has only the dynamic ones
	dynamic, _ := im.file.DynamicSymbols()
	for _, s := range append(all, dynamic...) {
		if s.Section == elf.SHN_UNDEF {
			continue
		}
		im.symbols[s.Name] = s.Value
		if elf.ST_TYPE(s.Info) == elf.STT_OBJECT && s.Size > 0 {
			im.Variables = append(im.Variables, Variable{sourceName(s.Name), layout.Area{Start: s.Value, Bytes: s.Size}})
		}
	}
	slices.SortStableFunc(im.Variables, func(a, b Variable) int { return cmp.Compare(a.Start, b.Start) })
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
			im.TLS = TLS{Initial: layout.Area{Start: segment.Vaddr, Bytes: segment.Filesz}, Bytes: segment.Memsz}
		}
	}
	if s := im.file.Section(ldmSection); s != nil && s.Flags&elf.SHF_TLS != 0 {
		im.TLS.InLDM = layout.Area{Start: s.Addr - im.TLS.Initial.Start, Bytes: s.Size}
	}
}

// Symbol returns the address of a function or variable, or 0.
func (im *Image) Symbol(name string) uint64 { return im.symbols[name] }

// Variable returns the global that holds addr.
func (im *Image) Variable(addr uint64) (Variable, bool) {
	i, _ := slices.BinarySearchFunc(im.Variables, addr+1, func(v Variable, addr uint64) int { return cmp.Compare(v.Start, addr) })
	if i == 0 || !im.Variables[i-1].Holds(addr) {
		return Variable{}, false
	}
	return im.Variables[i-1], true
}
