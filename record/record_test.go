package record

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/swrun/swrun/sim/finding"
)

func TestAmdahlsLawAgainstTimesAddedByHand(t *testing.T) {
	// Of 100 s, 50 shrink to 5, 30 shrink to 10, and 20 stay.
	r := Record{Kernels: []Kernel{{Share: 0.5, Speedup: 10}, {Share: 0.3, Speedup: 3}}}
	for _, pair := range [][2]float64{{r.Offloaded(), 0.8}, {r.Ceiling(), 5}, {r.Formula(), 100.0 / 35}} {
		if math.Abs(pair[0]-pair[1]) > 1e-12 {
			t.Errorf("got %v, want %v", pair[0], pair[1])
		}
	}
	r.BaselineSeconds, r.Kernels = 100, append(r.Kernels, Kernel{Seconds: 15})
	if got := r.Formula(); math.Abs(got-2) > 1e-12 {
		t.Errorf("with 15 s of empty launches: got %v, want 2", got)
	}
}

func TestTheCeilingIsOfTheOffloadedRunsOwnTimes(t *testing.T) {
	// The serial part takes 4 s in the baseline, and 5 s beside the kernel.
	r := Record{Seconds: 15, BaselineSeconds: 100, Speedup: 100.0 / 15, Kernels: []Kernel{{Seconds: 10, Share: 0.96}}}
	text, err := r.JSON()
	if err != nil || r.Ceiling() != 20 || !strings.Contains(string(text), `"ceiling": 20`) {
		t.Errorf("ceiling %v, %v in\n%s", r.Ceiling(), err, text)
	}
}

func TestTenTenthsLeaveNoCeiling(t *testing.T) {
	var r Record
	for range 10 {
		r.Kernels = append(r.Kernels, Kernel{Share: 0.1, Speedup: 8})
	}
	if !math.IsInf(r.Ceiling(), 1) || math.Abs(r.Formula()-8) > 1e-12 {
		t.Errorf("ceiling %v, formula %v", r.Ceiling(), r.Formula())
	}
}

func TestOnlyErrorsAndWrongResultsFail(t *testing.T) {
	for _, test := range []struct {
		r    Record
		want bool
	}{
		{Record{}, false},
		{Record{Verified: new(true), Findings: []finding.Finding{{Severity: finding.Warning}}}, false},
		{Record{Verified: new(false)}, true},
		{Record{Verified: new(true), Findings: []finding.Finding{{Severity: finding.Error}}}, true},
	} {
		if test.r.Failed() != test.want {
			t.Errorf("%+v: Failed is %v", test.r, !test.want)
		}
	}
}

func TestJSONHasNoNullAndNoNaN(t *testing.T) {
	r := Record{Metrics: map[string]float64{"drift": math.NaN(), "rate": math.Inf(1)}}
	text, err := r.JSON()
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"format": 1`, `"kernels": []`, `"metrics": {}`, `"findings": []`, "drift is NaN"} {
		if !strings.Contains(string(text), want) {
			t.Errorf("no %s in\n%s", want, text)
		}
	}
	if len(r.Metrics) != 2 || r.Warnings != nil {
		t.Errorf("encoding changed the record to %+v", r)
	}
}

// holds says whether every entry of old is in the newer value too.
func holds(newer, old any) bool {
	switch old := old.(type) {
	case map[string]any:
		table, _ := newer.(map[string]any)
		for key := range old {
			if !holds(table[key], old[key]) {
				return false
			}
		}
		return true
	case []any:
		list, _ := newer.([]any)
		for i := range old {
			if i >= len(list) || !holds(list[i], old[i]) {
				return false
			}
		}
		return true
	}
	return reflect.DeepEqual(newer, old)
}

// The files in testdata stand for records that users have saved. The release that
// wrote format 1 made those in format1/, one of each kind. Never edit them.
func TestAFormat1RecordAlwaysOpensAndLosesNothing(t *testing.T) {
	for _, name := range []string{
		"format1", "format1/amdahl-go", "format1/amdahl-compiled", "format1/advise", "format1/sweep",
		"format1/range", "format1/inject", "format1/mpi", "format1/findings",
	} {
		t.Run(name, func(t *testing.T) { checkWhole(t, "testdata/"+name+".json") })
	}
}

func checkWhole(t *testing.T, fixture string) {
	paths := []string{fixture, filepath.Join(t.TempDir(), "again.json")}
	r, err := Load(paths[0])
	if err != nil {
		t.Fatal(err)
	}
	if err := r.Save(paths[1]); err != nil {
		t.Fatal(err)
	}
	var trees [2]map[string]any
	for i, path := range paths {
		text, _ := os.ReadFile(path)
		if err := json.Unmarshal(text, &trees[i]); err != nil {
			t.Fatal(err)
		}
		delete(trees[i], "format")
	}
	if !holds(trees[1], trees[0]) {
		t.Errorf("read %v\nwrote %v", trees[0], trees[1])
	}
}

func TestLoadRefusesWhatIsNoRecord(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.json")
	for text, want := range map[string]string{
		`{"format": 1, "chip"`: "is truncated",
		"":                     "is empty",
		"kernel,seconds\n":     "line 1 is not JSON",
		`[1]`:                  "not a run record",
		`{"format": 1}`:        "not a run record",

		`{"format": 1, "kernels": [], "seconds": "2"}`: `damaged run record: "seconds" cannot be this string`,

		`{"format": 1, "kernels": [{"seconds": -1}]}`:                            "a time of -1 seconds",
		`{"format": 1, "kernels": [], "profile": {"samples": [{"stack": [0]}]}}`: "not among the profile's frames",
		`{"format": 1, "kernels": [], "sweep": {"keys": ["a"], "runs": [{}]}}`:   "0 values for 1 keys",
		"\ufeff" + `{"format": 2}`:                                               "use a newer swrun",

		`{"format": 1, "kernels": [], "seconds": null}`:               `"seconds" is null`,
		`{"format": 1, "kernels": [{"seconds": null}], "seconds": 1}`: `"seconds" is null`,

		`{"name": "package"}`: `not a run record: it has no "format"`,

		`{"format": 9, "kernels": {}}`: "format 9",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
