package driver

import (
	"context"
	"debug/elf"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/native/build/arch"
)

// The MPE's code may define a function that libc or libm has too, such as rand.
// On the chip the CPEs still get the library's. Here they would reach the MPE's: by
// a bridge, from a target region, or by a call that GCC or the glue makes for them.

// shadowed lists such functions of a linked program that have no stub yet.
func (inv *invocation) shadowed(ctx context.Context, b bridges) []string {
	image, err := elf.Open(resolve(inv.Dir, inv.linkOutput()))
	if err != nil {
		return nil // -o /dev/null
	}
	defer image.Close()
	records, _ := readLinkRecords(image)
	symbols := slices.DeleteFunc(slices.Sorted(maps.Keys(records.host)), func(symbol string) bool {
		_, served := records.cpe[symbol]
		return served || !b[slavePrefix+symbol] && !records.system[symbol]
	})
	if len(symbols) == 0 {
		return nil
	}
	library := inv.libraryFunctions(ctx)
	return slices.DeleteFunc(symbols, func(symbol string) bool { return !library[symbol] })
}

func (inv *invocation) libraryFunctions(ctx context.Context) map[string]bool {
	functions := map[string]bool{}
	for _, name := range []string{"libc.so.6", "libm.so.6"} {
		ask := inv.command(ctx, inv.kit.gcc.path, "-print-file-name="+name)
		ask.Stdout = nil
		path, _ := ask.Output()
		library, err := elf.Open(strings.TrimSpace(string(path)))
		if err != nil {
			continue
		}
		symbols, _ := library.DynamicSymbols()
		_ = library.Close()
		for _, symbol := range symbols {
			functions[symbol.Name] = symbol.Section != elf.SHN_UNDEF && elf.ST_TYPE(symbol.Info) != elf.STT_OBJECT ||
				functions[symbol.Name]
		}
	}
	return functions
}

// stub is a jump through a word, which a constructor points at the library's function. It takes
// the place of the way out of the function's guard, and of a slave_ symbol that no file defines.
const stub = `	.text
	.globl %[1]s.library
	.weak slave_%[1]s
	.hidden %[1]s.library, slave_%[1]s
%[1]s.library:
slave_%[1]s:
%[2]s
	.data
	.balign 8
2:	.quad 0
3:	.string "%[1]s"
	.section .init_array.00000, "aw"
	.quad 1b
	.section ` + recordsSection + `, "", @progbits
	.string "cpe", "%[1]s", "%[1]s", "", "0"
	.string "slave", "slave_%[1]s", "%[1]s", "", "0"
	.section .note.GNU-stack, "", @progbits
`

// writeStubs returns the words that add them to a link.
func (inv *invocation) writeStubs(symbols []string) ([]string, error) {
	var text strings.Builder
	for _, symbol := range symbols {
		fmt.Fprintf(&text, stub, symbol, arch.Host().Stub)
	}
	path := filepath.Join(inv.scratch, "stubs.s")
	return []string{"-g0", path, "-ldl"}, os.WriteFile(path, []byte(text.String()), 0o666)
}
