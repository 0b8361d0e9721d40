package omp_test

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/sim/finding"
)

var (
	markedRace = regexp.MustCompile(`(?:/\*|!) (error|warning) ([a-z-]+): (.*?)(?: \*/)?$`)
	lineBreak  = regexp.MustCompile(`\s+`)
)

func standsAt(f finding.Finding, line int) bool {
	return f.Line == line || slices.ContainsFunc(f.Notes, func(n finding.Note) bool { return n.Line == line })
}

// findsRaces wants one finding for each marked line and no other, and none at all from the twins.
func findsRaces(t *testing.T, file, level string) {
	t.Helper()
	source, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	dir := nativetest.Dir(t, map[string]string{file: string(source)})
	if built := nativetest.Swrun(t, dir, "cc", level, "-g", "-fopenmp", file, "-o", "races"); built.Status != 0 {
		t.Fatal(built)
	}
	program := filepath.Join(dir, "races")
	twin, clean := nativetest.Simulate(t, dir, "run", program, "--", "right")
	if len(clean.Findings) > 0 || twin.Status != 0 {
		t.Errorf("the twins: status %d, %+v", twin.Status, clean.Findings)
	}
	result, r := nativetest.Simulate(t, dir, "run", program)
	said, left := lineBreak.ReplaceAllString(result.Stderr, " "), r.Findings
	for i, line := range strings.Split(string(source), "\n") {
		want := markedRace.FindStringSubmatch(line)
		if want == nil {
			continue
		}
		at := slices.IndexFunc(left, func(f finding.Finding) bool {
			return standsAt(f, i+1) && string(f.Severity) == want[1] && string(f.Kind) == want[2]
		})
		if at < 0 {
			t.Errorf("line %d: no %s", i+1, want[0])
			continue
		}
		text := left[at].Message + left[at].Fix
		if strings.HasPrefix(want[3], "called from") {
			text = said
		}
		if !strings.Contains(text, want[3]) {
			t.Errorf("line %d: want %q in %+v", i+1, want[3], left[at])
		}
		left = slices.Delete(left, at, at+1)
	}
	for _, f := range left {
		t.Errorf("a finding too many: %+v", f)
	}
}

func TestEachRaceIsOneFindingAndItsTwinNone(t *testing.T) {
	t.Parallel()
	for _, file := range []string{"races.c", "races.f90"} {
		for _, level := range []string{"-O0", "-O2"} {
			t.Run(file+level, func(t *testing.T) { findsRaces(t, file, level) })
		}
	}
}

func TestACrashHasItsCallers(t *testing.T) {
	t.Parallel()
	result, r := nativetest.Simulate(t, "testdata", "run", "stack.f90")
	want := []finding.Position{{File: "stack.f90", Line: 19}}
	if len(r.Findings) != 1 || r.Findings[0].Line != 7 || !slices.Equal(r.Findings[0].Stack, want) {
		t.Error(result)
	}
}

func TestAFindingIsShownAtOnceAndSurvivesASignal(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		cmd := nativetest.Command(t, "testdata", "swrun", "run", "interrupted.c")
		pipe, err := cmd.StderrPipe()
		if err := errors.Join(err, cmd.Start()); err != nil {
			t.Fatal(err)
		}
		stderr := bufio.NewReader(pipe)
		first, _ := stderr.ReadString('\n')
		time.Sleep(200 * time.Millisecond) // for the CPEs to be in their loop
		_ = cmd.Process.Signal(signal)
		rest, _ := io.ReadAll(stderr)
		_ = cmd.Wait()
		if !strings.Contains(first, "found data-race at interrupted.c:9") ||
			!strings.Contains(string(rest), "stopped by a signal") ||
			!strings.Contains(string(rest), "reduction(+:total)") {
			t.Errorf("after %v: %s%s", signal, first, rest)
		}
	}
}

func TestTransfersGiveOneFindingOfEachKindForAnArray(t *testing.T) {
	t.Parallel()
	dir := nativetest.Dir(t, map[string]string{
		"host.c": `#include <athread.h>
extern void SLAVE_FUN(sweep)(void *);
double x[66];
int main(void) { athread_init(); athread_spawn(sweep, 0); athread_join(); }
`,
		"slave.c": `#include <crts.h>
extern double x[];
void sweep(void *unused) {
  double next = x[CRTS_tid];
  next += x[CRTS_tid + 2];
  CRTS_dma_put(&x[CRTS_tid + 1], &next, sizeof next);
  CRTS_ssync_array();
  next = x[CRTS_tid];
  next += x[CRTS_tid + 2];
  CRTS_ssync_array();
  CRTS_dma_put(&x[CRTS_tid + 1], &next, sizeof next);
}
`,
	})
	result, r := nativetest.Simulate(t, dir, "run", "host.c", "--slave", "slave.c")
	if len(r.Findings) != 2 || r.Findings[0].Kind != finding.DataRace || r.Findings[1].Kind != finding.StaleCache {
		t.Error(result)
	}
}

func TestACrashJustBeforeABlockNamesIt(t *testing.T) {
	t.Parallel()
	dir := nativetest.Dir(t, map[string]string{"before.c": `#include <stdlib.h>
int main(int argc, char **argv) {
  int *volatile block = calloc(1 << 20, sizeof(int));
  return block[-1000 * argc];
}
`})
	result, r := nativetest.Simulate(t, dir, "run", "before.c")
	const want = "4000 bytes before the start of the block allocated at before.c:3"
	if len(r.Findings) != 1 || !strings.Contains(r.Findings[0].Message, want) {
		t.Error(result)
	}
}
