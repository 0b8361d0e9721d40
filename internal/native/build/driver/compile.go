package driver

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/native/build/arch"
)

// compileOnly serves -c, -S and -E. Like GCC, it goes on after a file that fails.
func (inv *invocation) compileOnly(ctx context.Context) error {
	var failure error
	if len(inv.line.sources()) == 0 {
		// Let GCC say that the files are missing, or of no use here.
		words := mapped(inv.line.inputs, func(in input) string { return in.word })
		return inv.run(ctx, inv.kit.gcc.path, append(words, inv.line.options...)...)
	}
	for _, source := range inv.line.sources() {
		if err := inv.compile(ctx, source, inv.line.output); err != nil {
			failure = err
		}
	}
	return failure
}

func (inv *invocation) compileAndLink(ctx context.Context) error {
	var words []string
	var failure error
	for _, source := range inv.line.sources() {
		if sameFile(resolve(inv.Dir, source.word), resolve(inv.Dir, inv.linkOutput())) {
			return fmt.Errorf("-o %s would overwrite the source file", inv.linkOutput())
		}
	}
	for i, in := range inv.line.inputs {
		if in.language != linkerInput {
			object := filepath.Join(inv.scratch, fmt.Sprintf("%d-%s.o", i, stem(in.word)))
			if err := inv.compile(ctx, in, object, inv.dependencyNames()...); err != nil {
				failure = err
			}
			in.word = object
		}
		words = append(words, in.word)
	}
	if failure != nil {
		return failure
	}
	return inv.link(ctx, words)
}

// dependencyNames makes -MD speak of the program, not of our temporary object.
func (inv *invocation) dependencyNames() []string {
	if !inv.line.has("-MD") && !inv.line.has("-MMD") {
		return nil
	}
	var names []string
	if output := inv.linkOutput(); !inv.line.hasPrefix("-MF") {
		names = append(names, "-MF"+strings.TrimSuffix(output, filepath.Ext(output))+".d")
	}
	if !inv.line.hasPrefix("-MT") && !inv.line.hasPrefix("-MQ") {
		names = append(names, "-MQ"+inv.linkOutput())
	}
	return names
}

// compile takes one source file as far as the command line asks, or to an object.
func (inv *invocation) compile(ctx context.Context, source input, output string, extra ...string) error {
	if source.language == langFortran {
		if err := inv.kit.gcc.require("gfortran"); err != nil {
			return err
		}
	}
	if inv.line.stage <= assembling && isAssembly(source) {
		return inv.assemble(ctx, source, output, extra)
	}
	if inv.line.stage <= compiling && inv.line.vendor.openACC {
		if err := inv.refuseOpenACC(ctx, source); err != nil {
			return err
		}
	}
	if inv.line.stage > assembling || source.language == langOther {
		_, err := inv.runCompiler(ctx, source, output, inv.sideOptions(extra))
		return err
	}
	object := cmp.Or(output, stem(source.word)+".o")
	compile := func() error { return inv.compileSides(ctx, source, object, extra) }
	return inv.inAnyReading(source, func() error { return inv.compileOnce(source, object, extra, compile) })
}

// runCompiler runs GCC once, and returns what the plugin noted.
func (inv *invocation) runCompiler(ctx context.Context, source input, output string, options []string) (notes, error) {
	noted := filepath.Join(inv.scratch, "notes")
	_ = os.Remove(noted)
	options = slices.DeleteFunc(slices.Clone(options), func(option string) bool {
		return inv.isForAnotherLanguage(option, source)
	})
	args := slices.Concat(inv.defaultFlags(source.language), inv.vendorDefaults(source),
		[]string{pluginArgument("notes=" + noted)}, options,
		inv.forcedFlags(source.language), inv.mpiFlags(ctx, source))
	rewritten, source, more, err := inv.withDirectives(source, args)
	if err != nil {
		return nil, err
	}
	args = append(more, args...)
	source, err = inv.withConversions(ctx, source, output, args)
	if err != nil {
		return nil, err
	}
	source, args, err = inv.withFortranVectors(ctx, source, args)
	if err != nil {
		return nil, err
	}
	if inv.line.stage == linking {
		args = append(args, "-c")
	}
	if output != "" {
		args = append(args, "-o", output)
	}
	if source.forced != "" {
		args = append(args, "-x", source.forced)
	}
	tool := inv.kit.gcc.path
	if inv.line.frontEnd == "g++" {
		tool = inv.kit.gcc.tool("g++") // which reads .c files as C++
	}
	if err := inv.run(ctx, tool, append(args, source.word)...); err != nil {
		inv.explainMissingMPI(source)
		return nil, err
	}
	text, _ := os.ReadFile(noted) // absent if no code was made
	n := parseNotes(string(text))
	inv.read = append(inv.read, rewritten.originals(n["read"])...)
	return n, rewritten.forgetCopies(source, output)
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
func (inv *invocation) defaultFlags(lang language) []string {
	// Findings need the line numbers of -g1.
	flags := []string{"-fplugin=" + inv.kit.plugin(), pluginArgument("version=" + inv.kit.version), "-g1"}
	if lang != langFortran {
		flags = append(flags, arch.Host().CFlags...)
	}
	if inv.kit.gcc.major >= 16 {
		flags = append(flags, "-Wno-deprecated-openmp") // master is at home on this chip
	}
	return flags
}

func (inv *invocation) forcedFlags(lang language) []string {
	flags := slices.Concat(meteringFlags, runtimeFlags, lineFlags, offloadFlags, inv.line.vendor.pluginArguments())
	flags = append(flags, arch.Host().Flags...)
	if inv.line.offloadParallel {
		flags = append(flags, pluginArgument("offload-parallel"))
	}
	if os.Getenv(VerdictsVariable) != "" {
		flags = append(flags, verdictFlags...)
	}
	if inv.line.spmd {
		flags = append(flags, pluginArgument("spmd"))
	}
	if inv.kit.gcc.major >= 15 {
		flags = append(flags, deviceQueryFlags15...)
		flags = append(flags, "-fno-malloc-dce") // a malloc that is only tested can fail on the chip
	}
	if inv.kit.gcc.major >= 16 {
		flags = append(flags, deviceQueryFlags16...)
	}
	if lang != langFortran {
		// The chip's vectors are wider than the host's.
		return append(flags, "-isystem", inv.kit.include(), "-Wno-psabi")
	}
	if inv.line.has("-fopenmp") {
		flags = append(flags, "-fstack-arrays") // a CPE keeps automatic arrays in LDM
	}
	return slices.Concat(flags, fortranFlags, []string{"-I", inv.kit.include()})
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
