package driver

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/support/atomicfile"
)

// wrapper is a familiar command, and the arguments of swrun that it stands for.
type wrapper struct {
	name string
	args string
}

var wrappers = []wrapper{
	{"xcc.py", "cc -fopenmp"},
	{"xcxx.py", "cc --as=g++ -fopenmp"},
	{"xfort.py", "cc --as=gfortran -fopenmp"},
	{"mpixcc.py", mpiCC + " -fopenmp"},
	{"mpixcxx.py", mpiCC + asCXX + " -fopenmp"},
	{"mpixfort.py", mpiCC + asFortran + " -fopenmp"},

	{"sw5cc", firstCC}, {"sw5cc.new", firstCC}, {"sw5gcc", firstCC + " -O0"},
	{"sw5cc.old", firstCC + " -slave"}, // public Makefiles use it for CPE code, with no flag
	{"sw5CC", firstCC + asCXX}, {"sw5g++", firstCC + asCXX + " -O0"},
	{"sw5f90", firstCC + asFortran}, {"sw5gfortran", firstCC + asFortran + " -O0"},

	{"sw9gcc", secondCC}, {"sw9g++", secondCC + asCXX}, {"sw9gfortran", secondCC + asFortran},
	{"swgcc", secondCC}, {"swg++", secondCC + asCXX}, {"swgfortran", secondCC + asFortran},

	{"mpicc", mpiCC}, {"mpicxx", mpiCC + asCXX}, {"mpiCC", mpiCC + asCXX}, {"mpic++", mpiCC + asCXX},
	{"mpif90", mpiCC + asFortran}, {"mpif77", mpiCC + asFortran}, {"mpifort", mpiCC + asFortran},

	{"sw5ar", "cc --as=ar"}, {"sw9ar", "cc --as=ar"}, {"swar", "cc --as=ar"},
	{"sw5ranlib", "cc --as=ranlib"}, {"sw9ranlib", "cc --as=ranlib"}, {"swranlib", "cc --as=ranlib"},
	{"sw5ld", "cc --as=ld"}, {"sw9ld", "cc --as=ld"}, {"swld", "cc --as=ld"},

	{"bsub", "bsub"},
}

const (
	firstCC   = "cc --chip=" + firstChip
	secondCC  = "cc --chip=" + secondChip
	mpiCC     = "cc --mpi"
	asCXX     = " --as=g++"
	asFortran = " --as=gfortran"
)

// binaryTool recognises a command line for the archiver or the linker that comes with GCC.
func binaryTool(args []string) (string, bool) {
	if len(args) == 0 {
		return "", false
	}
	tool, ok := strings.CutPrefix(args[0], "--as=")
	return tool, ok && slices.Contains([]string{"ar", "ranlib", "ld"}, tool)
}

func (d Driver) runBinaryTool(ctx context.Context, tool string, args []string) error {
	gcc, err := d.findGCC(ctx)
	if err != nil {
		return err
	}
	path, err := d.output(ctx, gcc.path, "-print-prog-name="+tool)
	if err != nil {
		return err
	}
	err = d.run(ctx, path, args...)
	if err != nil {
		return cmp.Or((&invocation{Driver: d}).refuseStale(args), err)
	}
	return nil
}

const wrapperHeader = "#!/bin/sh\n# Written by swrun toolchain.\n"

func isWrapper(path string) bool { return startsWith(path, wrapperHeader) }

// Toolchain fills dir with the commands that Sunway projects call. It replaces
// only files that it wrote itself.
func (d Driver) Toolchain(dir string) error {
	d, err := d.withDefaults()
	if err != nil {
		return err
	}
	dir = resolve(d.Dir, dir)
	for _, w := range wrappers {
		path := filepath.Join(dir, w.name)
		if _, err := os.Lstat(path); err == nil && !isWrapper(path) {
			return fmt.Errorf("%s exists and is not ours; remove it or choose another folder", path)
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, w := range wrappers {
		path := filepath.Join(dir, w.name)
		script := fmt.Sprintf("%sexec %s %s \"$@\"\n", wrapperHeader, shellQuoted(d.Self), w.args)
		if err := atomicfile.Write(path, []byte(script)); err != nil {
			return err
		}
		if err := os.Chmod(path, 0o755); err != nil {
			return err
		}
	}
	return nil
}

func shellQuoted(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
