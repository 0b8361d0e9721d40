package driver

import (
	"context"
	"debug/elf"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/swrun/swrun/internal/native"
)

var (
	pluginBuildFlags = strings.Fields("-std=gnu++17 -O1 -fno-rtti -fPIC -Iplugin -Iglue")
	glueBuildFlags   = strings.Fields("-std=gnu11 -O2 -fPIC -fstack-clash-protection -fvisibility=hidden -D_GNU_SOURCE -Iglue -Iglue/include")
)

func extraKitFlags() []string { return strings.Fields(os.Getenv("SWRUN_KIT_FLAGS")) }

// unit is one run of the compiler in the kit's folder.
type unit struct {
	tool, source string
	flags        []string
}

func (u unit) object() string { return u.source + ".o" }

func (d Driver) buildKit(ctx context.Context, k kit) error {
	headers, err := d.pluginHeaders(ctx, k.gcc)
	if err != nil {
		return err
	}
	if err := os.CopyFS(k.dir, native.Sources); err != nil {
		return unusableCache(err)
	}
	if err := os.MkdirAll(k.include(), 0o777); err != nil {
		return err
	}
	d.Dir = k.dir
	plugin, err := k.pluginUnits(headers)
	if err != nil {
		return err
	}
	glue := k.glueUnits()
	if err := d.compileUnits(ctx, slices.Concat(plugin, glue)); err != nil {
		return fmt.Errorf("building the plugin and glue for %s: %w", k.gcc.path, err)
	}
	if _, err := d.output(ctx, k.gcc.tool("g++"), append([]string{"-shared", "-o", k.plugin()}, objectsOf(plugin)...)...); err != nil {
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
	dir, err := d.output(ctx, gcc.path, "-print-file-name=plugin")
	if err != nil {
		return "", err
	}
	headers := filepath.Join(dir, "include")
	if _, err := os.Stat(filepath.Join(headers, "gcc-plugin.h")); err != nil {
		return "", missing(gcc.path+" has no plugin headers", fmt.Sprintf("gcc-%d-plugin-dev", gcc.major))
	}
	if _, err := d.output(ctx, gcc.path, "-E", "-xc", "-include", "gmp.h", os.DevNull); err != nil {
		return "", missing("gmp.h, which GCC's plugin headers need, was not found", "libgmp-dev")
	}
	return headers, nil
}

// pluginUnits joins each folder of the plugin into one translation unit, for
// reading GCC's headers takes longer than compiling our code.
func (k kit) pluginUnits(headers string) ([]unit, error) {
	var units []unit
	for _, dir := range slices.Compact(mapped(embedded("plugin/*.cc", "plugin/*/*.cc"), path.Dir)) {
		var text strings.Builder
		for _, source := range embedded(dir + "/*.cc") {
			fmt.Fprintf(&text, "#include %q\n", source)
		}
		u := unit{k.gcc.tool("g++"), path.Base(dir) + ".cc", append([]string{"-isystem", headers}, pluginBuildFlags...)}
		if err := os.WriteFile(filepath.Join(k.dir, u.source), []byte(text.String()), 0o666); err != nil {
			return nil, err
		}
		units = append(units, u)
	}
	return units, nil
}

func (k kit) glueUnits() []unit {
	var units []unit
	for _, source := range embedded("glue/*.[cS]", "glue/*/*.[cS]") {
		units = append(units, unit{k.gcc.path, source, glueBuildFlags})
	}
	if k.gcc.has("gfortran") {
		for _, source := range embedded("glue/modules/*.[fF]90") {
			units = append(units, unit{k.gcc.path, source, []string{"-O2", "-fPIC", "-frecursive", "-Jglue/include"}})
		}
	}
	return units
}

func (d Driver) compileUnits(ctx context.Context, units []unit) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU() + 1)
	for _, u := range units {
		group.Go(func() error {
			_, err := d.output(ctx, u.tool, slices.Concat([]string{"-c", u.source, "-o", u.object()}, u.flags, extraKitFlags())...)
			return err
		})
	}
	return group.Wait()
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

func embedded(patterns ...string) []string {
	var paths []string
	for _, pattern := range patterns {
		matches, _ := fs.Glob(native.Sources, pattern) // only a malformed pattern fails
		paths = append(paths, matches...)
	}
	return paths
}

func objectsOf(units []unit) []string { return mapped(units, unit.object) }

func mapped[T any](items []T, f func(T) string) []string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = f(item)
	}
	return words
}
