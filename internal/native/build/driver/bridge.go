package driver

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/native/build/arch"
)

// CPE code names every function with this prefix. The chip has its libraries in
// both forms; we have one, and link a jump from slave_printf to printf. A jump
// the other way lets a target region call a function of a slave file.
const slavePrefix = "slave_"

// bridges says of each symbol that was undefined whether a jump stands in for it.
type bridges map[string]bool

func otherSide(symbol string) string {
	if plain, ok := strings.CutPrefix(symbol, slavePrefix); ok {
		return plain
	}
	return slavePrefix + symbol
}

// reportUndefined overrules a user who lets undefined symbols pass, for we must hear of them.
const reportUndefined = "-Wl,--unresolved-symbols=ignore-in-shared-libs,--error-unresolved-symbols"

var undefinedSymbol = regexp.MustCompile("undefined (?:reference to [`']|symbol: )([\\w$]+)")

// linkWithBridges links until each undefined symbol has a bridge, or is known to lack a far side.
func (inv *invocation) linkWithBridges(ctx context.Context, words []string) (bridges, error) {
	b := bridges{}
	for {
		jumps, err := b.write(filepath.Join(inv.scratch, "bridges.s"))
		if err != nil {
			return nil, err
		}
		all := slices.Concat(linkFlags, words, inv.kit.boundary(), jumps, inv.mpi.linkWords(), inv.kit.runtime())
		var printed, messages bytes.Buffer
		trial := inv.command(ctx, inv.kit.gcc.path,
			append(inv.linkerArguments(inv.linkOutput(), all), reportUndefined)...)
		trial.Env = append(trial.Env, "LC_ALL=C", "COLLECT_NO_DEMANGLE=1")
		trial.Stdout, trial.Stderr = &printed, &messages
		linked := trial.Run() == nil
		undefined := firstGroups(undefinedSymbol, messages.String())
		if inv.mpi == nil && (slices.ContainsFunc(undefined, mpiSymbol.MatchString) ||
			linked && importsMPI(resolve(inv.Dir, inv.linkOutput()))) {
			inv.mpi, err = inv.prepareMPI(ctx)
			if err != nil {
				return nil, err
			}
			continue
		}
		if linked {
			if shadowed := inv.shadowed(ctx, b); len(shadowed) > 0 {
				stubs, err := inv.writeStubs(shadowed)
				if err != nil {
					return nil, err
				}
				words = slices.Concat(words, stubs)
				maps.DeleteFunc(b, func(symbol string, _ bool) bool {
					return slices.Contains(shadowed, otherSide(symbol))
				})
				continue
			}
		} else {
			if err := inv.refuseStale(words); err != nil {
				return nil, err
			}
			if mended := inv.mendLink(words, messages.String(), b); mended != nil {
				words = mended
				continue
			}
			if b.learn(undefined) {
				continue
			}
		}
		standIns, err := inv.standIns(ctx, all, undefined)
		if err != nil {
			return nil, err
		}
		if len(standIns) > 0 {
			words = append(standIns, words...)
			continue
		}
		if !linked {
			return b, inv.runLinker(ctx, inv.linkOutput(), all) // for the linker's own words
		}
		_, _ = printed.WriteTo(inv.Stdout)
		_, _ = messages.WriteTo(inv.Stderr)
		return b, nil
	}
}

// mainOnCPEs starts a program that is CPE code alone; see glue/athread/cpe_main.c.
const mainOnCPEs = "-Wl,-u,swrun_main_on_cpes,--defsym,main=swrun_main_on_cpes"

// mendLink returns other words for a link that has failed with some messages, or nil.
func (inv *invocation) mendLink(words []string, messages string, b bridges) []string {
	lacksMain := slices.Contains(firstGroups(undefinedSymbol, messages), "main")
	if inv.line.vendor.slave && lacksMain && !slices.Contains(words, mainOnCPEs) {
		b[slavePrefix+"main"] = false // which must not lead back to main
		return append(words, mainOnCPEs)
	}
	return inv.withoutSiteFiles(words, firstGroups(missingFile, messages))
}

// learn reports whether the symbols change anything.
func (b bridges) learn(undefined []string) bool {
	before := maps.Clone(b)
	for _, symbol := range undefined {
		if _, tried := b[symbol]; tried {
			continue
		}
		_, bothMissing := b[otherSide(symbol)]
		b[symbol] = !bothMissing
		if bothMissing {
			b[otherSide(symbol)] = false
		}
	}
	return !maps.Equal(b, before)
}

// write returns the words that add the jumps to a link.
func (b bridges) write(path string) ([]string, error) {
	var text strings.Builder
	for _, symbol := range slices.Sorted(maps.Keys(b)) {
		if b[symbol] {
			fmt.Fprintf(&text, "\t.section .text.%s\n", symbol) // so that each is used or not by itself
			jump := fmt.Sprintf(arch.Host().Jump, otherSide(symbol))
			fmt.Fprintf(&text, "\t.globl %[1]q\n\t.hidden %[1]q\n%[1]q:\t%[2]s\n", symbol, jump)
		}
	}
	if text.Len() == 0 {
		return nil, nil
	}
	text.WriteString("\t.section .note.GNU-stack, \"\", @progbits\n")
	return []string{"-g0", path}, os.WriteFile(path, []byte(text.String()), 0o666)
}
