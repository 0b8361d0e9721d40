package report

import (
	"flag"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"unicode"

	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func fitsATerminal(t *testing.T, text string) {
	t.Helper()
	for line := range strings.SplitSeq(text, "\n") {
		if width(line) > columns || strings.ContainsFunc(line, unicode.IsControl) || strings.Contains(line, "NaN") {
			t.Errorf("unfit for a terminal: %q", line)
		}
	}
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	fitsATerminal(t, got)
	path := filepath.Join("testdata", name+".txt")
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil || got != strings.ReplaceAll(string(want), "\r\n", "\n") {
		t.Errorf("%s differs (%v); -update accepts this:\n%s", path, err, got)
	}
}

func kernel(name string, calls int, baseline, seconds float64, bound record.Bound) record.Kernel {
	return record.Kernel{Name: name, Calls: calls, Bound: bound,
		BaselineSeconds: baseline, Seconds: seconds, Share: baseline, Speedup: baseline / seconds,
		Flops: int64(baseline * 1e9), MemoryBytes: int64(baseline * 2e9),
		Causes: record.Causes{
			Compute: 0.3 * seconds, Memory: 0.6 * seconds, Waiting: 0.0999 * seconds, Launch: 0.0001 * seconds,
		}}
}

// sample is a made-up run whose baseline takes one second.
func sample() *record.Record {
	return &record.Record{
		Chip: "sw26010pro", Target: "ocean", Seconds: 0.25, BaselineSeconds: 1, Speedup: 4, Verified: new(true),
		Settings: &record.Settings{Groups: 1, CPEs: 64, CacheKB: 32, Stack: "ldm", Size: "small"},
		Kernels: []record.Kernel{
			kernel("step2d", 590, 0.23, 0.03, record.LaunchCost),
			kernel("tracers", 10, 0.5, 0.0625, record.MemoryBandwidth),
			kernel("density", 10, 0.12, 0.0015, record.Compute),
		},
		Serial: []record.Kernel{kernel("halo", 600, 0.14, 0.146, record.MemoryLatency)},
		Launch: &record.Launch{ServerSeconds: 8.5e-7, SpawnSeconds: 15e-6},
		Checks: []record.Check{
			{Name: "volume is conserved", Passed: true}, {Name: "the MPE and the CPEs agree", Passed: true},
		},
		Metrics: map[string]float64{"kinetic_energy": 1.234567891e-5, "iterations": 120},
		Warnings: []string{
			"The times of cache misses, barriers and launches rest on parameters that nobody has measured.",
		},
	}
}

func TestAmdahl(t *testing.T) { golden(t, "amdahl", Amdahl(sample())) }

func TestRun(t *testing.T) { golden(t, "run", Run(sample())) }

func TestFormula(t *testing.T) {
	golden(t, "formula", Formula(&record.Record{Kernels: []record.Kernel{
		{Name: "1", Share: 0.5, Speedup: 10}, {Name: "2", Share: 0.3, Speedup: 3}}}))
}

func TestAwkwardNamesAndAWrongResult(t *testing.T) {
	r := sample()
	r.Target, r.Stopped, r.Verified = "ocean\x1b[2J", true, new(false)
	r.Settings = &record.Settings{Groups: 6, CPEs: 1, Stack: "main", Options: map[string]string{"style": "athread"},
		Parameters: map[string]float64{"cpe.clock_ghz": 1.5, "ldm.kb": 512}}
	r.Kernels[0].Name = "ROMS/Nonlinear/step2d_LF_AM3.h:1042"
	r.Kernels[1].Name = "示踪物平流"
	r.Kernels[2].Name = "a\nb\u202e\u009b\xff"
	r.Checks[0] = record.Check{Name: "volume\a", Detail: "got 1.5, want 1 within 1e-12"}
	r.Metrics, r.Warnings = map[string]float64{"\x1b]0;title": 1}, []string{"\x1b[31mred"}
	golden(t, "awkward", Amdahl(r))
	fitsATerminal(t, Run(r))
}

func TestAFailingExitStatusStandsBesideTheFigures(t *testing.T) {
	r := sample()
	r.Status = 7
	if text := Saved(r); !strings.Contains(text, "exited with status 7") {
		t.Error(text)
	}
}

func TestChineseIsWrapped(t *testing.T) {
	var out terminal
	sentence := strings.Repeat("从核先把数据搬进局存，", 9)
	out.wrap("", 0, sentence)
	lines := strings.Fields(out.text.String())
	if strings.Join(lines, "") != sentence || len(lines) != 3 || width(lines[0]) > columns {
		t.Error(out.text.String())
	}
}

func TestARunThatEndedAtOnce(t *testing.T) {
	golden(t, "halted", Amdahl(&record.Record{Chip: "sw26010", Target: "heat", Stopped: true,
		Kernels:  []record.Kernel{{Name: "relax", Calls: 1}},
		Findings: []finding.Finding{{Kind: finding.Crash, Severity: finding.Error}}}))
}

func TestFindings(t *testing.T) {
	files := fstest.MapFS{
		"heat.go": {Data: []byte("package main\r\n\tout[i] = sum\r\n\tsum += " +
			strings.Repeat("edge[i] + ", 9) + "1\r\n")},
	}
	golden(t, "findings", Findings([]finding.Finding{{
		Kind: finding.DataRace, Severity: finding.Error, Position: finding.Position{File: "heat.go", Line: 2},
		CPE: 5, Cores: 63,
		Message: "next[4096] is written here while another CPE reads it, with nothing to order the two",
		Notes:   []finding.Note{{Message: "CPE 6 reads it here", Position: finding.Position{File: "heat.go", Line: 3}}},
		Fix:     "put a barrier between the write and the read",
	}, {
		Kind: finding.Deadlock, Severity: finding.Error, CPE: finding.MPE, Group: 2, Cores: 1,
		Message: "nothing can advance:\nCPEs 1-63 wait at a barrier\nCPE 0 has \x1b[1mleft",
	}, {
		Kind: finding.LDMLeak, Severity: finding.Warning,
		Position: finding.Position{File: "gone.go", Line: 9}, Cores: 2,
		Message: "tile is never freed",
	}, {
		Kind: finding.Crash, Severity: finding.Error, Position: finding.Position{File: "heat.go", Line: 2},
		CPE: 7, Cores: 1,
		Message: "CPE 7 panicked",
		Notes: []finding.Note{{
			Message: "called from the same line", Position: finding.Position{File: "heat.go", Line: 2},
		}},
	}}, func(file string) ([]byte, error) { return fs.ReadFile(files, file) }))
}

func TestChipShowsEveryParameterWithItsSource(t *testing.T) {
	for _, name := range chip.Names() {
		c, _ := chip.Load(name)
		text := Chip(&c)
		fitsATerminal(t, text)
		words := strings.Join(strings.Fields(text), " ")
		for _, p := range c.Parameters() {
			if !strings.Contains(words, p.Key+" "+p.Text()+" "+p.Unit) || !strings.Contains(words, p.Source) {
				t.Errorf("%s lacks %+v", name, p)
			}
		}
	}
}

func TestFiguresAtTheEdgesOfRounding(t *testing.T) {
	for _, pair := range [][2]string{
		{Duration(0.99996), "1.00 s"}, {Duration(0.9994), "999 ms"}, {Duration(9.996e-6), "10.0 us"},
		{Duration(4e-10), "0.400 ns"}, {Duration(86400), "86400 s"}, {Duration(0), "0 s"},
		{Percent(0.99996), ">99.9%"}, {Percent(1), "100.0%"}, {Percent(1e-6), "<0.1%"},
		{times(99.96), "100x"}, {times(0.25), "0.250x"}, {times(math.Inf(1)), "none"},
	} {
		if pair[0] != pair[1] {
			t.Errorf("got %q, want %q", pair[0], pair[1])
		}
	}
}
