package simd_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/sim/finding"
)

func TestFortransVectorsAgreeWithArraysAndCostOneInstruction(t *testing.T) {
	t.Parallel()
	nativetest.Need(t, "gfortran")
	const want = "MPE 36 4000.0  300.0   20.0    1.0\n    1.0   20.0  300.0 4000.0\n" +
		"CPE 36   1.   1.  10.  20.  10.  20.  10.  20.\n"
	result := nativetest.Swrun(t, "testdata/fortran", "run", "host.F90", "--slave", "slave.F90")
	timing, ok := strings.CutPrefix(result.Stdout, want)
	if !ok || result.Status != 0 {
		t.Fatal(result)
	}
	var cycles int
	var sum float64
	_, err := fmt.Sscan(timing, &cycles, &sum)
	if cpe := loadChip(t, pro).CPE; err != nil || sum != 20000 || cycles < cpe.FloatCycles ||
		cycles > cpe.FloatCycles+cpe.BranchCycles {
		t.Errorf("a trip's cycles and the sum are %q", timing)
	}
}

func TestFixedFormFortranIsCheckedAtItsOwnLines(t *testing.T) {
	t.Parallel()
	nativetest.Need(t, "gfortran")
	files := []string{"spawn.f90", "--slave", "fixed.f"}
	result, rec := nativetest.Simulate(t, "testdata/fortran", "run", files...)
	if f := rec.Findings; result.Stdout != "  5.0 10.0\n" || len(f) != 1 || f[0].Kind != finding.UnalignedVector ||
		f[0].File != "fixed.f" || f[0].Line != 9 {
		t.Error(result)
	}
	result, rec = nativetest.Simulate(t, "testdata/fortran", "run", append(files, "--", "shifted")...)
	if !slices.ContainsFunc(rec.Findings, func(f finding.Finding) bool {
		return f.Kind == finding.Crash && f.Line == 6 && strings.Contains(f.Message, "8 bytes past a multiple of 64")
	}) {
		t.Error(result)
	}
}
