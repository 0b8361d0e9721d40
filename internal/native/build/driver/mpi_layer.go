package driver

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
)

// hideBindings keeps the program's copies of the C++ bindings' inline functions to
// itself. The library's constructors would run them before anything can be metered.
const hideBindings = "SWRUN { local: _ZN3MPI*; _ZNK3MPI*; };\n"

// mpiLayer builds the objects of ../pmpi against the installed mpi.h, once, and returns their words for a link.
func (inv *invocation) mpiLayer(ctx context.Context) (words []string, err error) {
	folders, err := inv.mpiOptions(ctx, "mpicc", "-I")
	if err != nil {
		return nil, err
	}
	folders = asSystemFolders(folders)
	builder := Driver{Dir: inv.kit.dir}
	header, err := builder.output(ctx, inv.kit.gcc.path,
		append(folders, "-E", "-dD", "-xc", "-include", "mpi.h", os.DevNull)...)
	if err != nil {
		return nil, err
	}
	home, err := inv.cacheEntry("mpi", digest(inv.kit.dir, header, hideBindings))
	if err != nil {
		return nil, err
	}
	objects := []string{home.path("layer.o"), home.path("entries.o")}
	return append(objects, "-Xlinker", "--version-script="+home.path("symbols")), home.fillOnce(ctx, func() error {
		names := slices.Compact(slices.Sorted(slices.Values(firstGroups(mpiFunction, header))))
		for name, text := range map[string]string{
			"entries.inc": "entry " + strings.Join(names, "\nentry ") + "\n", "symbols": hideBindings,
		} {
			if err := os.WriteFile(home.path(name), []byte(text), 0o666); err != nil {
				return unusableCache(err)
			}
		}
		for i, source := range []string{"pmpi/layer.c", "pmpi/entries.S"} {
			args := slices.Concat([]string{"-c", source, "-o", objects[i], "-I", home.path()}, glueBuildFlags, folders,
				extraKitFlags(), []string{"-O1"})
			if _, err := builder.output(ctx, inv.kit.gcc.path, args...); err != nil {
				return fmt.Errorf("building the layer for your MPI: %w", err)
			}
		}
		return nil
	})
}

// emptyMPI stands in where none is installed, for a program that names its header or
// module and makes no call. If it fails, the compiler will say what is missing.
func (inv *invocation) emptyMPI(ctx context.Context) []string {
	home, _ := inv.cacheEntry("mpi", digest(inv.kit.dir))
	_ = home.fillOnce(ctx, func() error {
		for name, text := range map[string]string{"mpi.h": "", "mpif.h": "", "mpi.f90": "module mpi\nend\n"} {
			if err := os.WriteFile(home.path(name), []byte(text), 0o666); err != nil {
				return err
			}
		}
		if inv.kit.gcc.has("gfortran") {
			_, err := Driver{Dir: home.path()}.output(ctx, inv.kit.gcc.path, "-fsyntax-only", "mpi.f90")
			return err
		}
		return nil
	})
	return []string{"-I" + home.path()}
}
