package driver_test

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

const fortranRoutine = `
subroutine smooth%[1]d(a, b, mask, n, m)
  integer :: n, m, i, inv
  real(8) :: a(n, m), b(n, m), mask(n, m), flux(n, m)
  flux = 0.5d0*mask*(a + b)
  !$omp target parallel do
  do inv = 2, m - 1
    do i = 2, n - 1
      b(i, inv) = flux(i-1, inv) + flux(i+1, inv) + flux(i, inv-1) + flux(i, inv+1) - %[1]d*a(i, inv)
      if (mask(i, inv) < 0) b(i, inv) = sqrt(abs(b(i, inv)))
    end do
  end do
  print *, maxval(b)
end subroutine
`

const cRoutine = `
double gather%[1]d(const double *x, const int *column, const int *start, int rows) {
  double total = 0;
#pragma omp target parallel for reduction(+ : total)
  for (int i = 0; i < rows; i++)
    for (int k = start[i]; k < start[i + 1]; k++)
      total += x[k] > %[1]d ? x[column[k]] : -x[k];
  return total;
}
`

const cppProgram = `
#include <algorithm>
#include <iostream>
#include <map>
#include <string>
#include <vector>
int main() {
  std::map<std::string, std::vector<double>> fields;
  std::string name;
  for (double value; std::cin >> name >> value;) fields[name].push_back(value);
  for (auto &[key, values] : fields) {
    std::sort(values.begin(), values.end());
    double *v = values.data();
    int n = values.size();
#pragma omp target parallel for
    for (int i = 0; i < n; i++) v[i] *= v[i];
    std::cout << key << ' ' << values.back() << '\n';
  }
}
`

// derivedTypes is a module for which gfortran writes huge routines to copy and free its types.
func derivedTypes() string {
	return "module grids\ntype field\n" + repeated("real(8), allocatable :: a%d(:)\n", 10) +
		"end type\ntype patch\n" + repeated("type(field) :: f%d\n", 20) +
		"end type\ntype domain\ntype(patch) :: own, halo\nend type\nend module\nend\n"
}

func repeated(routine string, times int) string {
	var text strings.Builder
	for i := range times {
		fmt.Fprintf(&text, routine, i+1)
	}
	return text.String()
}

// BenchmarkCompile builds each program with swrun cc and with stock GCC in
// turn, and reports the ratio of their CPU times.
func BenchmarkCompile(b *testing.B) {
	nativetest.Need(b, "gfortran")
	gcc := cmp.Or(os.Getenv("SWRUN_GCC"), "gcc")
	for _, program := range []struct{ file, text, options string }{
		{"small.c", repeated(cRoutine, 1) + "int main(void) {}\n", "-lm"},
		{"large.c", repeated(cRoutine, 20) + "int main(void) {}\n", "-lm"},
		{"small.f90", repeated(fortranRoutine, 1) + "end\n", "-lgfortran"},
		{"large.f90", repeated(fortranRoutine, 20) + "end\n", "-lgfortran"},
		{"two-sided.F90", "#ifdef __sw_slave__\n#endif\n" + repeated(fortranRoutine, 20) + "end\n", "-lgfortran"},
		{"types.f90", derivedTypes(), "-lgfortran -g"},
		{"library.cpp", cppProgram, "-lstdc++"},
	} {
		b.Run(program.file, func(b *testing.B) {
			dir := nativetest.Dir(b, map[string]string{program.file: program.text})
			args := []string{"-O2", "-fopenmp", "-foffload=disable", program.file}
			args = append(args, strings.Fields(program.options+" -lm")...)
			cpuTime := func(tool string, args ...string) time.Duration {
				cmd := nativetest.Command(b, dir, tool, args...)
				if result := nativetest.Finish(b, cmd); result.Status != 0 {
					b.Fatal(result)
				}
				return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
			}
			cc := append([]string{"cc"}, args...)
			cpuTime("swrun", cc...) // the first use builds the plugin
			var ours, stock time.Duration
			for b.Loop() {
				ours += cpuTime("swrun", cc...)
				stock += cpuTime(gcc, args...)
			}
			b.ReportMetric(ours.Seconds()/stock.Seconds(), "x-gcc")
			b.ReportMetric(stock.Seconds()*1e3/float64(b.N), "gcc-ms")
			b.ReportMetric(0, "ns/op")
		})
	}
}
