package omp_test

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

func TestVariantsFollowTheDevice(t *testing.T) {
	nativetest.Need(t, "gfortran")
	t.Parallel()
	wants := map[string]string{"device_variants.c": "121 21 41 22\n", "device_variants.f90": "11 1\n"}
	gcc := nativetest.Command(t, ".", cmp.Or(os.Getenv("SWRUN_GCC"), "gcc"), "-v")
	if !strings.Contains(nativetest.Finish(t, gcc).Stderr, "--enable-offload-targets") { // it drops those for nohost
		for file := range wants {
			if r := run(t, "", "run "+file); r.Status != 2 || !strings.Contains(r.Stderr, "without offloading") {
				t.Errorf("%s: %v", file, r)
			}
		}
		return
	}
	for file, want := range wants {
		r := run(t, "", "amdahl "+file)
		if r.Stdout != want || r.Status != 0 || strings.Contains(r.Stderr, "The baseline") {
			t.Errorf("%s: %v", file, r)
		}
	}
}
