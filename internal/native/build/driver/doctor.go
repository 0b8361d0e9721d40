package driver

import (
	"context"
	"fmt"
	"os"
)

var errNeedsC = fmt.Errorf("%w: it needs what C and C++ do", ErrNoToolchain)

// CheckC describes the compiler of C and C++, or says what it lacks. It builds nothing.
func (d Driver) CheckC(ctx context.Context) (string, error) {
	gcc, hasPlugin, err := d.checkBuilding(ctx)
	if err != nil {
		return "", err
	}
	found := fmt.Sprintf("GCC %d, %s", gcc.major, gcc.path)
	if !hasPlugin {
		found += "; the first use builds its plugin, in about a minute"
	}
	return found, nil
}

// CheckFortran is CheckC for Fortran.
func (d Driver) CheckFortran(ctx context.Context) (string, error) {
	gcc, _, err := d.checkBuilding(ctx)
	if err != nil {
		return "", errNeedsC
	}
	return gcc.tool("gfortran"), gcc.require("gfortran")
}

// CheckMPI is CheckC for MPI.
func (d Driver) CheckMPI(ctx context.Context) (string, error) {
	mpiexec, err := d.MPIExec()
	if err != nil {
		return "", err
	}
	if _, _, err := d.checkBuilding(ctx); err != nil {
		return "", errNeedsC
	}
	return mpiexec, nil
}

// checkBuilding looks for what every build needs: a GCC, temporary files and the cache.
func (d Driver) checkBuilding(ctx context.Context) (found gcc, hasPlugin bool, err error) {
	found, err = d.findWholeGCC(ctx)
	if err != nil {
		return found, false, err
	}
	k, home, err := d.placeKit(found)
	if err != nil {
		return found, false, err
	}
	probe, err := os.MkdirTemp("", "swrun-")
	if err != nil {
		return found, false, fmt.Errorf("cannot make temporary files (set TMPDIR to a writable folder): %w", err)
	}
	defer os.Remove(probe)
	if k.load() == nil {
		return found, true, nil
	}
	if err := os.MkdirAll(string(home), 0o777); err != nil {
		return found, false, unusableCache(err)
	}
	return found, false, nil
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
