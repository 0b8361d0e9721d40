package driver

import (
	"context"
	"fmt"
	"os"
)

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
	gcc, err := d.findWholeGCC(ctx)
	if err != nil {
		return "", fmt.Errorf("%w: it needs what C and C++ do", ErrNoToolchain)
	}
	return gcc.tool("gfortran"), gcc.require("gfortran")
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
