package command

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/swrun/swrun/record"
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestASavedRunStandsAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	invoke(t, several(), "amdahl ramp --opt fault=race --json race.json --trace trace.json").
		expect(3, "Whole speedup", "data-race")
	if trace := read(t, "trace.json"); !json.Valid([]byte(trace)) || strings.Count(trace, `"name":"double"`) != 1+64 {
		t.Errorf("the trace is not that of the one offloaded run:\n%.500s", trace)
	}
	invoke(t, App{}, "report race.json").expect(0, "| shared.Set(t, 0, float64(t.ID()))", "")
	invoke(t, App{}, "report race.json --html a.html --pprof a.pb.gz --csv -").expect(0, "double,CPE,ramp.go", "")
	if !strings.Contains(read(t, "a.html"), "out[i] *= 2") || read(t, "a.pb.gz") == "" {
		t.Error("the page lacks the source, or there is no profile")
	}
	for line, want := range map[string]string{
		"report":                              "takes 1 run record",
		"report trace.json":                   "is a trace, not a run record",
		"report race.json --html race.json":   "would overwrite an input",
		"report race.json --html b --csv ./b": "cannot both go to",
		"report race.json --html no/a.html":   "cannot write",
		"run ramp --json b --trace b":         "cannot both go to",
		"run ramp --trace no/t.json":          "cannot write",
		"run ramp --trace -":                  "needs a file",
		"run ramp --cache 5 --trace a.html":   "cannot use a cache",
	} {
		invoke(t, several(), line).expect(2, "", want)
	}
	if !strings.HasPrefix(read(t, "a.html"), "<!DOCTYPE") {
		t.Error("a refused run has replaced a file with its trace")
	}
}

func TestCompareFailsOnlyAboveItsLimit(t *testing.T) {
	t.Chdir(t.TempDir())
	invoke(t, several(), "run ramp --json fast.json")
	invoke(t, several(), "run ramp --cpes 1 --json slow.json")
	invoke(t, several(), "run ramp --opt fault=crash --json crash.json")
	invoke(t, several(), "amdahl --kernel 0.5:2 --json formula.json")
	invoke(t, App{}, "compare fast.json slow.json").expect(0, "Whole run", "")
	invoke(t, App{}, "compare fast.json slow.json --fail-above 5%").
		expect(3, "double", "double is slower by more than 5%")
	invoke(t, App{}, "compare fast.json slow.json --fail-above 100000").expect(0, "double", "")
	invoke(t, App{}, "compare fast.json fast.json --fail-above 0").expect(0, "same", "")
	invoke(t, App{}, "compare slow.json crash.json --fail-above 5").expect(3, "Warning", "the new run failed (crash)")
	invoke(t, App{}, "compare fast.json slow.json --fail-above NaN").expect(2, "", "takes a percentage")
	invoke(t, App{}, "compare fast.json formula.json").expect(2, "", "no simulated time")
}

func TestEachRunOfASweepIsTheRunThatItsFlagsGive(t *testing.T) {
	t.Setenv("SWRUN_FLAGS", "--cpes 3 --set mpe.clock_ghz=1")
	const sweep = "sweep ramp/double --amdahl --vary cpes=2,8 --vary cpe.clock_ghz=1,2 --vary fault=none"
	o, swept := recorded(t, several(), sweep)
	o.expect(0, "Fastest: cpes=8, cpe.clock_ghz=2, fault=none", "")
	for _, run := range swept.Sweep.Runs {
		_, alone := recorded(t, several(),
			"amdahl ramp/double --cpes "+run.Values[0]+" --set cpe.clock_ghz="+run.Values[1])
		if run.Seconds != alone.Seconds || run.Speedup != alone.Speedup {
			t.Errorf("%+v, but alone %g s and %gx", run, alone.Seconds, alone.Speedup)
		}
	}
	if len(swept.Sweep.Runs) != 4 || swept.Seconds != swept.Sweep.Runs[0].Seconds {
		t.Errorf("%+v", swept.Sweep)
	}
	if _, serial := recorded(t, several(), sweep+" --jobs 1"); encoded(serial) != encoded(swept) {
		t.Error("the record depends on --jobs")
	}
}

func encoded(rec *record.Record) string {
	text, _ := rec.JSON()
	return string(text)
}

func TestASweepGoesOnPastAFailedRunAndRefusesABadOne(t *testing.T) {
	invoke(t, several(), "sweep ramp --vary fault=none,crash,wrong").
		expect(3, "FAILED: crash wrong - - FAILED: wrong result", "the run with fault=crash failed")
	invoke(t, several(), "sweep ramp --vary cpes=1,2 --csv -").expect(0, "cpes,seconds,speedup,failure 1,", "Fastest")
	for flags, want := range map[string]string{
		"":                            "say what to vary",
		"--vary cpes":                 "takes KEY=VALUE",
		"--vary cpes=1,":              "empty value",
		"--vary cpe=1":                "did you mean",
		"--vary cpe.clock=1":          "cpe.clock_ghz",
		"--vary json=a,b":             "that can vary",
		"--vary cpes=1 --vary cpes=2": "twice",
		"--vary cpes=1,x":             "with cpes=x: invalid argument",
		"--vary cache=32,5":           "with cache=5: cannot use a cache",
		"--vary fault=none,nine":      "with fault=nine: the option fault cannot be",
		"--vary cpes=" + strings.Repeat("1,", mostRuns) + "1": "at most 1000 runs",
	} {
		invoke(t, several(), "sweep ramp "+flags).expect(2, "", want)
	}
}
