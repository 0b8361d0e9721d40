package driver

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/native/build/arch"
)

func (inv *invocation) linkOutput() string { return cmp.Or(inv.line.output, "a.out") }

// link links files, libraries and linker options, in their order.
func (inv *invocation) link(ctx context.Context, words []string) error {
	words, err := inv.withInstalledBLAS(ctx, inv.withoutVendorLibraries(words))
	if err != nil {
		return err
	}
	if inv.line.has("-r") || inv.line.has("-shared") {
		if err := inv.refuseStale(words); err != nil {
			return err
		}
	}
	if inv.line.has("-r") {
		return inv.runLinker(ctx, inv.linkOutput(), words)
	}
	if inv.line.has("-shared") {
		return inv.linkLibrary(ctx, words)
	}
	words, err = inv.unpackLibraries(words)
	if err != nil {
		return err
	}
	inv.checkCPELibraries(words)
	return inv.linkProgram(ctx, words)
}

func (inv *invocation) linkProgram(ctx context.Context, words []string) error {
	if v := inv.line.vendor; v.enabled && v.initFirst {
		words = append(words, "-Wl,-u,swrun_init_first")
	}
	bridges, err := inv.linkWithBridges(ctx, words)
	if err != nil {
		return err
	}
	program := resolve(inv.Dir, inv.linkOutput())
	if info, err := os.Stat(program); err != nil || !info.Mode().IsRegular() {
		return nil // -o /dev/null, -### or -Wl,--version
	}
	chip, err := inv.kit.checkProgram(program, bridges, inv.isUsed)
	if err == nil {
		err = setLauncher(program, launcher{
			inv.Self, inv.kit.version, cmp.Or(chip, inv.line.vendor.chip), inv.mpi.launcher(),
		})
	}
	if err != nil {
		_ = os.Remove(program) // or make would take it for done
	}
	return err
}

// boundary parts the user's code from ours in a program's link line.
func (k kit) boundary() []string { return []string{filepath.Join(k.dir, "glue", "boundary.c.o")} }

// runtime is the end of a program's link line. Each language's library is
// offered, and the linker keeps the ones that the objects use.
func (k kit) runtime() []string {
	// No code refers to the sections that start the program and describe it, so none may be collected.
	words := []string{"-Wl,--no-gc-sections,-u,swrun_self"}
	words = append(words, arch.Host().LinkFlags...)
	for _, symbol := range k.Linked {
		words = append(words, "-Wl,-u,"+symbol)
	}
	for _, symbol := range k.Wrapped {
		words = append(words, "-Wl,--wrap="+symbol)
	}
	words = append(words, k.glue(), "-Wl,-Bdynamic,--as-needed")
	if k.gcc.has("gfortran") {
		words = append(words, arch.Host().FortranLibraries...)
	}
	return append(words, "-lstdc++", "-latomic", "-lm")
}

var mixedStorage = regexp.MustCompile(`(\S+): TLS \w+ in .* mismatches non-TLS`)

var undefinedOpenMP = regexp.MustCompile(`undefined (?:reference to|symbol:) .?((?:GOMP|GOACC|omp|acc)_\w+)`)

func (inv *invocation) linkerArguments(output string, words []string) []string {
	options := slices.DeleteFunc(slices.Clone(inv.line.options), compileOnlyOption.MatchString)
	return slices.Concat(options, words, []string{"-o", output})
}

func (inv *invocation) runLinker(ctx context.Context, output string, words []string) error {
	var messages bytes.Buffer
	linker := inv.Driver
	linker.Stderr = io.MultiWriter(inv.Stderr, &messages)
	err := linker.run(ctx, inv.kit.gcc.path, inv.linkerArguments(output, words)...)

	for _, variable := range firstGroups(mixedStorage, messages.String()) {
		fmt.Fprintf(inv.Stderr, "swrun: each CPE has its own %s in one file, and not in another; "+
			"give every declaration the same qualifier, such as __thread_local\n", variable)
	}
	unserved := firstGroups(undefinedOpenMP, messages.String())
	if len(unserved) > 0 {
		slices.Sort(unserved)
		fmt.Fprintf(inv.Stderr, "swrun: the simulated chip's OpenMP runtime does not serve %s\n",
			strings.Join(slices.Compact(unserved), ", "))
	}
	return err
}
