package report

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
)

// profiled is sample with all that a real run adds.
func profiled() *record.Record {
	r := sample()
	r.Peaks = &record.Peaks{VectorFlops: 2.3e12, ScalarFlops: 2.9e11, MemoryBytes: 47e9, LDMBytes: 256 << 10}
	for i := range r.Kernels {
		k := &r.Kernels[i]
		k.Load = slices.Concat(slices.Repeat([]float64{k.Seconds}, 32>>i), make([]float64, 64-32>>i))
		k.LDM = []record.LDMUse{{Name: "tile", Bytes: 96 << 10}, {Name: "data cache", Bytes: 32 << 10}}
	}
	r.Profile = &record.Profile{
		Frames: []record.Frame{
			{Function: "advect", File: "ocean.c", Line: 2}, {Function: "step", File: "ocean.c", Line: 5},
			{Function: "step", File: "ocean.c", Line: 6},
		},
		Samples: []record.Sample{
			{Kernel: "halo", Core: record.MPE, Stack: []int{2}, Cost: record.Cost{
				Seconds: 0.146, Cycles: 3e8, Memory: 2e8, Misses: 2e6,
			}},
			{Kernel: "tracers", Core: record.CPE, Stack: []int{0, 1}, Cost: record.Cost{
				Seconds: 0.04, Cycles: 6e9, Transfer: 3e9, DMABytes: 1 << 30,
			}},
			{Kernel: "tracers", Core: record.CPE, Stack: []int{0, 2}, Cost: record.Cost{Seconds: 0.02, Cycles: 3e9}},
		},
	}
	r.Sources = map[string]string{
		"ocean.c": "void advect() {\r\n\tfor (;;) q[i] += 1;\r\n}\nvoid step() {\n advect();\n advect(), halo();\n}",
	}
	return r
}

func swept() *record.Record {
	r := profiled()
	r.Sweep = records.NewSweep([]string{"cpes", "cache"}, [][]string{
		{"8", "32"}, {"8", "128"}, {"64", "32"}, {"64", "128"},
	},
		[]*record.Record{r, {Seconds: 0.01, Status: 4}, {Seconds: 0.1, Speedup: 10}, {Seconds: 0.125, Speedup: 8}})
	return r
}

func TestSaved(t *testing.T) { golden(t, "saved", Saved(profiled())) }

func TestSerialTimeIsSplitByRoutine(t *testing.T) {
	r := profiled()
	r.Serial = nil // the halo's 146 ms are now step's own, of 156 outside the kernels; the baseline has 150
	r.Profile.Samples[0].Kernel = ""
	r.Libraries = []record.Library{{Name: "BLAS", Calls: 3, Seconds: 0.05, BaselineSeconds: 0.05}}
	for text, want := range map[string]string{
		Run(r):    `step +58.4% +146 ms.*\n\(the rest\) +4.0%.*\n\nTheir libraries.*\nBLAS \(library\) +3 +20.0%`,
		Amdahl(r): `step +14.0% +140 ms\n\(the rest\) +1.0%.*\n\nTheir libraries.*\nBLAS \(library\) +3 +5.0%`,
	} {
		if !regexp.MustCompile(want).MatchString(text) {
			t.Errorf("%s is not in\n%s", want, text)
		}
	}
}

func TestSweep(t *testing.T) { golden(t, "sweep", Sweep(swept())) }

func TestCompare(t *testing.T) {
	before, after := sample(), sample()
	before.Kernels[0].Name, after.Kernels[0].Name = "step2d:40", "step2d:43"
	after.Kernels[0].Seconds, after.Kernels[0].Bound = 0.033, record.Compute
	after.Kernels[2].Name, after.Seconds = "eos", 0.253
	c := Compare(before, after)
	golden(t, "compare", c.Text("old.json", "new.json"))
	for allowed, want := range map[float64]int{0.1: 0, 0.09: 1, 0.01: 2} {
		if got := c.Regressions(allowed); len(got) != want {
			t.Errorf("%g allowed: %q", allowed, got)
		}
	}
	after.Seconds, after.Status = 0.001, 1
	if got := Compare(before, after).Regressions(1); len(got) != 1 {
		t.Errorf("a run that gave up early passes: %q", got)
	}
	if got := Compare(after, after).Regressions(0); got != nil {
		t.Errorf("a program that always exits with 1 fails: %q", got)
	}
}

func TestRegionsThatSwapLinesAreStillPairedInOrder(t *testing.T) {
	region := func(name string, line int, seconds float64) record.Kernel {
		return record.Kernel{Name: name, Line: line, Seconds: seconds}
	}
	before := &record.Record{Kernels: []record.Kernel{region("f:10", 10, 1), region("f:20", 20, 2)}}
	after := &record.Record{Kernels: []record.Kernel{region("f:30", 30, 2), region("f:20", 20, 1)}}
	if got := Compare(before, after).Regressions(0); got != nil {
		t.Error(got)
	}
}

func TestCSVKeepsNamesAsText(t *testing.T) {
	for name, want := range map[string]string{
		"=cmd|' /C calc'!A0": "'=cmd|' /C calc'!A0", "+1+1": "'+1+1", "-x": "'-x",
		" @SUM(1)": "' @SUM(1)", "\t=1": `\t=1`,
		"a;=1": "a;'=1", "a,\"b\"\n=1": `a,"b"\n=1`, "f:-1": "f:-1",
	} {
		r := profiled()
		r.Kernels[1].Name, r.Kernels[1].File = name, name
		text, err := CSV(r)
		if err != nil {
			t.Fatal(err)
		}
		rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
		if err != nil || len(rows) != 6 || rows[1][0] != want || rows[1][2] != want ||
			rows[1][slices.Index(rows[0], "seconds")] != "0.0625" {
			t.Errorf("%q: %v\n%s", name, err, text)
		}
	}
}

func TestCSVOfASweepHasARowForEachRun(t *testing.T) {
	want := "cpes,cache,seconds,speedup,failure\n8,32,0.25,4,\n8,128,0.01,,exit status 4\n64,32,0.1,10,\n" +
		"64,128,0.125,8,\n"
	if got, _ := CSV(swept()); string(got) != want {
		t.Errorf("got\n%s", got)
	}
}

func TestPprofHasTheStacksAndTheirLabels(t *testing.T) {
	data, err := Pprof(profiled())
	if err != nil {
		t.Fatal(err)
	}
	p, err := profile.ParseData(data)
	if err != nil {
		t.Fatal(err)
	}
	s := p.Sample[1]
	if !slices.Equal(s.Value, []int64{6e9, 3e9, 0, 1 << 30, 0, 4e7}) || !s.HasLabel("kernel", "tracers") ||
		!s.HasLabel("core", "CPE") ||
		s.Location[0].Line[0].Function.Name != "advect" || s.Location[1].Line[0].Line != 5 {
		t.Error(p)
	}
	if _, err := Pprof(sample()); err == nil || !strings.Contains(err.Error(), "no profile") {
		t.Errorf("with no profile: %v", err)
	}
}
