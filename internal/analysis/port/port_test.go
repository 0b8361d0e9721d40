package port_test

import (
	"bufio"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/record"
)

func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var text []byte
			text, err = os.ReadFile(filepath.Join(dir, path))
			files[path] = string(text)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func shell(t *testing.T, dir, script string) string {
	t.Helper()
	result := nativetest.Finish(t, nativetest.Command(t, dir, "sh", "-ec", script))
	if result.Status != 0 {
		t.Fatalf("%s: %v", script, result)
	}
	return result.Stdout
}

// port runs the command, which must succeed and change no file.
func port(t *testing.T, dir string, args ...string) (nativetest.Result, *record.Record) {
	t.Helper()
	before := filesIn(t, dir)
	result, rec := nativetest.Simulate(t, dir, "port", args...)
	if result.Status != 0 || !maps.Equal(before, filesIn(t, dir)) {
		t.Fatalf("it has failed, or changed a file: %v", result)
	}
	return result, rec
}

func apply(t *testing.T, dir, patch string) {
	t.Helper()
	cmd := nativetest.Command(t, dir, "patch", "-p1")
	cmd.Stdin = strings.NewReader(patch)
	if result := nativetest.Finish(t, cmd); result.Status != 0 {
		t.Fatal(result)
	}
}

func mustHold(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), part) {
			t.Errorf("%q is not in\n%s", part, text)
		}
	}
}

var (
	directives = regexp.MustCompile(`(?m)^ *(!\$omp|#pragma omp)(.*&\n)*.*\n`)
	// followed matches the choice between an example and its better form, which is the first group.
	followed = regexp.MustCompile(`(?s)#ifdef FOLLOWED\n(.*?)(?:#else\n.*?)?#endif\n`)
)

func TestTheExamplesComeBack(t *testing.T) {
	nativetest.Need(t, "gfortran", "patch")
	for _, path := range []string{
		"kernels/omega.f90", "kernels/rho_eos.f90", "kernels/ocean_mixing.f90", "openmp/columns.f90",
		"advice/ocean.F90", "advice/imbalance.F90",
	} {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile("../../../examples/" + path)
			if err != nil {
				t.Fatal(err)
			}
			name, byHand := filepath.Base(path), followed.ReplaceAllString(string(text), "$1")
			_, want := nativetest.Simulate(t, nativetest.Dir(t, map[string]string{name: byHand}), "run", name)
			dir := nativetest.Dir(t, map[string]string{name: directives.ReplaceAllString(byHand, "")})
			stock := "gfortran -O2 -fopenmp " + name + " && ulimit -s unlimited && ./a.out"
			result, got := port(t, dir, name)
			if got.Seconds > 1.1*want.Seconds {
				t.Errorf("it takes %g s, and %g s by hand: %v", got.Seconds, want.Seconds, result)
			}
			t.Logf("%.2f of the time by hand", got.Seconds/want.Seconds)
			serial := shell(t, dir, stock)
			apply(t, dir, result.Stdout)
			if ported := shell(t, dir, stock); ported != serial {
				t.Errorf("under stock GCC it prints %q, and did %q", ported, serial)
			}
		})
	}
}

// The project's build strips its sources of line markers, as that of ROMS does.
func TestAProjectIsPortedInItsRealSources(t *testing.T) {
	t.Parallel()
	nativetest.Need(t, "gfortran", "make")
	dir := nativetest.Dir(t, filesIn(t, "testdata/project"))
	args := []string{"--build", "make FC=xfort.py", "./model"}
	result, rec := port(t, dir, args...)
	if want := []string{"src/mixing.h", "src/state.F"}; !slices.Equal(rec.Porting.Files, want) || rec.Speedup < 3 {
		t.Errorf("want a speedup from changes to %v: %v", want, result)
	}
	mustHold(t, result.Stdout, "+!$OMP DECLARE TARGET", "+#if !defined WAVES", "now => (now)",
		"steps => steps", "PRIVATE(cff)")

	stock := "make -s FC='gfortran -fopenmp' && ./model && rm -r build model"
	serial := shell(t, dir, stock)
	written := nativetest.Swrun(t, dir, append([]string{"port", "--write"}, args...)...)
	if written.Stdout != result.Stdout {
		t.Errorf("the patch does not repeat: %v", written)
	}
	mustHold(t, filesIn(t, dir)["src/state.F"], "DECLARE TARGET")
	if again, _ := port(t, dir, args...); again.Stdout != "" {
		t.Errorf("a second port changes more: %v", again)
	}
	if ported := shell(t, dir, stock); ported != serial {
		t.Errorf("under stock GCC it prints %q, and did %q", ported, serial)
	}
}

