package driver

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/swrun/swrun/internal/native/build"
	"github.com/swrun/swrun/internal/native/build/arch"
	"github.com/swrun/swrun/internal/support/atomicfile"
)

var (
	pluginBuildFlags = strings.Fields("-std=gnu++17 -O1 -fno-rtti -fPIC -Iplugin -Iglue -I" + archFolder())
	glueBuildFlags   = strings.Fields("-std=gnu11 -O2 -fPIC -fstack-clash-protection -fvisibility=hidden " +
		"-D_GNU_SOURCE -Iglue -Iglue/include -I" + archFolder() + " " +
		strings.Join(slices.Concat(arch.Host().Flags, arch.Host().CFlags), " "))
)

func archFolder() string { return "arch/" + arch.Host().Name }

func extraKitFlags() []string { return strings.Fields(os.Getenv("SWRUN_KIT_FLAGS")) }

// unit is one run of the compiler in the kit's folder.
type unit struct {
	tool, source string
	flags        []string
	reads        []string // the embedded files that it may read; nil if it makes more than its object
}

func (u unit) object() string { return u.source + ".o" }

// pluginUnits joins each folder of the plugin into one translation unit, for
// reading GCC's headers takes longer than compiling our code.
func (k kit) pluginUnits(headers string) ([]unit, error) {
	var units []unit
	ours := embedded("plugin/*.h", "plugin/*/*.h", "glue/*.h", archFolder()+"/processor.h")
	for _, dir := range slices.Compact(mapped(embedded("plugin/*.cc", "plugin/*/*.cc"), path.Dir)) {
		var text strings.Builder
		sources := embedded(dir + "/*.cc")
		for _, source := range sources {
			fmt.Fprintf(&text, "#include %q\n", source)
		}
		u := unit{
			k.gcc.pluginCompiler(), path.Base(dir) + ".cc",
			append([]string{"-isystem", headers}, pluginBuildFlags...), slices.Concat(sources, ours),
		}
		if err := os.WriteFile(filepath.Join(k.dir, u.source), []byte(text.String()), 0o666); err != nil {
			return nil, err
		}
		units = append(units, u)
	}
	return units, nil
}

func (k kit) glueUnits() []unit {
	var units []unit
	headers := embedded("glue/*.h", "glue/*/*.h", "glue/include/swrun/*.h", archFolder()+"/floating.h")
	for _, source := range embedded("glue/*.[cS]", "glue/*/*.[cS]", archFolder()+"/*.S") {
		units = append(units, unit{k.gcc.path, source, glueBuildFlags, append([]string{source}, headers...)})
	}
	if k.gcc.has("gfortran") {
		for _, source := range embedded("glue/modules/*.[fF]90") {
			units = append(units, unit{
				k.gcc.path, source,
				append([]string{"-O2", "-fPIC", "-frecursive", "-Jglue/include"}, arch.Host().Flags...), nil,
			})
		}
	}
	return units
}

func (d Driver) compileUnits(ctx context.Context, k kit, units []unit) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU() + 1)
	for _, u := range units {
		group.Go(func() error { return d.compileUnit(ctx, k, u) })
	}
	return group.Wait()
}

// compileUnit keeps each object in the cache, so that a new kit costs only what has changed.
func (d Driver) compileUnit(ctx context.Context, k kit, u unit) error {
	args := slices.Concat([]string{"-c", u.source, "-o", u.object()}, u.flags, extraKitFlags())
	compile := func() error {
		_, err := Driver{Dir: k.dir}.output(ctx, u.tool, args...)
		return err
	}
	if u.reads == nil {
		return compile()
	}
	sources := digestEmbedded(func(file string) bool { return slices.Contains(u.reads, file) })
	home, err := d.cacheEntry("objects", digest(append(args, u.tool, k.gcc.identity, sources)...))
	if err != nil {
		return err
	}
	kept, object := home.path("object.o"), filepath.Join(k.dir, u.object())
	return home.whileLocked(ctx, func() error {
		if copyFile(object, kept) == nil {
			return nil
		}
		if err := compile(); err != nil {
			return err
		}
		return copyFile(kept, object)
	})
}

func copyFile(to, from string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return atomicfile.Write(to, content)
}

// digestEmbedded digests the names and contents of some of the embedded files.
func digestEmbedded(wanted func(file string) bool) string {
	var parts []string
	_ = fs.WalkDir(build.Sources, ".", func(file string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && wanted(file) {
			content, _ := build.Sources.ReadFile(file) // embedded files cannot fail
			parts = append(parts, file, string(content))
		}
		return nil
	})
	return digest(parts...)
}

func embedded(patterns ...string) []string {
	var paths []string
	for _, pattern := range patterns {
		matches, _ := fs.Glob(build.Sources, pattern) // only a malformed pattern fails
		paths = append(paths, matches...)
	}
	return paths
}

func objectsOf(units []unit) []string { return mapped(units, unit.object) }
