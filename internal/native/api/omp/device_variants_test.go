package omp_test

import (
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

func TestVariantsFollowTheDevice(t *testing.T) {
	nativetest.Need(t, "gfortran")
	t.Parallel()
	for file, want := range map[string]string{"device_variants.c": "121 21 41 22\n", "device_variants.f90": "11 1\n"} {
		r := run(t, "", "amdahl "+file)
		if r.Stdout != want || r.Status != 0 || strings.Contains(r.Stderr, "The baseline") {
			t.Errorf("%s: %v", file, r)
		}
	}
}
