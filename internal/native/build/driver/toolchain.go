package driver

import (
	"fmt"
	"maps"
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

var compilers = []wrapper{
	{"xcc.py", "cc -fopenmp"},
	{"xcxx.py", "cc --as=g++ -fopenmp"},
	{"xfort.py", "cc --as=gfortran -fopenmp"},
	{"mpixcc.py", mpiCC + " -fopenmp"},
	{"mpixcxx.py", mpiCC + asCXX + " -fopenmp"},
	{"mpixfort.py", mpiCC + asFortran + " -fopenmp"},

	{"sw5cc", firstCC}, {"sw5cc.new", firstCC}, {"sw5gcc", firstGCC},
	{"sw5cc.old", firstCC + " -slave"}, // public Makefiles use it for CPE code, with no flag
	{"sw5CC", firstCC + asCXX}, {"sw5g++", firstGCC + asCXX},
	{"sw5f90", firstCC + asFortran}, {"sw5gfortran", firstGCC + asFortran},
	{"swgcc453", firstGCC}, {"swg++453", firstGCC + asCXX},
	{"swgfortran453", firstGCC + asFortran}, {"swld453", firstCC}, {"swld453-fort", firstCC},

	{"sw9gcc", secondCC}, {"sw9g++", secondCC + asCXX}, {"sw9gfortran", secondCC + asFortran},
	{"swgcc", secondCC}, {"swg++", secondCC + asCXX}, {"swgfortran", secondCC + asFortran},
	{"swcc", secondCC}, {"swCC", secondCC + asCXX}, {"swf90", secondCC + asFortran},

	{"mpicc", mpiCC}, {"mpicxx", mpiCC + asCXX}, {"mpiCC", mpiCC + asCXX}, {"mpic++", mpiCC + asCXX},
	{"mpif90", mpiCC + asFortran}, {"mpif77", mpiCC + asFortran}, {"mpifort", mpiCC + asFortran},
	{"mpiswgcc", mpiCC}, {"mpiswg++", mpiCC + asCXX}, {"mpiswgfortran", mpiCC + asFortran},

	{"swacc", openACC}, {"swaCC", openACC + asCXX}, {"swafort", openACC + asFortran},
	{"swucxx", secondCC + asCXX + " -mhybrid-coding"},
}

// wrappers are all the commands.
func wrappers() []wrapper {
	all := append(slices.Clone(compilers), wrapper{"bsub", "bsub"}, wrapper{"ldmreport", "cc --as=ldmreport"})
	for _, prefix := range []string{"sw", "sw5", "sw9"} {
		for _, tool := range append(slices.Clone(binaryTools), "strip") {
			all = append(all, wrapper{prefix + tool, "cc --as=" + tool})
		}
	}
	for _, tool := range slices.Sorted(maps.Keys(idleUtilities)) {
		if tool != "strip" { // which would hide the host's own
			all = append(all, wrapper{tool, "cc --as=" + tool})
		}
	}
	return all
}

const (
	firstCC   = "cc --chip=" + firstChip
	firstGCC  = firstCC + " --gnu -O0"
	secondCC  = "cc --chip=" + secondChip
	mpiCC     = "cc --mpi"
	openACC   = "cc --mpi --openacc"
	asCXX     = " --as=g++"
	asFortran = " --as=gfortran"
)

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
	for _, w := range wrappers() {
		path := filepath.Join(dir, w.name)
		if _, err := os.Lstat(path); err == nil && !isWrapper(path) {
			return fmt.Errorf("%s exists and is not ours; remove it or choose another folder", path)
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, w := range wrappers() {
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
