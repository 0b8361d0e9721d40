// Package simd_test tests simd.h, as programs on the simulated cores.
package simd_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

const pro, taihuLight = "sw26010pro", "sw26010"

// build compiles files of testdata for the MPE and for CPEs, and returns the program.
func build(t testing.TB, chipName, flags, host, slave string) string {
	t.Helper()
	dir := t.TempDir()
	cc := func(args ...string) {
		t.Helper()
		result := nativetest.Swrun(t, "testdata", slices.Concat([]string{"cc", "--chip=" + chipName}, args)...)
		if result.Status != 0 || result.Stderr != "" {
			t.Fatal(args, result)
		}
	}
	compile := func(side, source string) string {
		object := filepath.Join(dir, side+".o")
		options := strings.Fields("-msimd -Wall -Wextra -Werror " + flags)
		if source == "spawn.c" {
			options = nil
		}
		cc(append(options, side, "-c", source, "-o", object)...)
		return object
	}
	program := filepath.Join(dir, "program")
	cc("-mhybrid", compile("-mhost", host), compile("-mslave", slave), "-o", program, "-lm")
	return program
}

func output(t *testing.T, program string) string {
	t.Helper()
	result := nativetest.Swrun(t, "testdata", "run", program)
	if result.Status != 0 {
		t.Fatal(result)
	}
	return result.Stdout
}

func TestEveryOperationAgreesWithScalars(t *testing.T) {
	t.Parallel()
	const floats = "[ 4.000000e+00, 3.000000e+00, 2.000000e+00, 1.000000e+00 ]\n"
	const second = "[ -1, -1, -1, -3 ]\n[ 0xc0000000, 0x40000000, 0x3f800000, 0x0 ]\n" + floats + "MPE: 269 checks\n" +
		"[ -255, 6, 5, 4, 3, 2, 1, 0 ]\n[ 0xff, 0x6, 0x5, 0x4, 0x3, 0x2, 0x1, 0x0 ]\nCPE: 276 checks\n"
	for _, c := range []struct{ chip, flags, want string }{
		{pro, "-O2", second},
		{pro, "-O1 -xc++", second},
		{taihuLight, "-O0", floats + "MPE: 191 checks\n" + floats + "CPE: 191 checks\n"},
	} {
		t.Run(c.chip+c.flags, func(t *testing.T) {
			t.Parallel()
			if got := output(t, build(t, c.chip, c.flags, "host.c", "slave.c")); got != c.want {
				t.Errorf("got\n%swant\n%s", got, c.want)
			}
		})
	}
}

func loadChip(t *testing.T, name string) chip.Chip {
	t.Helper()
	params, err := chip.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return params
}

func TestAnOperationCostsOneInstruction(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ chip, flags string }{{pro, "-O3"}, {pro, "-O3 -xc++"}, {taihuLight, "-O3"}} {
		t.Run(c.chip+c.flags, func(t *testing.T) {
			t.Parallel()
			cycles := map[string]float64{}
			for line := range strings.Lines(output(t, build(t, c.chip, c.flags, "spawn.c", "costs.c"))) {
				var name string
				var perTrip float64
				if _, err := fmt.Sscan(line, &name, &perTrip); err != nil {
					t.Fatal(line, err)
				}
				cycles[name] = perTrip
			}
			params := loadChip(t, c.chip)
			cpe := params.CPE
			float, sqrt := float64(cpe.FloatCycles), float64(params.Vector.SqrtCycles)
			integers := float64(4*cpe.IntCycles + params.Vector.IntMulCycles)
			branch := float64(cpe.BranchCycles)
			// Sums kept in memory would add 32 loads and stores.
			blocked := [2]float64{16, 16 + branch + 2*float64(cpe.LoadCycles)}
			want := map[string][2]float64{
				"operators": {float, float + branch}, "multiply_add": {float, float + branch},
				"root": {sqrt, sqrt + 1}, "integers": {integers, integers + 1},
				"blocked_operators": blocked, "blocked_calls": blocked,
				"sums_apart": {float, float + branch}, "sums_in_turn": {float, float + branch},
			}
			if c.chip == taihuLight {
				want["sums_apart"] = [2]float64{2, float / 2} // two loads a trip, and no waiting
				uncached := params.Memory.UncachedNS * cpe.ClockGHz
				want["from_memory"] = [2]float64{uncached, uncached + 2*float}
			} else { // from the vendor's guide
				for name, n := range map[string]float64{
					"compare": 4 * 1, "half_max": 17, "half_sum": 49 + 3, "half_extreme": 54 + 3, "convert": 2 + 2,
					"concatenate": 2 * 3, "divide_words": 600,
				} {
					want[name] = [2]float64{n, n + branch + 1}
				}
			}
			for name, bounds := range want {
				if got := cycles[name]; got < bounds[0] || got > bounds[1] {
					t.Errorf("%s takes %.2f cycles a trip, want %v", name, got, bounds)
				}
			}
		})
	}
}

