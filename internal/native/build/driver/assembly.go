package driver

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/native/build/assembly"
)

func isAssembly(source input) bool {
	if source.forced != "" {
		return strings.HasPrefix(source.forced, "assembler")
	}
	return slices.Contains([]string{".s", ".S", ".sx"}, filepath.Ext(source.word))
}

// assemble makes an object of a file of Sunway assembly, by way of C. A file that holds
// nothing but data, or came from our own -S, goes to the host's assembler.
func (inv *invocation) assemble(ctx context.Context, source input, output string, extra []string) error {
	object := cmp.Or(output, stem(source.word)+".o")
	text, err := inv.assemblyText(ctx, source, object, extra)
	if err != nil {
		return err
	}
	code := ""
	if !strings.Contains(text, recordsSection) {
		code, err = assembly.ToC(source.word, text)
	}
	if err != nil {
		return err
	}
	if code == "" {
		_, err := inv.runCompiler(ctx, source, output, inv.sideOptions(extra))
		return err
	}
	path := filepath.Join(inv.scratch, stem(source.word)+".c")
	if err := os.WriteFile(path, []byte(code), 0o666); err != nil {
		return err
	}
	// The user's options are for the assembler's preprocessor. They could only slow the translation, or break it.
	plain := *inv
	plain.line.options, plain.line.frontEnd, plain.line.vendor.simd = nil, "gcc", false
	options := slices.Concat(inv.line.vendor.macros(inv.line.vendor.slave), []string{
		"-c", "-O2", "-w", "-ffile-prefix-map=" + path + "=" + source.word,
		pluginArgument("unit=" + inv.unitName(source, object)),
	})
	_, err = plain.runCompiler(ctx, input{word: path, language: langC}, object, options)
	return err
}

func (inv *invocation) assemblyText(ctx context.Context, source input, object string, extra []string) (string, error) {
	if source.word == "-" && inv.Stdin != nil {
		piped, err := io.ReadAll(inv.Stdin)
		inv.Stdin = bytes.NewReader(piped)
		return string(piped), err
	}
	path := resolve(inv.Dir, source.word)
	if source.forced == "assembler-with-cpp" || source.forced == "" && filepath.Ext(path) != ".s" {
		path = filepath.Join(inv.scratch, "assembly.s")
		options := inv.sideOptions(extra)
		// With $ in names, a macro could not stand for the number of a register.
		args := slices.Concat(options, inv.dependencyTargets(source, object, options),
			[]string{"-isystem", inv.kit.include(), "-fno-dollars-in-identifiers", "-E", "-o", path},
			[]string{"-xassembler-with-cpp", source.word})
		if err := inv.run(ctx, inv.kit.gcc.path, args...); err != nil {
			return "", err
		}
	}
	text, err := os.ReadFile(path)
	return string(text), err
}
