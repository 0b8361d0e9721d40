package driver

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// compileOnly serves -c, -S and -E. Like GCC, it goes on after a file that fails.
func (j *job) compileOnly(ctx context.Context) error {
	var failure error
	if len(j.line.sources()) == 0 {
		// Let GCC say that the files are missing, or of no use here.
		words := mapped(j.line.inputs, func(in input) string { return in.word })
		return j.run(ctx, j.kit.gcc.path, append(words, j.line.options...)...)
	}
	for _, source := range j.line.sources() {
		if err := j.compile(ctx, source, j.line.output); err != nil {
			failure = err
		}
	}
	return failure
}

func (j *job) compileAndLink(ctx context.Context) error {
	var words []string
	var failure error
	for _, source := range j.line.sources() {
		if sameFile(resolve(j.Dir, source.word), resolve(j.Dir, j.linkOutput())) {
			return fmt.Errorf("-o %s would overwrite the source file", j.linkOutput())
		}
	}
	for i, in := range j.line.inputs {
		if in.language != linkerInput {
			object := filepath.Join(j.scratch, fmt.Sprintf("%d-%s.o", i, stem(in.word)))
			if err := j.compile(ctx, in, object, j.dependencyNames()...); err != nil {
				failure = err
			}
			in.word = object
		}
		words = append(words, in.word)
	}
	if failure != nil {
		return failure
	}
	return j.link(ctx, words)
}

// dependencyNames makes -MD speak of the program, not of our temporary object.
func (j *job) dependencyNames() []string {
	if !j.line.has("-MD") && !j.line.has("-MMD") {
		return nil
	}
	var names []string
	if output := j.linkOutput(); !j.line.hasPrefix("-MF") {
		names = append(names, "-MF"+strings.TrimSuffix(output, filepath.Ext(output))+".d")
	}
	if !j.line.hasPrefix("-MT") && !j.line.hasPrefix("-MQ") {
		names = append(names, "-MQ"+j.linkOutput())
	}
	return names
}

// compile takes one source file as far as the command line asks, or to an object.
func (j *job) compile(ctx context.Context, source input, output string, extra ...string) error {
	if source.language == langFortran {
		if err := j.kit.gcc.require("gfortran"); err != nil {
			return err
		}
	}
	if j.line.stage <= assembling && isAssembly(source) {
		if err := j.refuseInstructions(ctx, source); err != nil {
			return err
		}
	}
	if j.line.stage > assembling || source.language == langOther {
		_, err := j.runCompiler(ctx, source, output, j.sideOptions(extra))
		return err
	}
	compile := func() error { return j.compileSides(ctx, source, cmp.Or(output, stem(source.word)+".o"), extra) }
	if v := j.line.vendor; v.mpi && v.chip == "" && source.language == langC && source.word != "-" {
		return j.forEitherChip(compile)
	}
	return compile()
}

// forEitherChip serves a command whose name tells no chip. Source that is wrong
// for the second, as C++ that leaves slave_ to athread_spawn is, may be for the first.
func (j *job) forEitherChip(compile func() error) error {
	var second, first bytes.Buffer
	stderr, said := j.Stderr, &second
	defer func() {
		j.Stderr, j.line.vendor.chip = stderr, ""
		_, _ = said.WriteTo(stderr)
	}()
	j.Stderr = &second
	err := compile()
	if err == nil {
		return nil
	}
	j.Stderr, j.line.vendor.chip = &first, firstChip
	if compile() != nil {
		return err
	}
	said = &first
	return nil
}

// runCompiler runs GCC once, and returns what the plugin noted.
func (j *job) runCompiler(ctx context.Context, source input, output string, options []string) (notes, error) {
	noted := filepath.Join(j.scratch, "notes")
	_ = os.Remove(noted)
	options = slices.DeleteFunc(slices.Clone(options), func(option string) bool {
		return j.isForAnotherLanguage(option, source)
	})
	args := slices.Concat(j.defaultFlags(), j.vendorDefaults(source), []string{pluginArgument("notes=" + noted)},
		options, j.forcedFlags(source.language), j.mpiFlags(ctx, source))
	source, err := j.withConversions(ctx, source, output, args)
	if err != nil {
		return nil, err
	}
	if j.line.stage == linking {
		args = append(args, "-c")
	}
	if output != "" {
		args = append(args, "-o", output)
	}
	if source.forced != "" {
		args = append(args, "-x", source.forced)
	}
	tool := j.kit.gcc.path
	if j.line.frontEnd == "g++" {
		tool = j.kit.gcc.tool("g++") // which reads .c files as C++
	}
	if err := j.run(ctx, tool, append(args, source.word)...); err != nil {
		j.explainMissingMPI(source)
		return nil, err
	}
	text, _ := os.ReadFile(noted) // absent if no code was made
	n := parseNotes(string(text))
	j.read = append(j.read, n["read"]...)
	return n, nil
}

// notes are the plugin's answers, by the first word of their lines.
type notes map[string][]string

func parseNotes(text string) notes {
	n := notes{}
	for line := range strings.Lines(text) {
		kind, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		n[kind] = append(n[kind], value)
	}
	return n
}

// defaultFlags come before the user's options, which may override them.
func (j *job) defaultFlags() []string {
	// Findings need the line numbers of -g1.
	flags := []string{"-fplugin=" + j.kit.plugin(), pluginArgument("version=" + j.kit.version), "-g1"}
	if j.kit.gcc.major >= 16 {
		flags = append(flags, "-Wno-deprecated-openmp") // master is at home on this chip
	}
	return flags
}

func (j *job) forcedFlags(lang language) []string {
	flags := slices.Concat(meteringFlags, runtimeFlags, lineFlags, offloadFlags, j.line.vendor.pluginArguments())
	if j.line.offloadParallel {
		flags = append(flags, pluginArgument("offload-parallel"))
	}
	if j.line.spmd {
		flags = append(flags, pluginArgument("spmd"))
	}
	if j.kit.gcc.major >= 15 {
		flags = append(flags, deviceQueryFlags...)
	}
	if lang != langFortran {
		return append(flags, "-isystem", j.kit.include(), "-Wno-psabi") // the chip's vectors are wider than the host's
	}
	if j.line.has("-fopenmp") {
		flags = append(flags, "-fstack-arrays") // a CPE keeps automatic arrays in LDM
	}
	return slices.Concat(flags, fortranFlags, []string{"-I", j.kit.include()})
}

func pluginArgument(argument string) string { return "-fplugin-arg-swrun-" + argument }

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
