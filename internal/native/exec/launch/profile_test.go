package launch

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/record"
)

func TestAProfileHasTheProgramsCallStacks(t *testing.T) {
	const source = "stacks.cc"
	dir := t.TempDir()
	result, rec := nativetest.Simulate(t, dir, "run", linked(t, source))
	trips := func(marks ...string) (n int64) {
		for _, s := range rec.Profile.Samples {
			if slices.EqualFunc(s.Stack[:min(len(marks), len(s.Stack))], marks, func(frame int, mark string) bool {
				return rec.Profile.Frames[frame].Line == marked(t, source, mark).Line
			}) {
				n += s.Trips
			}
		}
		return n
	}
	for callers, want := range map[string]int64{
		"offloaded": 6400, "first": 3000, "doomed throws": 2000, "caught": 1000,
	} {
		if got := trips(strings.Fields("loop inlined " + callers)...); got != want {
			t.Errorf("%d trips under %s, want %d\n%v", got, callers, want, result)
		}
	}
	if trips("sorts") < 1000 || len(rec.Sources) != 1 || !strings.Contains(rec.Sources[source], "@sorts") {
		t.Errorf("std::sort is not booked to its call, or the source is not at hand: %+v", rec.Profile.Frames)
	}
	if !slices.ContainsFunc(rec.Kernels[0].LDM, func(use record.LDMUse) bool { return use.Name == "stack frames" }) {
		t.Errorf("LDM: %v", rec.Kernels[0].LDM)
	}

	saved, profile := filepath.Join(dir, "saved.json"), filepath.Join(dir, "run.pprof")
	if err := rec.Save(saved); err != nil {
		t.Fatal(err)
	}
	nativetest.Swrun(t, dir, "report", saved, "--pprof", profile)
	for flags, want := range map[string]string{
		"-top -sample_index=flops -tagfocus=core=MPE": `\s12000 .* sum\n`,
		"-list=^main$ -sample_index=flops":            `6001 +\d+: +s \+= leaf\(3000\)`,
		"-tags":                                       `main:\d+`,
	} {
		args := slices.Concat([]string{"tool", "pprof"}, strings.Fields(flags), []string{profile})
		got := nativetest.Finish(t, nativetest.Command(t, "testdata", "go", args...))
		if !regexp.MustCompile(want).MatchString(got.Stdout) {
			t.Errorf("pprof %s, want %s: %v", flags, want, got)
		}
	}
}

func TestOnlyTheFirstRunOfASweepIsSeen(t *testing.T) {
	dir := t.TempDir()
	cmd := nativetest.Command(t, dir, nativetest.Binary(t), "sweep", linked(t, "stacks.cc"),
		"--vary", "cpes=2,16", "--vary", "priv-size=1,2", "--json", "sweep.json", "--trace", "trace.json")
	cmd.Stdin = strings.NewReader("x")
	result := nativetest.Finish(t, cmd)
	log, _ := os.ReadFile(filepath.Join(dir, "log"))
	if result.Status != 0 || result.Stdout != "done\n" || string(log) != "x" {
		t.Fatalf("the log is %q: %v", log, result)
	}
	rec, err := record.Load(filepath.Join(dir, "sweep.json"))
	if err != nil {
		t.Fatal(err)
	}
	_, alone := nativetest.Simulate(t, t.TempDir(), "run", linked(t, "stacks.cc"), "--cpes", "16", "--priv-size", "2")
	if runs := rec.Sweep.Runs; len(runs) != 4 || runs[3].Seconds != alone.Seconds || runs[0].Seconds == alone.Seconds {
		t.Errorf("%+v, and alone %g s", runs, alone.Seconds)
	}
	trace, _ := os.ReadFile(filepath.Join(dir, "trace.json"))
	if !json.Valid(trace) || strings.Count(string(trace), `"name":"`+rec.Kernels[0].Name) != 1+2 {
		t.Errorf("the trace is not the first run's:\n%.2000s", trace)
	}
}

func TestAProfileCoversOnlyWhatIsMeasured(t *testing.T) {
	nativetest.Need(t, "gcc")
	result, rec := nativetest.Simulate(t, nativetest.Dir(t, map[string]string{"window.c": `#include <swrun.h>
double a[9000];
int main(void) {
  for (int i = 0; i < 9000; i++) a[i] = i;
  for (int k = 0; k < 2; k++) {
    swrun_start();
    for (int i = 0; i < 5000; i++) a[i] *= 3;
    swrun_stop();
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 9000; i++) a[i] += 1;
  }
}`}), "run", "window.c")
	var sum record.Cost
	for _, l := range records.Lines(rec.Profile) {
		records.AddCost(&sum, l.Cost)
	}
	if sum.Flops != 2*5000 || math.Abs(sum.Seconds/rec.Seconds-1) > 1e-9 {
		t.Errorf("the profile has %+v of %g s: %v", sum, rec.Seconds, result)
	}
}
