package crts_test

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/sim/finding"
)

func TestTheRuntimesOtherCalls(t *testing.T) {
	t.Parallel()
	dir := build(t, "sw26010pro", "-Wall", "-Wno-char-subscripts", "calls_host.c", "calls_slave.c")
	r, rec := nativetest.Simulate(t, dir, "run", "--groups=2", "--cross-size=6", "--priv-size=2",
		"--ldm-share-size=4", "--ldm-share-mode=1", "./program")
	if r.Status != 0 || r.Stdout != "ok\n" {
		t.Fatal(r)
	}
	// Each of four globals holds an LDM address, which is worth a warning and no more.
	if len(rec.Findings) != 4 || slices.ContainsFunc(rec.Findings, func(f finding.Finding) bool {
		return f.Kind != finding.LatentRace || !strings.Contains(f.Message, "the same LDM address")
	}) {
		t.Error(r)
	}
	for _, warning := range []string{"quick runs beside held", "-priv_size", "one part in 3", "-mdynamic"} {
		if !strings.Contains(strings.Join(rec.Warnings, "\n"), warning) {
			t.Errorf("no warning says %q: %q", warning, rec.Warnings)
		}
	}
	r = nativetest.Swrun(t, dir, "run", "--ldm-share-size=4", "./program", "--", "register")
	if r.Status != 2 || !strings.Contains(r.Stderr, "swrun does not serve RFPCR") {
		t.Error(r)
	}
}

func TestTheProcessesOfAChipShareIt(t *testing.T) {
	t.Parallel()
	nativetest.Need(t, "mpicc", "mpiexec")
	for name, flags := range map[string][]string{"alone": nil, "with MPI": {"--mpi", "-DWITH_MPI"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := build(t, "sw26010pro", append(flags, "-Wno-char-subscripts", "chip_host.c", "chip_slave.c")...)
			twoChips := []string{"--ranks=4", "--ranks-per-chip=2", "--cross-size=1", "./program", "--", "2"}
			r, first := nativetest.Simulate(t, dir, "run", twoChips...)
			if r.Status != 0 || r.Stdout != "ok\n" || len(first.Findings)+len(first.Unrepeatable) > 0 {
				t.Fatal(r)
			}
			if _, again := nativetest.Simulate(t, dir, "run", twoChips...); !reflect.DeepEqual(first, again) {
				t.Error("two runs with barriers differ")
			}

			locking := nativetest.Command(t, dir, "swrun", "bsub", "-n", "3", "-cross_size", "1", "./program", "3")
			locking.Env = append(locking.Env, "LOCKS=1")
			if r := nativetest.Finish(t, locking); r.Status != 0 || r.Stdout != "ok\n" ||
				!strings.Contains(r.Stderr, "in which they come on the host") {
				t.Error(r)
			}

			for mistake, kind := range map[string]finding.Kind{"skip": finding.Deadlock, "crash": finding.Crash} {
				r, rec := nativetest.Simulate(t, dir, "run", "--ranks=2", "./program", "--", "2", mistake)
				if r.Status != 3 || len(rec.Findings) != 1 || rec.Findings[0].Kind != kind {
					t.Errorf("%s: %v", mistake, r)
				}
			}
		})
	}
}

func TestSWGOMPAsPortsUseIt(t *testing.T) {
	t.Parallel()
	nativetest.Need(t, "gfortran")
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	r, rec := nativetest.Simulate(t, dir, "amdahl", "swgomp.c", "swgomp.f90", "swgomp_entry.f90")
	if r.Status != 0 || r.Stdout != "ok\n" || len(rec.Findings)+len(rec.Warnings) > 0 || len(rec.Kernels) != 2 {
		t.Fatal(r)
	}
	if bytes := rec.Kernels[0].DMABytes + rec.Kernels[1].DMABytes; bytes != 3*64*64 {
		t.Errorf("three copies of 4 KB move %d bytes by DMA", bytes)
	}
}
