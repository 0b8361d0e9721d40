package crts_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/chip"
)

// build links sources of testdata into "program" in a new folder. Those with "slave" in their names are the CPEs'.
func build(t *testing.T, chip string, words ...string) (dir string) {
	t.Helper()
	nativetest.Need(t)
	dir = t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	cc := func(args ...string) {
		r := nativetest.Swrun(t, dir, append([]string{"cc", "--chip=" + chip}, args...)...)
		if r.Status != 0 || r.Stderr != "" {
			t.Fatal(r)
		}
	}
	flags, link := []string{"-O2"}, []string{"-mhybrid", "-o", "program"}
	for _, word := range words {
		side := "-mhost"
		switch {
		case word[0] == '-':
			flags = append(flags, word)
			continue
		case strings.Contains(word, "slave"):
			side = "-mslave"
		}
		cc(slices.Concat(flags, []string{side, "-c", word, "-o", word + ".o"})...)
		link = append(link, word+".o")
	}
	cc(link...)
	return dir
}

// passes runs a program that checks its own results.
func passes(t *testing.T, dir, command string, flags ...string) *record.Record {
	t.Helper()
	r, rec := nativetest.Simulate(t, dir, command, append(flags, "./program")...)
	if r.Status != 0 || r.Stdout != "ok\n" || len(rec.Findings) > 0 {
		t.Fatal(r)
	}
	return rec
}

// lineOf is the first line of a file of testdata that ends in the given text.
func lineOf(t *testing.T, file, ending string) int {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", file))
	if err != nil {
		t.Fatal(err)
	}
	return 1 + slices.IndexFunc(strings.Split(string(text), "\n"), func(line string) bool {
		return strings.HasSuffix(line, ending)
	})
}

func kernel(t *testing.T, rec *record.Record, name string) record.Kernel {
	t.Helper()
	i := slices.IndexFunc(rec.Kernels, func(k record.Kernel) bool { return k.Name == name })
	if i < 0 {
		t.Fatalf("no kernel %q among %+v", name, rec.Kernels)
	}
	return rec.Kernels[i]
}

func TestTheSW26010prosInterface(t *testing.T) {
	t.Parallel()
	dir := build(t, "sw26010pro", "-Wall", "-Wno-char-subscripts", "pro_host.c", "pro_slave.c")
	rec := passes(t, dir, "run", "--groups=2", "--ldm-share-size=4", "--ldm-share-mode=4", "--cross-size=3")
	k := kernel(t, rec, "storage")
	if k.Calls != 2 || k.File != "pro_slave.c" || k.Line != lineOf(t, k.File, "void storage(void *second) {") {
		t.Errorf("the ledger has %+v", k)
	}
	if spawn := chip.Default().Sync.SpawnNS / 1e9; k.Seconds < 2*spawn*0.99 {
		t.Errorf("two spawns on one group take %g s, but one costs %g", k.Seconds, spawn)
	}
	if bytes := kernel(t, rec, "strides").DMABytes; bytes != 2*64*64*8 {
		t.Errorf("a copy of 32 KB moves %d bytes by DMA", bytes)
	}
	if strings.Contains(fmt.Sprint(rec.Libraries), "athread") || len(rec.Warnings) != 1 ||
		!strings.Contains(rec.Warnings[0], "-cross_size") {
		t.Errorf("libraries: %v; warnings: %v", rec.Libraries, rec.Warnings)
	}
}

func TestAConstructorInLDMIsAWarning(t *testing.T) {
	t.Parallel()
	dir := nativetest.Dir(t, map[string]string{
		"tile.cpp": "struct Tile { double cells[8]; int n; Tile(); };\n__thread_local Tile tile;\n",
	})
	r := nativetest.Swrun(t, dir, "cc", "--chip=sw26010pro", "-mslave", "-include", "slave.h", "-c", "tile.cpp")
	if r.Status != 0 || !strings.Contains(r.Stderr, "tile.cpp:2:") || !strings.Contains(r.Stderr, "no CPE runs") {
		t.Error(r)
	}
}

func TestTheSW26010sInterface(t *testing.T) {
	t.Parallel()
	dir := build(t, "sw26010", "old_host.c", "old_slave.c")
	rec := passes(t, dir, "run")
	if k := kernel(t, rec, "modes"); k.Causes.Transfer < k.Causes.Compute {
		t.Errorf("polling for transfers is booked as %+v", k.Causes)
	}
	r := nativetest.Swrun(t, dir, "cc", "--chip=sw26010", "-mslave", "-c", "faults_slave.c")
	if r.Status == 0 || !strings.Contains(r.Stderr, "the SW26010 has no CRTS") {
		t.Error(r)
	}
}

func TestWhatAChipLacksIsRefused(t *testing.T) {
	t.Parallel()
	for chip, c := range map[string]struct{ call, message string }{
		"sw26010pro": {`asm volatile("putr %0, 1" : : "r"(1L))`,
			"slave.c:2: the sw26010pro has no register communication"},
		"sw26010": {`swrun_rma(0, 0, 0, 8, 1, 0, 0)`, "slave.c:2: the sw26010 has no RMA"},
	} {
		dir := nativetest.Dir(t, map[string]string{
			"host.c": "#include <athread.h>\nvoid slave_f();\nint main() { athread_init(); athread_spawn(f, 0); " +
				"return athread_join(); }\n",
			"slave.c": "#include <slave.h>\nvoid f(void) { " + c.call + "; }\n",
		})
		r := nativetest.Swrun(t, dir, "run", "--chip", chip, "host.c", "--slave", "slave.c")
		if r.Status != 2 || !strings.Contains(r.Stderr, c.message) {
			t.Errorf("on the %s: %v", chip, r)
		}
	}
}

func TestFortran(t *testing.T) {
	t.Parallel()
	nativetest.Need(t, "gfortran")
	kernel(t, passes(t, build(t, "sw26010pro", "host.f90", "-fmodule-ldm", "module_slave.f90", "slave.f90"),
		"run"), "double")
}

func TestSpawnsMixWithTargetRegionsAndHaveABaseline(t *testing.T) {
	t.Parallel()
	rec := passes(t, build(t, "sw26010pro", "mixed_slave.cpp", "-fopenmp", "mixed.c"), "amdahl")
	k := kernel(t, rec, "twice")
	// The MPE must at least load and store every element once.
	const leastSeconds = 2 * 64 * 64 / 4 / 2.1e9
	if len(rec.Kernels) != 2 || k.Calls != 2 || k.BaselineSeconds < leastSeconds ||
		k.BaselineSeconds > 50*leastSeconds {
		t.Errorf("the kernels are %+v", rec.Kernels)
	}
	if len(rec.Warnings) != 0 {
		t.Errorf("the warnings are %q", rec.Warnings)
	}
}
