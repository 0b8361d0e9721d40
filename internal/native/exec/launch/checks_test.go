package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/sim/finding"
)

// expected is the one finding of a case, and some words that it must hold.
type expected struct {
	kind     finding.Kind
	severity finding.Severity
	says     string
}

func unset(says string) expected  { return expected{finding.UnsetRead, finding.Error, says} }
func wasted(says string) expected { return expected{finding.LostResult, finding.Warning, says} }
func store(says string) expected  { return expected{finding.OutOfBounds, finding.Error, says} }
func load(says string) expected   { return expected{finding.OutOfBounds, finding.Warning, says} }

// findsEach builds a program at two levels, and runs each case and then all the mended twins.
func findsEach(t *testing.T, file string, build string, cases map[string]expected) {
	t.Helper()
	sources, err := filepath.Abs("testdata/checks")
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(sources, file))
	if err != nil {
		t.Fatal(err)
	}
	for _, level := range []string{"-O0", "-O2"} {
		t.Run(level, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			cmd := nativetest.Command(t, dir, "sh", "-ec", build)
			cmd.Env = append(cmd.Env, "FROM="+sources, "LEVEL="+level)
			if r := nativetest.Finish(t, cmd); r.Status != 0 {
				t.Fatal(r)
			}
			if r, rec := nativetest.Simulate(t, dir, "run", "./p"); r.Status != 0 || len(rec.Findings) > 0 {
				t.Errorf("the mended twins: %v", r)
			}
			for name, want := range cases {
				marked := regexp.MustCompile(`(//|!) (\w+ )?` + name + `( \w+)?$`)
				line := 1 + slices.IndexFunc(strings.Split(string(text), "\n"), marked.MatchString)
				r, rec := nativetest.Simulate(t, dir, "run", "./p", "--", name)
				// A store past a local may damage what lies beside it.
				rec.Findings = slices.DeleteFunc(rec.Findings, func(f finding.Finding) bool {
					return f.Kind == finding.Crash && want.kind == finding.OutOfBounds
				})
				if len(rec.Findings) != 1 || !want.is(rec.Findings[0], line) {
					t.Errorf("%s: want %v at line %d, got %+v", name, want, line, rec.Findings)
				}
				if (r.Status == 3) != (want.severity == finding.Error) {
					t.Errorf("%s: %v", name, r)
				}
			}
		})
	}
}

func (e expected) is(f finding.Finding, line int) bool {
	return f.Kind == e.kind && f.Severity == e.severity && f.Line == line &&
		regexp.MustCompile(e.says).MatchString(fmt.Sprint(f.Message, f.Notes, f.Fix))
}

func TestUnsetValuesAndBoundsInC(t *testing.T) {
	t.Parallel()
	findsEach(t, "region.c", `swrun cc $LEVEL -g -fopenmp "$FROM/region.c" -o p`, map[string]expected{
		"private_scalar":    unset(`firstprivate\(scale\)`),
		"private_bound":     unset(`firstprivate\(levels\)`),
		"private_sum":       unset(`reduction\(\+:total\)`),
		"private_array":     unset(`private\(weights\)`),
		"private_argument":  unset(`private\(factor\)`),
		"one_branch":        unset(`"rate"`),
		"local_counts":      unset(`"counts"`),
		"sized_at_run_time": unset(`"column"`),
		"lost_reduction":    wasted(`map\(tofrom: sum\)`),
		"lost_answer":       wasted(`map\(tofrom: answer\)`),
		"past_global":       store(`past the end of "global", which has 8000`),
		"past_heap":         store(`8 bytes past the end of .*heap`),
		"adds_past_heap":    store(`stores to memory 8 bytes past the end`),
		"before_heap":       load(`8 bytes before the start`),
		"past_small_block":  store(`8 bytes past the end .* has 40`),
		"past_local":        load(`"row", which has 64`),
		"scatter_heap":      store(`heap`),
		"gather_global":     load(`past the end of "global"`),
		"past_by_memset":    store(`8 bytes past the end`),
	})
}

func TestUnsetValuesAndBoundsInFortran(t *testing.T) {
	t.Parallel()
	nativetest.Need(t, "gfortran")
	findsEach(t, "region.f90", `swrun cc $LEVEL -g -fopenmp "$FROM/region.f90" -o p`, map[string]expected{
		"private_scalar":      unset(`firstprivate\(scale\)`),
		"private_bound":       unset(`firstprivate\(levels\)`),
		"private_sum":         unset(`reduction\(\+:total\)`),
		"private_array":       unset(`private\(work\)`),
		"private_allocatable": unset(`private\(work\)`),
		"local_of_routine":    unset(`"heat"`),
		"lost_reduction":      wasted(`map\(tofrom: top\)`),
		"lost_sum":            wasted(`reduction\(\+:wet\)`),
		"past_allocatable":    store(`past the end of .*"h"`),
		"halo":                load(`8 bytes past the end of .*"a"`),
		"past_module_array":   store(`"flux", which has 4096`),
		"scatter":             store(`8 bytes before the start of "cells"`),
		"past_actual":         store(`"local"`),
	})
}

func TestUnsetValuesAndBoundsInLDM(t *testing.T) {
	t.Parallel()
	const build = `swrun cc -mslave -msimd $LEVEL -c "$FROM/spawn_slave.c"
		swrun cc -mhost $LEVEL -c "$FROM/spawn_host.c"
		swrun cc -mhybrid spawn_host.o spawn_slave.o -o p`
	findsEach(t, "spawn_slave.c", build, map[string]expected{
		"fresh_ldm":       unset(`ldm_malloc clears nothing`),
		"short_get":       unset(`"tile"`),
		"fresh_vectors":   unset(`"(sums|v)"`),
		"past_static":     store(`bytes past the end of "y"`),
		"past_by_pointer": store(`8 bytes past the end of .*"y"`),
		"past_ldm_block":  store(`8 bytes past the end of .*LDM heap`),
		"not_aligned":     {finding.UnalignedVector, finding.Warning, `"loose".*aligned\(64\)`},
		"large_frame": {
			finding.LDMOverflow, finding.Error, `at least 328\d\d\d bytes.*"huge" takes 320000.*"small" takes 8000`,
		},
		"large_at_run_time": {finding.LDMOverflow, finding.Error, `at least 400\d\d\d bytes.*"column" takes 400008`},
	})
}

func TestTheClauseIsNamedInSourcesThatSwrunBuilds(t *testing.T) {
	t.Parallel()
	nativetest.Need(t, "gfortran")
	_, rec := nativetest.Simulate(t, "testdata/checks", "run", "region.f90", "--", "private_scalar")
	if len(rec.Findings) != 1 || !strings.Contains(rec.Findings[0].Fix, "firstprivate(scale)") ||
		rec.Findings[0].Notes[0].File != "region.f90" {
		t.Errorf("got %+v", rec.Findings)
	}
}
