package omp_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/record"
)

func warns(r *record.Record, words string) bool {
	return slices.ContainsFunc(r.Warnings, func(warning string) bool { return strings.Contains(warning, words) })
}

func TestExamplesAreRightAndBookedByLine(t *testing.T) {
	nativetest.Need(t, "gfortran")
	for _, example := range []struct {
		file, routine string
		lines         []int
	}{
		{"heat.f90", "heat", []int{43}},
		{"dispatch.f90", "dispatch", []int{72}},
		{"columns.f90", "columns", []int{15, 34}},
		{"teams.c", "main", []int{13, 19}},
	} {
		t.Run(example.file, func(t *testing.T) {
			t.Parallel()
			result, r := nativetest.Simulate(t, "../../../../examples/openmp", "amdahl", example.file)
			if result.Stdout != "ok\n" || result.Status != 0 || len(r.Findings) > 0 || r.Speedup <= 1 {
				t.Fatal(result)
			}
			var lines []int
			for _, k := range r.Kernels {
				lines = append(lines, k.Line)
				if k.File != example.file || !strings.HasPrefix(k.Name, example.routine+":") || k.BaselineSeconds == 0 {
					t.Errorf("kernel %+v", k)
				}
			}
			if !slices.Equal(lines, example.lines) {
				t.Errorf("regions at lines %v, want %v", lines, example.lines)
			}
			if warns(r, "baseline") {
				t.Errorf("warnings: %q", r.Warnings)
			}
		})
	}
}