func TestPrefetchHidesTheMissesOfASlowLoop(t *testing.T) {
	t.Parallel()
	const trips = 1 << 20
	for _, c := range []struct {
		chip, level string
		hidden      bool
	}{{pro, "-O3", true}, {pro, "-O2", false}, {taihuLight, "-O3", false}} {
		params, program := loadChip(t, c.chip), filepath.Join(t.TempDir(), "program")
		nativetest.Swrun(t, "testdata", "cc", "--chip="+c.chip, c.level, "prefetch.c", "-o", program)
		_, rec := nativetest.Simulate(t, "testdata", "run", program)
		want := trips * float64(params.MPE.FloatCycles) / params.MPE.ClockGHz
		if !c.hidden {
			want += trips * 4 / float64(params.Host.LineBytes) * params.Host.MissNS
		}
		// One stream has one line on its way.
		want = max(want, trips*4/float64(params.Host.LineBytes)*params.Host.MissNS)
		if got := rec.Seconds * 1e9; got < 0.99*want || got > 1.02*want {
			t.Errorf("%s %s: %.0f ns, want %.0f", c.chip, c.level, got, want)
		}
	}
}

func TestAMisalignedAccessStopsACPE(t *testing.T) {
	t.Parallel()
	program := build(t, pro, "-O2", "spawn.c", "misaligned.c")
	source, err := os.ReadFile("testdata/misaligned.c")
	if err != nil {
		t.Fatal(err)
	}
	for mistake, message := range map[string]string{
		"load":      `vector load of "row" is 8 bytes past a multiple of 64`,
		"stream":    `vector store of "row" is 8 bytes past`,
		"gather":    `vector load of "row" is 32 bytes past`,
		"unaligned": `vector load of "row" is 4 bytes past a multiple of 8`,
		"pointer":   `this store of "row" is 2 bytes past a multiple of 4`,
		"rows":      `this load of "row" is 4 bytes past a multiple of 8`,
	} {
		before, _, _ := strings.Cut(string(source), "/* "+mistake)
		result, rec := nativetest.Simulate(t, "testdata", "run", program, "--", mistake)
		if len(rec.Findings) != 1 || rec.Findings[0].Kind != finding.Crash ||
			rec.Findings[0].Line != 1+strings.Count(before, "\n") ||
			!strings.Contains(rec.Findings[0].Message, message) {
			t.Errorf("%s: %v", mistake, result)
		}
	}
	if result := nativetest.Swrun(t, "testdata", "run", program, "--", "mended"); result.Status != 0 {
		t.Error(result)
	}
}

func TestRegistersCarryVectorsAndScalars(t *testing.T) {
	t.Parallel()
	got := output(t, build(t, taihuLight, "", "spawn.c", "registers.c"))
	want := "[ 5.100000e+01, 4.900000e+01, 4.700000e+01, 4.500000e+01 ]\n"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMendedSourceKeepsItsLinesAndDependencies(t *testing.T) {
	t.Parallel()
	const start = "#include <simd.h>\n#include \"zero.h\"\nint simd_vsumd, simd_vexpd;\nvoid f(doublev8 *p) {\n" +
		"  *p = ZERO;\n"
	dir := nativetest.Dir(t, map[string]string{
		"zero.h": "#define ZERO 0\n",
		"good.c": start + "}\n",
		"bad.c":  start + "  *p = p;\n  simd_vlog3ri(*p, *p, *p, 1);\n}\n",
	})
	result := nativetest.Swrun(t, dir, "cc", "-mslave", "-msimd", "-MMD", "-c", "good.c", "-o", "other.o")
	listed, _ := os.ReadFile(filepath.Join(dir, "other.d"))
	if result.Status != 0 || string(listed) != "other.o: good.c zero.h\n" {
		t.Errorf("other.d holds %q after %v", listed, result)
	}
	result = nativetest.Swrun(t, dir, "cc", "-mslave", "-msimd", "-c", "bad.c")
	for text, want := range map[string]bool{
		"bad.c:5:": false, "bad.c:6:": true, "bad.c:7:": true, "not published": true,
	} {
		if result.Status == 0 || strings.Contains(result.Stderr, text) != want {
			t.Errorf("want %q to be said (%v): %v", text, want, result)
		}
	}
}
