package meter_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

func buildIn(t testing.TB, dir string, args ...string) {
	t.Helper()
	built := nativetest.Swrun(t, dir, append([]string{"cc", "-O2", "-o", "program"}, args...)...)
	if built.Status != 0 {
		t.Fatal(built)
	}
}

// runOnThreads returns the program's output and then its record, and the wall time of the run.
func runOnThreads(t testing.TB, dir string, threads int, reuse bool) (string, time.Duration) {
	t.Helper()
	cmd := nativetest.Command(t, dir, "swrun", "run", fmt.Sprint("--reuse=", reuse), "--json=run.json", "./program")
	cmd.Env = append(cmd.Environ(), fmt.Sprint("GOMAXPROCS=", threads))
	start := time.Now()
	result := nativetest.Finish(t, cmd)
	elapsed := time.Since(start)
	saved, err := os.ReadFile(filepath.Join(dir, "run.json"))
	if result.Status != 0 || err != nil {
		t.Fatal(result, err)
	}
	return result.Stdout + string(saved), elapsed
}

func TestTheNumberOfHostThreadsChangesNoByte(t *testing.T) {
	nativetest.Need(t)
	dir := t.TempDir()
	source, _ := filepath.Abs("testdata/serial.c")
	buildIn(t, dir, "-fopenmp", source)
	want, _ := runOnThreads(t, dir, 1, false)
	for _, reuse := range []bool{false, true} {
		if got, _ := runOnThreads(t, dir, 3, reuse); got != want {
			t.Errorf("with --reuse=%v, three threads give\n%s\nand one gives\n%s", reuse, got, want)
		}
	}
}

// Its one path writes more words than a CPE's trace can hold.
func TestALargeFunctionLooksAtItsTraceInTime(t *testing.T) {
	const branches, moves = 220, 9
	nativetest.Need(t)
	var body strings.Builder
	for i := range branches {
		fmt.Fprintf(&body, "if (wanted[%d]) { %s sum += bytes[%d]; }\n",
			i, strings.Repeat("memmove(bytes, bytes + 1, size);", moves), i%8)
	}
	dir := nativetest.Dir(t, map[string]string{"large.c": `
#include <stdio.h>
#include <string.h>
int main(int argc, char **argv) {
  char wanted[1024], bytes[16];
  int sum = 0, size = 7 + argc;
  memset(wanted, argc, sizeof wanted);
  memset(bytes, 3 * argc, sizeof bytes);
#pragma omp target map(sum)
  {` + body.String() + `}
  printf("%d\n", sum);
}`})
	buildIn(t, dir, "-fopenmp", "-g", "large.c")
	if got, _ := runOnThreads(t, dir, 1, true); !strings.HasPrefix(got, fmt.Sprintln(3*branches)) {
		t.Error(got)
	}
}

// BenchmarkTwoThreads reports how many times as fast each program in testdata/speed is simulated
// on two host threads as on one, with nothing reused. It takes wall time, so it needs a quiet machine.
func BenchmarkTwoThreads(b *testing.B) {
	nativetest.Need(b, "gfortran")
	sources, _ := filepath.Glob("testdata/speed/*")
	for _, source := range sources {
		path, _ := filepath.Abs(source)
		for _, build := range [][2]string{{"mpe", "-fno-openmp"}, {"offloaded", "-fopenmp"}} {
			b.Run(build[0]+"/"+filepath.Base(source), func(b *testing.B) {
				dir, one, two := b.TempDir(), math.Inf(1), math.Inf(1)
				buildIn(b, dir, build[1], path, "-lgfortran", "-lm")
				for b.Loop() {
					want, onOne := runOnThreads(b, dir, 1, false)
					got, onTwo := runOnThreads(b, dir, 2, false)
					if got != want {
						b.Fatal("the records differ")
					}
					one, two = min(one, onOne.Seconds()), min(two, onTwo.Seconds())
				}
				b.ReportMetric(two*1e9, "ns/op")
				b.ReportMetric(one/two, "x-one-thread")
			})
		}
	}
}
