package assembly_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/native/build/assembly"
	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/sim/finding"
)

// build compiles files of testdata for the MPE and for CPEs, and returns the program.
func build(t testing.TB, flags, host, slave string) string {
	t.Helper()
	dir := t.TempDir()
	cc := func(args ...string) {
		t.Helper()
		result := nativetest.Swrun(t, "testdata", slices.Concat(strings.Fields("cc -msimd "+flags), args)...)
		if result.Status != 0 || result.Stderr != "" {
			t.Fatal(args, result)
		}
	}
	link := []string{"-mhybrid", "-o", filepath.Join(dir, "program")}
	for i, sources := range []string{host, slave} {
		for source := range strings.FieldsSeq(sources) {
			side := []string{"-mhost", "-mslave"}[i]
			link = append(link, filepath.Join(dir, source+side+".o"))
			cc(side, "-c", source, "-o", link[len(link)-1])
		}
	}
	cc(link...)
	return filepath.Join(dir, "program")
}

func TestInstructionsAgreeWithC(t *testing.T) {
	t.Parallel()
	for flags, want := range map[string]string{
		"--chip=sw26010 -O0":    "MPE: 69 checks\nCPE: 72 checks\n",
		"--chip=sw26010pro -O1": "MPE: 69 checks\nCPE: 70 checks\n",
	} {
		program := build(t, flags, "host.c routines.S", "slave.c routines.S")
		if result := nativetest.Swrun(t, "testdata", "run", program); result.Status != 0 || result.Stdout != want {
			t.Error(flags, result)
		}
	}
}

func lineWith(t *testing.T, file, text string) int {
	t.Helper()
	source, err := os.ReadFile(filepath.Join("testdata", file))
	if err != nil {
		t.Fatal(err)
	}
	before, _, _ := strings.Cut(string(source), text)
	return 1 + strings.Count(before, "\n")
}

func TestKernelsArePricedAsWrittenAndChecked(t *testing.T) {
	t.Parallel()
	program := build(t, "--chip=sw26010", "kernels_host.c", "kernels.c kernels.S")

	// A load takes 4 cycles and a multiply-add 7. Two instructions issue together, and in order.
	result := nativetest.Swrun(t, "testdata", "run", "--set", "cpe.branch_cycles=0", program, "--", "0")
	if want := "9.0 6.0 7.0 5.0\n"; result.Status != 0 || result.Stdout != want {
		t.Errorf("want %q cycles a trip: %v", want, result)
	}

	for i, want := range []struct {
		kind       finding.Kind
		file, text string
	}{
		{finding.DataRace, "kernels.S", "the race"},
		{finding.Crash, "kernels.S", "the fault"},
		{finding.DataRace, "kernels.c", "the race"},
	} {
		result, r := nativetest.Simulate(t, "testdata", "run", program, "--", fmt.Sprint(i+1))
		place := finding.Position{File: want.file, Line: lineWith(t, want.file, want.text)}
		if len(r.Findings) != 1 || r.Findings[0].Kind != want.kind || r.Findings[0].Position != place {
			t.Errorf("want a %s at %v: %v", want.kind, place, result)
		}
	}
}

func TestBadFilesAreRefusedAtTheirLines(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"nop\n.macro m\nnop":                     "k.s:2: this .macro has no end",
		".macro m\nm\n.endm\nm":                  "k.s:2: macros may be nested 32 deep",
		"\ufeff/* a\r\n b */\r\nf: nop\r\n":      `k.s:3: nothing can reach the instruction "nop"`,
		".data\n# 7 \"other.h\"\nnop":            "other.h:7: the instruction",
		"nop\n.section .tdata_local\nx: .skip 8": "k.s:3: swrun cannot place x in LDM",
		".globl a.b\na.b: ret":                   "k.s:2: the routine a.b needs a name",
	} {
		if _, err := assembly.ToC("k.s", text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

// BenchmarkAssemblyAgainstIntrinsics reports the least CPU time of simulating
// a kernel in assembly, as a multiple of that of the same kernel in intrinsics.
func BenchmarkAssemblyAgainstIntrinsics(b *testing.B) {
	program := build(b, "--chip=sw26010 -O3", "kernels_host.c", "speed.c")
	least, outputs := [2]float64{math.Inf(1), math.Inf(1)}, [2]string{}
	for b.Loop() {
		for i := range least {
			cmd := nativetest.Command(b, "testdata", "swrun", "run", program, "--", fmt.Sprint(i))
			result := nativetest.Finish(b, cmd)
			outputs[i] = result.Stdout
			if result.Status != 0 || outputs[i] != outputs[0] {
				b.Fatalf("want %q: %v", outputs[0], result)
			}
			least[i] = min(least[i], (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds())
		}
	}
	b.ReportMetric(least[1]*1e9, "ns/op")
	b.ReportMetric(least[1]/least[0], "x-intrinsics")
}
