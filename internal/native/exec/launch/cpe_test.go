package launch

import (
	"fmt"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/sim/finding"
)

func TestCPEsRunCleanly(t *testing.T) {
	for name, c := range map[string]struct {
		source, args, stdout string
		status               int
	}{
		"each has its own thread-local variables": {"cpes.c", "-- tls", fmt.Sprintln(100*(64*12+63*64) + 12), 0},
		"libraries' frames do not count":          {"cpes.c", "-- ldm 216", "64\n", 0},
		"a smaller cache leaves more stack":       {"cpes.c", "--cache 0 -- ldm 240", "64\n", 0},
		"--stack main":                            {"cpes.c", "--stack main -- ldm 4000", "64\n", 0},
		"device(1)":                               {"cpes.c", "-- main 4000", "64\n", 0},
		"small blocks change hands":               {"cpes.c", "-- heap 8", "1280\n", 0},
		"large blocks change groups":              {"cpes.c", "--groups 2 -- heap 8000", "2560\n", 0},
		"exit leaves the handlers to the MPE":     {"cpes.c", "-- exit", "atexit 5\n", 11},
		"--stop-after":                            {"cpes.c", "--stop-after 2 -- steps", "step\nstep\natexit 5\n", 0},
		"statics and exceptions":                  {"cpes.cc", "", "1 128 64\n", 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			args := append([]string{linked(t, c.source)}, strings.Fields(c.args)...)
			result, rec := nativetest.Simulate(t, t.TempDir(), "run", args...)
			if result.Stdout != c.stdout || result.Status != c.status || len(rec.Findings) > 0 {
				t.Errorf("want %q and status %d: %v", c.stdout, c.status, result)
			}
		})
	}
}

func TestFortranStatementsOfCPEsDoNotMix(t *testing.T) {
	t.Parallel()
	result, _ := runLinked(t, "cpes.f90")
	for id := range 64 {
		if !strings.Contains("\n"+result.Stdout, fmt.Sprintf("\n%d %[1]d %[1]d\n", id)) || result.Status != 4 {
			t.Fatalf("CPE %d: %v", id, result)
		}
	}
}

func TestFaultsOfCPEsNameTheCPEAndTheLine(t *testing.T) {
	t.Setenv("OMP_STACKSIZE", "1 m")
	for _, c := range []struct {
		args, mark string
		kind       finding.Kind
		cpe        int
		says, fix  string
	}{
		{"ldm 224", "scratch", finding.LDMOverflow, 9, "static data 4096", "device(1)"},
		{"ldm 100000", "scratch", finding.LDMOverflow, 9, "the cache takes 32768", "device(1)"},
		{"main 1100", "scratch", finding.Crash, 9, "1024 KB", "OMP_STACKSIZE"},
		{"null", "null", finding.Crash, 17, "null pointer", "pointers"},
	} {
		result, rec := runLinked(t, "cpes.c", strings.Fields(c.args)...)
		f := only(t, result, rec, c.kind, c.says)
		if f.CPE != c.cpe || f.Position != marked(t, "cpes.c", c.mark) || !strings.Contains(f.Fix, c.fix) {
			t.Errorf("%s: %v", c.args, result)
		}
	}
}

func TestARaceNamesTheLineThatAllocated(t *testing.T) {
	t.Parallel()
	for _, bytes := range []string{"4", "100000"} {
		result, rec := runLinked(t, "cpes.c", "race", bytes)
		line := marked(t, "cpes.c", "allocation").Line
		only(t, result, rec, finding.DataRace, fmt.Sprintf("allocated at cpes.c:%d", line))
	}
}

func TestCtrlCSaysWhereEachCPEWas(t *testing.T) {
	t.Parallel()
	got := interrupt(t, "cpes.c", "spin")
	for mark, says := range map[string]string{"spin": "CPE 3 is running", "barrier": "each of CPEs"} {
		if want := fmt.Sprintf("cpes.c:%d: %s", marked(t, "cpes.c", mark).Line, says); !strings.Contains(got, want) {
			t.Errorf("want %q in %s", want, got)
		}
	}
}

func TestAmdahlStopsBothRunsAtTheSameLaunch(t *testing.T) {
	t.Parallel()
	program := linked(t, "cpes.c")
	result, rec := nativetest.Simulate(t, t.TempDir(), "amdahl", program, "--stop-after", "3", "--", "steps")
	if !rec.Stopped || len(rec.Kernels) != 1 || rec.Kernels[0].Calls != 3 || rec.Kernels[0].BaselineSeconds == 0 {
		t.Error(result)
	}
}
