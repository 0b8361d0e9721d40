package driver

import (
	"context"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// The SW26010pro's linker collects what a program does not use, so such code may name undefined
// symbols, and such LDM variables take no room. Ours would collect the tables that describe the program too.
// So a second link only finds out what is used, and the first gets stand-ins for the rest.

const exportNothing = "USED { local: *; };\n"

// usedSymbols returns those that a link with the vendor's rules would keep, or nil if it would keep all.
func (inv *invocation) usedSymbols(ctx context.Context, words []string) map[string]bool {
	script, program := filepath.Join(inv.scratch, "used.map"), filepath.Join(inv.scratch, "used")
	if !inv.line.vendor.enabled || inv.line.has("-rdynamic") ||
		os.WriteFile(script, []byte(exportNothing), 0o666) != nil {
		return nil
	}
	words = slices.Concat(words,
		[]string{"-Wl,--version-script=" + script, "-Wl,--gc-sections,-S,-z,undefs,--unresolved-symbols=ignore-all"})
	if _, err := inv.output(ctx, inv.kit.gcc.path, inv.linkerArguments(program, words)...); err != nil {
		return nil
	}
	used := map[string]bool{}
	collects := inspect(program, func(file *elf.File) bool {
		symbols, _ := file.Symbols()
		imported, _ := file.DynamicSymbols()
		symbols = slices.DeleteFunc(symbols, func(s elf.Symbol) bool { return s.Section == elf.SHN_UNDEF })
		for _, symbol := range append(symbols, imported...) {
			used[symbol.Name] = true
		}
		records, _ := readLinkRecords(file)
		chip, _ := records.chip()
		return chip != firstChip
	})
	if !collects {
		return nil
	}
	return used
}

// ldmVariables lists the program's own public variables in LDM.
func (inv *invocation) ldmVariables() (names []string) {
	inspect(resolve(inv.Dir, inv.linkOutput()), func(file *elf.File) bool {
		symbols, _ := file.DynamicSymbols()
		for _, s := range symbols {
			if int(s.Section) < len(file.Sections) && file.Sections[s.Section].Name == ".swrun_ldm" &&
				!slices.Contains(inv.kit.Defined, s.Name) {
				names = append(names, s.Name)
			}
		}
		return true
	})
	return names
}

const (
	// An LDM variable is in a section group of its name, and the linker keeps the first such group.
	variableStandIn = "\t.section .tbss, \"awTG\", @nobits, %[1]s, comdat\n\t.weak %[1]s\n%[1]s:\t.zero 1\n"
	symbolStandIn   = "\t.section .rodata\n\t.globl %[1]s\n\t.hidden %[1]s\n%[1]s:\t.zero 1\n"
)

func (inv *invocation) isUsed(symbol string) bool { return inv.used() == nil || inv.used()[symbol] }

// standIns returns words to put before those of a link, for its undefined symbols and LDM variables that are not used.
func (inv *invocation) standIns(ctx context.Context, words, undefined []string) ([]string, error) {
	if inv.used == nil {
		inv.used = sync.OnceValue(func() map[string]bool { return inv.usedSymbols(ctx, words) })
	}
	form, symbols := symbolStandIn, slices.Compact(slices.Sorted(slices.Values(undefined)))
	if len(undefined) == 0 {
		form, symbols = variableStandIn, inv.ldmVariables()
	}
	var text strings.Builder
	for _, symbol := range slices.DeleteFunc(symbols, inv.isUsed) {
		fmt.Fprintf(&text, form, symbol)
	}
	path := filepath.Join(inv.scratch, digest(text.String())+".s")
	if text.Len() == 0 || slices.Contains(words, path) {
		return nil, nil
	}
	text.WriteString("\t.section .note.GNU-stack, \"\", @progbits\n")
	return []string{"-g0", path}, os.WriteFile(path, []byte(text.String()), 0o666)
}