func TestEachKindOfLoop(t *testing.T) {
	t.Parallel()
	nativetest.Need(t, "patch")
	dir := nativetest.Dir(t, filesIn(t, "testdata/kinds"))
	result, rec := port(t, dir, "loops.c", "shape.c")
	mustHold(t, result.Stdout, "collapse(3)", "schedule(", "device(1)", "now_copy", "+#pragma omp declare target",
		"-#pragma omp parallel for", "reduction(+:sum)")
	mustHold(t, result.Stderr, "in recurrence why:", "in scatter why: it is unproved", "--loop loops.c:")
	isPorted := func(rec *record.Record, routine string) bool {
		return slices.ContainsFunc(rec.Port, func(v record.LoopVerdict) bool {
			return v.Routine == routine && v.Ported
		})
	}
	for _, routine := range []string{"recurrence", "scatter", "miscounted"} {
		if isPorted(rec, routine) {
			t.Errorf("%s is ported: %v", routine, result)
		}
	}
	stock := "gcc -O2 -fopenmp loops.c shape.c -lm && OMP_NUM_THREADS=1 ./a.out"
	serial := shell(t, dir, stock)
	apply(t, dir, result.Stdout)
	if ported := shell(t, dir, stock); ported != serial {
		t.Errorf("under stock GCC it prints %q, and did %q", ported, serial)
	}

	again, _ := port(t, dir, "loops.c", "shape.c")
	named := regexp.MustCompile(`--loop\s+(loops.c:\d+)`).FindStringSubmatch(again.Stderr)
	if again.Stdout != "" || named == nil {
		t.Fatalf("a second port should only offer the unproved loop: %v", again)
	}
	if result, rec := port(t, dir, "loops.c", "shape.c", "--loop", named[1]); !isPorted(rec, "scatter") {
		t.Errorf("the named loop is not ported: %v", result)
	}
}

const hotLoop = `#include <math.h>
#include <stdio.h>
#include <stdlib.h>
double a[20000];
int main(void) {
  for (int i = 0; i < 20000; i++)
    a[i] = exp(1. / (i + 1));
`

const printsItsIndex = `program index
  real(8) :: a(20000)
  integer :: i, step
  do step = 1, 3
    do i = 1, 20000
      a(i) = sin(i*.1d0 + step)
    end do
    print *, i
  end do
  write (*, '(8f9.5)') a(:2000)
end program
`

func TestAnIndexThatIsUsedLaterAndOutputAfterTheSteps(t *testing.T) {
	nativetest.Need(t, "gfortran")
	t.Parallel()
	result, rec := port(t, nativetest.Dir(t, map[string]string{"index.f90": printsItsIndex}), "index.f90")
	mustHold(t, result.Stdout, "lastprivate(i)")
	if share := rec.Porting.StepShare; 1/(1-share) < rec.Steady.Speedup {
		t.Errorf("a share of %g cannot give a step %gx", share, rec.Steady.Speedup)
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	dir := nativetest.Dir(t, map[string]string{
		"broken.c": "int main(void) { return missing; }\n",
		"fails.c":  "int main(void) { return 4; }\n",
		"varies.c": hotLoop + `printf("%g\n", a[5]); fflush(stdout); return system("echo $$"); }`,
	})
	for args, want := range map[string]string{
		"broken.c":                   "missing",
		"fails.c":                    "status 4",
		"varies.c":                   "does not repeat",
		"varies.c --loop varies.c:1": "no loop",
		"varies.c --loop 6":          "FILE:LINE",
		"varies.c --stop-after 2":    "does not apply",
		"roms":                       "--build",
		"--build false prog":         "does not build",
		"--build true prog":          "has not made prog",
		"--build true /bin/sh":       "not linked by swrun",
	} {
		result := nativetest.Swrun(t, dir, strings.Fields("port "+args)...)
		if result.Status != 2 || result.Stdout != "" || !strings.Contains(result.Stderr, want) {
			t.Errorf("%s: want %q: %v", args, want, result)
		}
	}
}

func TestNothingIsLeftAfterCtrlC(t *testing.T) {
	t.Parallel()
	dir, temporary := nativetest.Dir(t, map[string]string{"a.c": "as it was"}), t.TempDir()
	cmd := nativetest.Command(t, dir, "swrun", "port", "--build", "echo new >a.c; touch a.o; sleep 1000", "prog")
	cmd.Env = append(cmd.Env, "TMPDIR="+temporary)
	progress, err := cmd.StderrPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("it does not start", err)
	}
	bufio.NewScanner(progress).Scan()
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Wait() // its status is checked
	left, _ := os.ReadDir(temporary)
	if files := filesIn(t, dir); cmd.ProcessState.ExitCode() != 130 || len(left) > 0 ||
		!maps.Equal(files, map[string]string{"a.c": "as it was"}) {
		t.Errorf("%v, leaving %v and %v", cmd.ProcessState, files, left)
	}
}

