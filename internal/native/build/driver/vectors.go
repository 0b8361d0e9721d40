package driver

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/native/build/widen"
)

// simdMark is in the preprocessed text of every file that includes simd.h.
const simdMark = "swrun_instruction"

// withConversions returns the file to compile in place of C source in which
// scalars stand for vectors. Any other source it returns as it is.
func (inv *invocation) withConversions(
	ctx context.Context, source input, output string, flags []string,
) (input, error) {
	if !inv.line.vendor.simd || source.language != langC || inv.isCXX(source) || source.word == "-" ||
		inv.line.has("-E") ||
		inv.line.has("-M") || inv.line.has("-MM") {
		return source, nil
	}
	path := filepath.Join(inv.scratch, stem(source.word)+".i")
	flags = slices.DeleteFunc(slices.Clone(flags), func(flag string) bool {
		return strings.HasPrefix(flag, "-save-temps")
	})
	preprocess := slices.Concat(flags, inv.dependencyTargets(source, output, flags),
		[]string{"-E", "-o", path, "-xc", source.word})
	if _, err := inv.output(ctx, inv.kit.gcc.path, preprocess...); err != nil {
		return source, ctx.Err() // the compiler will say what is wrong
	}
	text, err := os.ReadFile(path)
	if err != nil || !strings.Contains(string(text), simdMark) {
		return source, err
	}
	rules := widen.Rules{KeepsKinds: inv.line.vendor.chip != firstChip}
	mended, err := widen.Mend(string(text), rules, func(text string) (string, error) {
		return inv.diagnose(ctx, path, text, flags)
	})
	if err != nil || mended == "" {
		return source, err
	}
	return input{word: path, language: langC, forced: "cpp-output"}, os.WriteFile(path, []byte(mended), 0o666)
}

// dependencyTargets makes -MD write the same list from the preprocessing as it would from the compilation.
func (inv *invocation) dependencyTargets(source input, output string, flags []string) (names []string) {
	given := func(prefixes ...string) bool {
		return slices.ContainsFunc(flags, func(flag string) bool {
			return len(flag) >= 3 && slices.Contains(prefixes, flag[:3])
		})
	}
	if !given("-MD", "-MM") {
		return nil
	}
	output = cmp.Or(output, stem(source.word)+".o")
	if !given("-MF") {
		names = append(names, "-MF"+strings.TrimSuffix(output, filepath.Ext(output))+".d")
	}
	if !given("-MT", "-MQ") {
		names = append(names, "-MQ"+output)
	}
	return names
}

// diagnose returns the errors that GCC finds in preprocessed C.
func (inv *invocation) diagnose(ctx context.Context, path, text string, flags []string) (string, error) {
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		return "", err
	}
	plain := strings.Fields("-fsyntax-only -w -fdiagnostics-plain-output -fmessage-length=0 -fmax-errors=0 " +
		"-Wno-fatal-errors")
	if _, err := inv.output(ctx, inv.kit.gcc.path, slices.Concat(flags, plain, []string{path})...); err != nil {
		return err.Error(), ctx.Err()
	}
	return "", nil
}
