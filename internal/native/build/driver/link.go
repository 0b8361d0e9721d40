package driver

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
)

func (j *job) linkOutput() string { return cmp.Or(j.line.output, "a.out") }

// link links files, libraries and linker options, in their order.
func (j *job) link(ctx context.Context, words []string) error {
	words = j.withoutVendorLibraries(words)
	if j.line.has("-r") || j.line.has("-shared") {
		if err := j.refuseStale(words); err != nil {
			return err
		}
	}
	if j.line.has("-r") {
		return j.runLinker(ctx, j.linkOutput(), words)
	}
	if j.line.has("-shared") {
		return j.linkLibrary(ctx, words)
	}
	words, err := j.unpackLibraries(words)
	if err != nil {
		return err
	}
	return j.linkProgram(ctx, words)
}

func (j *job) linkProgram(ctx context.Context, words []string) error {
	bridges, err := j.linkWithBridges(ctx, words)
	if err != nil {
		return err
	}
	program := resolve(j.Dir, j.linkOutput())
	if info, err := os.Stat(program); err != nil || !info.Mode().IsRegular() {
		return nil // -o /dev/null, -### or -Wl,--version
	}
	chip, err := j.kit.checkProgram(program, bridges)
	if err == nil {
		err = setLauncher(program, launcher{j.Self, j.kit.version, cmp.Or(chip, j.line.vendor.chip), j.mpi.launcher()})
	}
	if err != nil {
		_ = os.Remove(program) // or make would take it for done
	}
	return err
}

// runtime is the end of a program's link line. Each language's library is
// offered, and the linker keeps the ones that the objects use.
func (k kit) runtime() []string {
	words := []string{"-Wl,-u,swrun_self"}
	for _, symbol := range k.Linked {
		words = append(words, "-Wl,-u,"+symbol)
	}
	for _, symbol := range k.Wrapped {
		words = append(words, "-Wl,--wrap="+symbol)
	}
	words = append(words, k.glue(), "-Wl,-Bdynamic,--as-needed")
	if k.gcc.has("gfortran") {
		words = append(words, "-lgfortran", "-lquadmath")
	}
	return append(words, "-lstdc++", "-latomic", "-lm")
}

var mixedStorage = regexp.MustCompile(`(\S+): TLS \w+ in .* mismatches non-TLS`)

var undefinedOpenMP = regexp.MustCompile(`undefined (?:reference to|symbol:) .?((?:GOMP|GOACC|omp|acc)_\w+)`)

func (j *job) linkerArguments(output string, words []string) []string {
	options := slices.DeleteFunc(slices.Clone(j.line.options), compileOnlyOption.MatchString)
	return slices.Concat(options, words, []string{"-o", output})
}

func (j *job) runLinker(ctx context.Context, output string, words []string) error {
	var said bytes.Buffer
	linker := j.Driver
	linker.Stderr = io.MultiWriter(j.Stderr, &said)
	err := linker.run(ctx, j.kit.gcc.path, j.linkerArguments(output, words)...)

	for _, variable := range firstGroups(mixedStorage, said.String()) {
		fmt.Fprintf(j.Stderr, "swrun: each CPE has its own %s in one file, and not in another; "+
			"give every declaration the same qualifier, such as __thread_local\n", variable)
	}
	unserved := firstGroups(undefinedOpenMP, said.String())
	if len(unserved) > 0 {
		slices.Sort(unserved)
		fmt.Fprintf(j.Stderr, "swrun: the simulated chip's OpenMP runtime does not serve %s\n",
			strings.Join(slices.Compact(unserved), ", "))
	}
	return err
}
