package driver

import (
	"context"
	"fmt"
	"os"
)

var errNeedsC = fmt.Errorf("%w: it needs what C and C++ do", ErrNoToolchain)

// CheckC describes the compiler of C and C++, or says what it lacks. It builds nothing.
func (d Driver) CheckC(ctx context.Context) (string, error) {
	gcc, err := d.findWholeGCC(ctx)
	if err != nil {
		return "", err
	}
	k, home, err := d.placeKit(gcc)
	if err != nil {
		return "", err
	}
	probe, err := os.MkdirTemp("", "swrun-")
	if err != nil {
		return "", fmt.Errorf("cannot make temporary files (set TMPDIR to a writable folder): %w", err)
	}
	defer os.Remove(probe)
	found := fmt.Sprintf("GCC %d, %s", gcc.major, gcc.path)
	if k.load() == nil {
		return found, nil
	}
	if err := os.MkdirAll(string(home), 0o777); err != nil {
		return "", unusableCache(err)
	}
	return found + "; the first use builds its plugin, in about a minute", nil
}

// CheckFortran is CheckC for Fortran.
func (d Driver) CheckFortran(ctx context.Context) (string, error) {
	if _, err := d.CheckC(ctx); err != nil {
		return "", errNeedsC
	}
	gcc, _ := d.findWholeGCC(ctx)
	return gcc.tool("gfortran"), gcc.require("gfortran")
}

// CheckMPI is CheckC for MPI.
func (d Driver) CheckMPI(ctx context.Context) (string, error) {
	mpiexec, err := d.MPIExec()
	if _, lacking := d.CheckC(ctx); err == nil && lacking != nil {
		return "", errNeedsC
	}
	return mpiexec, err
}

// findWholeGCC finds one that can build the plugin.
func (d Driver) findWholeGCC(ctx context.Context) (found gcc, err error) {
	d, err = d.withDefaults()
	if err == nil {
		found, err = d.findGCC(ctx)
	}
	if err == nil {
		_, err = d.pluginHeaders(ctx, found)
	}
	return found, err
}
