package meter_test

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

func libraryOf(t *testing.T, r *record.Record, name string) record.Library {
	t.Helper()
	i := slices.IndexFunc(r.Libraries, func(l record.Library) bool { return l.Name == name })
	if i < 0 {
		t.Fatalf("no library %q in %+v", name, r.Libraries)
	}
	return r.Libraries[i]
}

// expectCycles compares each library's time with a count of the MPE's cycles.
func expectCycles(t *testing.T, r *record.Record, share float64, cycles map[string]float64) {
	t.Helper()
	for name, want := range cycles {
		if got := libraryOf(t, r, name).Seconds * pro(t).MPE.ClockGHz * 1e9; !within(got, want, share) {
			t.Errorf("%s takes %.0f cycles, want %.0f", name, got, want)
		}
	}
	if len(r.Unrepeatable) > 0 {
		t.Errorf("it cannot repeat: %q", r.Unrepeatable)
	}
}

func pro(t *testing.T) chip.Chip {
	t.Helper()
	c, err := chip.Load("sw26010pro")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// systemCC is for programs that use the system's libraries, which another GCC does not look for.
const systemCC = "env -u SWRUN_GCC swrun cc"

func build(t *testing.T, dir, command string) {
	t.Helper()
	if built := nativetest.Finish(t, nativetest.Command(t, dir, "sh", "-c", command)); built.Status != 0 {
		t.Fatal(built)
	}
}

func dirWith(t *testing.T, file string, others map[string]string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", file))
	if err != nil {
		t.Fatal(err)
	}
	others[file] = string(text)
	return nativetest.Dir(t, others)
}

func TestCommonLibrariesArePricedByTheirArguments(t *testing.T) {
	t.Parallel()
	nativetest.Need(t, "nc-config")
	dir := dirWith(t, "libraries.c", map[string]string{})
	build(t, dir, systemCC+" -O2 -D_FORTIFY_SOURCE=2 libraries.c -lopenblas -lfftw3 -lnetcdf")
	const n, count, peak = 128, 1000, 16
	c, perNS := pro(t).Library, pro(t).MPE.ClockGHz

	result, r := nativetest.Simulate(t, dir, "run", "./a.out", "--", "standard")
	expectCycles(t, r, 0.06, map[string]float64{
		"formatted I/O":     count * (c.FormatCycles + c.IntegerCycles + c.RealCycles + 14*c.CharacterCycles),
		"memory allocation": 2 * count * c.AllocateCycles,
		"random numbers":    count * c.RandomCycles,
	})
	expectCycles(t, r, 0.15, map[string]float64{"file I/O": perNS * (c.OpenNS + n*n*8/c.FileGBs)})
	if !strings.Contains(result.Stderr, "formatted I/O (library)") {
		t.Errorf("the report has no row for it: %v", result)
	}

	_, r = nativetest.Simulate(t, dir, "run", "./a.out", "--", "packages")
	expectCycles(t, r, 0.25, map[string]float64{
		"BLAS":   2 * n * n * n / (peak * c.BLASEfficiency),
		"LAPACK": 2.0 / 3 * n * n * n / (peak * c.LAPACKEfficiency),
		"FFT":    100 * 5 * 4096 * math.Log2(4096) / (peak * c.FFTEfficiency),
		"NetCDF": 20 * n * n * 4 * (c.DeflateCycles + perNS/c.FileGBs),
	})
	if _, again := nativetest.Simulate(t, dir, "run", "./a.out", "--", "packages"); !reflect.DeepEqual(again, r) {
		t.Errorf("two runs differ:\n%+v\n%+v", r, again)
	}

	// The hardware's figure, to which library.sort_cycles is fitted.
	_, r = nativetest.Simulate(t, dir, "run", "--chip", "sw26010", "./a.out", "--", "sort")
	if cycles := r.Seconds * 1.45e9; !within(cycles, 87.3e6, 0.1) {
		t.Errorf("sorting 50,000 integers takes %.0f cycles", cycles)
	}
}

func TestFortransLibraryAndQuadsTakeTime(t *testing.T) {
	t.Parallel()
	nativetest.Need(t, "nf-config")
	const n = 4096
	c, perNS := pro(t).Library, pro(t).MPE.ClockGHz
	files := map[string]string{}
	dir := dirWith(t, "statements.f90", files)
	build(t, dir, systemCC+" -fopenmp -O2 -I/usr/include statements.f90 -lnetcdff")
	result, r := nativetest.Simulate(t, dir, "run", "./a.out")
	p := program{r, result, t, strings.Split(files["statements.f90"], "\n")}.clean()
	expectCycles(t, p.Record, 0.2, map[string]float64{
		"Fortran I/O":    n*(c.RealCycles+c.FormatCycles/2) + 2*perNS*c.OpenNS,
		"random numbers": n * (c.RandomCycles + 8.0/128*pro(t).Host.MissNS*perNS), // and the misses of its array
		"NetCDF":         1.5*n*8*(c.DeflateCycles+perNS/c.FileGBs) + 2*perNS*c.OpenNS,
	})
	libraryOf(t, p.Record, "strings")
	cycles := p.kernel("quad").Causes.Compute * pro(t).CPE.ClockGHz * 1e9 / (n / 64 * 400)
	if !within(cycles, float64(c.QuadDivChain+c.QuadAddChain), 0.05) ||
		p.kernel("quad").Seconds < 8*p.kernel("double").Seconds {
		t.Errorf("a trip in quad precision takes %.0f cycles: %+v", cycles, p.Kernels)
	}
}

func TestCxxStreamsTakeTime(t *testing.T) {
	t.Parallel()
	c := pro(t).Library
	p := simulate(t, "streams.cc", "-O1", nil).clean()
	expectCycles(t, p.Record, 0.3, map[string]float64{"formatted I/O": 1000 * (c.RealCycles + c.FormatCycles)})
}

func TestAnUnknownLibraryIsEstimatedAndKeptFromCPEs(t *testing.T) {
	t.Parallel()
	nativetest.Need(t)
	dir := dirWith(t, "foreign.c", map[string]string{"multiply.c": `
void multiply(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}
`})
	build(t, dir, `set -e
		gcc -O2 -fPIC -c multiply.c -o stock.o
		gcc -shared stock.o -o libmultiply.so
		swrun cc -O2 -fopenmp -c foreign.c multiply.c
		swrun cc foreign.o multiply.o -o metered
		swrun cc foreign.o stock.o -o static
		swrun cc foreign.o -L. -lmultiply -Wl,-rpath,"$PWD" -o shared`)
	_, metered := nativetest.Simulate(t, dir, "amdahl", "./metered")
	if len(metered.Libraries)+len(metered.Unrepeatable) > 0 {
		t.Errorf("code that swrun built is taken for a library: %+v", metered.Libraries)
	}
	for program, name := range map[string]string{
		"./shared": "libmultiply", "./static": "foreign objects",
	} {
		_, r := nativetest.Simulate(t, dir, "amdahl", program)
		row := libraryOf(t, r, name)
		if ratio := r.Speedup / metered.Speedup; ratio < 0.5 || ratio > 2 || !row.Estimated || row.Calls != 2 ||
			row.BaselineSeconds != row.Seconds || len(r.Unrepeatable) != 1 {
			t.Errorf("%s gains %.2f, not %.2f: %+v, %q", program, r.Speedup, metered.Speedup, row, r.Unrepeatable)
		}
		result, r := nativetest.Simulate(t, dir, "run", program, "--", "on-cpes")
		if result.Status != 3 || r.Findings[0].Kind != finding.HostOnlyCall || r.Findings[0].Line != 15 {
			t.Errorf("%s: %v", program, result)
		}
	}
}

func TestTheVendorsBLASIsPricedWhereItsNameSays(t *testing.T) {
	t.Parallel()
	dir := nativetest.Dir(t, map[string]string{"product.c": `#include <stdlib.h>
void dgemm_();
int main(void) {
  int n = 512;
  double one = 1, *a = calloc(n * n, 8), *c = calloc(n * n, 8);
  a[0] = 3;
  dgemm_("N", "N", &n, &n, &n, &one, a, &n, a, &n, &one, c, &n);
  return c[0] != 9;
}
`})
	const flops = 2 * 512 * 512 * 512
	c := pro(t)
	onCPEs := c.MPE.ClockGHz * (c.Sync.SpawnNS + flops/(c.Library.CPEBLASEfficiency*64*16*c.CPE.ClockGHz))
	for library, cycles := range map[string]float64{
		"-lxMath_manycore": onCPEs, "lib/libswblas_opt.a": onCPEs,
		"-lxMath_multicore": flops / (16 * c.Library.BLASEfficiency),
	} {
		build(t, dir, systemCC+" product.c "+library)
		result, r := nativetest.Simulate(t, dir, "run", "./a.out")
		if result.Status != 0 {
			t.Error(library, result)
		}
		expectCycles(t, r, 0.05, map[string]float64{"BLAS": cycles})
	}
}
