package omp_test

import (
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

func TestTheMPEGoesOnBesideNowait(t *testing.T) {
	nativetest.Need(t, "gfortran")
	t.Parallel()
	for _, command := range []string{"run nowait.c", "amdahl nowait.f90", "run --groups 2 nowait.f90"} {
		if r := run(t, "", command); r.Stdout != "done\n" || r.Status != 0 {
			t.Errorf("%s: %v", command, r)
		}
	}
	if r := run(t, "", "run nowait.c -- race"); r.Status != 3 || !strings.Contains(r.Stderr, "data-race") {
		t.Errorf("the MPE read what the region wrote: %v", r)
	}
}