// Only a true compilation warns of the unused variable.
func TestAFileIsCompiledAgainOnlyIfItWouldDiffer(t *testing.T) {
	t.Parallel()
	nativetest.Need(t, "gfortran")
	dir := nativetest.Dir(t, map[string]string{
		"sizes.f90": "module sizes\ninteger, parameter :: n = 3\ncontains\nsubroutine show\nprint *, 10\nend\nend\n",
		"main.f90":  "use sizes\ninteger unused\ncall show\nprint *, n\nend\n",
	})
	got := shell(t, dir, `mkdir kept; export SWRUN_OBJECTS=$PWD/kept
		for edit in "" s/10/20/ "s/= 3/= 4/"; do
			sed -i "$edit" sizes.f90; rm -f *.o *.mod
			swrun cc -Wall -c sizes.f90 main.f90 2>&1 | grep -c Unused || true
			swrun cc --as=gfortran sizes.o main.o -o model; ./model
		done`)
	if got := strings.Join(strings.Fields(got), " "); got != "1 10 3 0 20 3 1 20 4" {
		t.Errorf("the warnings and the output of the three builds are %s", got)
	}
}

func TestALongSetUpDoesNotHideTheSteps(t *testing.T) {
	t.Parallel()
	dir := nativetest.Dir(t, map[string]string{"steps.c": `#include <math.h>
#include <stdio.h>
double a[1000];
unsigned b[25000];
int main(void) {
  unsigned x = 1;
  for (int i = 0; i < 850000; i++)
    x = (x * 31 + i) % 101;
  for (int step = 0; step < 4; step++) {
    for (int i = 0; i < 1000; i++)
      a[i] = cos(a[i] + x + i);
    for (int i = 1; i < 25000; i++)
      b[i] = (b[i - 1] * 31 + b[i] + i) % 101;
    printf("%f %u\n", a[step], b[24999]);
  }
}
`})
	result, rec := port(t, dir, "steps.c")
	if rec.Speedup > 1.02 || rec.Steady == nil || rec.Steady.Speedup < 1.05 {
		t.Errorf("want faster steps in a run that gains under 2%%: %v", result)
	}
}

func TestAPatchHoldsForAnInputWhoseScratchOutgrowsLDM(t *testing.T) {
	t.Parallel()
	nativetest.Need(t, "gfortran", "patch")
	for name, text := range map[string]string{
		"rows.c": `#include <math.h>
#include <stdio.h>
#include <stdlib.h>
double sums[64];
int main(int count, char **words) {
  int n = atoi(words[1]);
  double row[n];
  for (int k = 0; k < 64; k++) {
    for (int i = 0; i < n; i++)
      row[i] = sqrt(i + k);
    for (int i = 1; i < n; i++)
      sums[k] += row[i] / (1 + row[i - 1]);
  }
  printf("%f\n", sums[63]);
}
`,
		"rows.f90": `program rows
  character(9) :: word
  real(8) :: sums(64) = 0
  call get_command_argument(1, word)
  read (word, *) n
  call add(n)
  print '(f12.4)', sums(64)
contains
  subroutine add(n)
    real(8) :: row(n)
    do k = 1, 64
      do i = 1, n
        row(i) = sqrt(dble(i + k))
      end do
      do i = 2, n
        sums(k) = sums(k) + row(i) / (1 + row(i - 1))
      end do
    end do
  end subroutine
end program
`,
	} {
		dir := nativetest.Dir(t, map[string]string{name: text})
		result, _ := port(t, dir, name, "--", "2000")
		mustHold(t, result.Stdout, "sizeof(row)")
		serial, _ := nativetest.Simulate(t, dir, "run", name, "--", "40000")
		apply(t, dir, result.Stdout)
		large, rec := nativetest.Simulate(t, dir, "run", name, "--", "40000")
		if large.Status != 0 || len(rec.Kernels) == 0 || large.Stdout != serial.Stdout {
			t.Errorf("want %q: %v", serial.Stdout, large)
		}
	}
}
