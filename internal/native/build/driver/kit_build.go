package driver

import (
	"context"
	"debug/elf"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/native/build"
)

func (d Driver) buildKit(ctx context.Context, k kit) error {
	headers, err := d.pluginHeaders(ctx, k.gcc)
	if err != nil {
		return err
	}
	if err := os.CopyFS(k.dir, build.Sources); err != nil {
		return unusableCache(err)
	}
	if err := os.MkdirAll(k.include(), 0o777); err != nil {
		return err
	}
	plugin, err := k.pluginUnits(headers)
	if err != nil {
		return err
	}
	glue := k.glueUnits()
	if err := d.compileUnits(ctx, k, slices.Concat(plugin, glue)); err != nil {
		return fmt.Errorf("building the plugin and glue for %s: %w", k.gcc.path, err)
	}
	d.Dir = k.dir
	link := append([]string{"-shared", "-o", k.plugin()}, objectsOf(plugin)...)
	if _, err := d.output(ctx, k.gcc.pluginCompiler(), link...); err != nil {
		return err
	}
	if err := d.archive(ctx, k.gcc, k.glue(), objectsOf(glue)...); err != nil {
		return err
	}
	return k.writeManifest(objectsOf(glue))
}

func (d Driver) pluginHeaders(ctx context.Context, gcc gcc) (string, error) {
	if err := gcc.require("g++"); err != nil {
		return "", err
	}
	if gcc.headers == "" {
		return "", gcc.lacks(gcc.path + " has no plugin headers")
	}
	probe := append(extraKitFlags(), "-E", "-xc", "-include", "gmp.h", os.DevNull)
	if _, err := d.output(ctx, gcc.pluginCompiler(), probe...); err != nil {
		return "", gcc.lacks("gmp.h, which GCC's plugin headers need, was not found")
	}
	return gcc.headers, nil
}

func (d Driver) archive(ctx context.Context, gcc gcc, archive string, objects ...string) error {
	ar, err := d.output(ctx, gcc.path, "-print-prog-name=ar")
	if err == nil {
		_, err = d.output(ctx, ar, append([]string{"qcsD", archive}, objects...)...)
	}
	return err
}

// writeManifest notes what a link must know about the glue's symbols.
func (k kit) writeManifest(objects []string) error {
	for _, object := range objects {
		symbols, err := definedSymbols(filepath.Join(k.dir, object))
		if err != nil {
			return err
		}
		for _, symbol := range symbols {
			k.Defined = append(k.Defined, symbol.Name)
			if wrapped, ok := strings.CutPrefix(symbol.Name, "__wrap_"); ok {
				k.Wrapped = append(k.Wrapped, wrapped)
			}
			if strings.HasPrefix(symbol.Name, "swrun_") && elf.ST_VISIBILITY(symbol.Other) == elf.STV_DEFAULT {
				k.Linked = append(k.Linked, symbol.Name)
			}
		}
	}
	slices.Sort(k.Defined)
	manifest, err := json.Marshal(k)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(k.dir, kitManifest), manifest, 0o666)
}

func definedSymbols(object string) ([]elf.Symbol, error) {
	file, err := elf.Open(object)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	symbols, err := file.Symbols()
	return slices.DeleteFunc(symbols, func(s elf.Symbol) bool {
		return s.Section == elf.SHN_UNDEF || elf.ST_BIND(s.Info) == elf.STB_LOCAL
	}), err
}

func mapped[T any](items []T, f func(T) string) []string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = f(item)
	}
	return words
}
