package command

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/command/testdata/ramp/ramp"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/workload"
)

// several is a command line with more than one workload, as swrun's is.
func several() App {
	return App{Workloads: []workload.Workload{ramp.Workload(), {Name: "idle", Summary: "Nothing at all"}}}
}

type outcome struct {
	*testing.T
	line, stdout, stderr string
	status               int
}

func invoke(t *testing.T, app App, line string, more ...string) outcome {
	var stdout, stderr strings.Builder
	app.Stdout, app.Stderr = &stdout, &stderr
	status := app.Run(t.Context(), append(strings.Fields(line), more...))
	return outcome{t, line, stdout.String(), stderr.String(), status}
}

// expect checks the status, and a phrase on each stream. No phrase means silence.
func (o outcome) expect(status int, stdout, stderr string) {
	o.Helper()
	says := func(text, phrase string) bool {
		return strings.Contains(strings.Join(strings.Fields(text), " "), phrase) && (phrase != "" || text == "")
	}
	if o.status != status || !says(o.stdout, stdout) || !says(o.stderr, stderr) {
		o.Errorf("%s: want status %d, %q and %q; got %d\n%s\n%s",
			o.line, status, stdout, stderr, o.status, o.stdout, o.stderr)
	}
}

func recorded(t *testing.T, app App, line string) (outcome, *record.Record) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "run.json")
	o := invoke(t, app, line, "--json", path)
	rec, err := record.Load(path)
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, o.stderr)
	}
	return o, rec
}

func TestRunAndAmdahl(t *testing.T) {
	o, run := recorded(t, several(), "run ramp")
	o.expect(0, "Time by cause", "")
	o, amdahl := recorded(t, several(), "amdahl ramp")
	o.expect(0, "Whole speedup", "")
	if run.Speedup != 0 || amdahl.Speedup <= 1 || amdahl.Seconds != run.Seconds || len(run.Kernels) != 2 {
		t.Errorf("run %+v\namdahl %+v", run, amdahl)
	}
	_, one := recorded(t, several(), "amdahl ramp/double")
	if len(one.Kernels) != 1 || one.Kernels[0].Name != "double" {
		t.Errorf("one kernel: %+v", one.Kernels)
	}
}

func TestFlagsReachTheSimulationAndTheCommandLineWins(t *testing.T) {
	t.Setenv("SWRUN_FLAGS", `--cpes 8 --groups=3 --set 'cpe.clock_ghz = 1' --set mpe.clock_ghz=1`)
	_, rec := recorded(t, several(), "run ramp --groups 2 --cache 0 --stack main "+
		"--size medium --set mpe.clock_ghz=3 --stop-after 1")
	s := rec.Settings
	if s.CPEs != 8 || s.Groups != 2 || s.CacheKB != 0 || s.Stack != "main" || s.Size != "medium" ||
		s.Parameters["cpe.clock_ghz"] != 1 || s.Parameters["mpe.clock_ghz"] != 3 ||
		!rec.Stopped || len(rec.Kernels) != 1 {
		t.Errorf("%+v\n%+v", s, rec)
	}
	invoke(t, several(), "amdahl --kernel 0.5:2").expect(0, "1.33x", "")
}

func TestAFaultInTheVariableIsBlamedOnIt(t *testing.T) {
	for value, want := range map[string]string{
		"--cpe 8": "unknown flag: --cpe; did you mean --cpes?",
		"ramp":    `"ramp" is not a flag`,
		"'open":   "EOF",
	} {
		t.Setenv("SWRUN_FLAGS", value)
		invoke(t, several(), "run ramp").expect(2, "", "swrun: SWRUN_FLAGS: "+want)
		invoke(t, several(), "run --help").expect(0, "--cpes N", "")
	}
}

func TestAFailedRunStillWritesItsRecord(t *testing.T) {
	for _, command := range []string{"run", "amdahl"} {
		for fault, want := range map[string]string{
			"race": "| shared.Set(t, 0, float64(t.ID()))", "crash": "on purpose", "wrong": "the result is wrong",
		} {
			o, rec := recorded(t, several(), command+" ramp --opt fault="+fault)
			o.expect(3, "FAILED", want)
			if !rec.Failed() {
				t.Errorf("%s: %+v", fault, rec)
			}
		}
	}
	invoke(t, several(), "run ramp --opt fault=race --allow ldm-leak,data-race").expect(0, "Simulated time", "warning:")
}

func TestAWorkloadThatDoesNothingStillHasARecord(t *testing.T) {
	idle := ramp.Workload()
	idle.Run = func(h *workload.Host) error {
		h.Target("empty", func(*gomp.Thread) {})
		h.Serial("also empty", func(*gomp.Thread) {})
		return nil
	}
	o, _ := recorded(t, App{Workloads: []workload.Workload{idle}}, "amdahl")
	o.expect(0, "no work was timed", "")
}

func TestTheRecordCanHaveStandardOutputToItself(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.json")
	invoke(t, several(), "amdahl ramp --json", path)
	saved, _ := os.ReadFile(path)
	o := invoke(t, several(), "amdahl ramp --json -")
	o.expect(0, `"speedup"`, "Whole speedup")
	if o.stdout != string(saved) {
		t.Errorf("printed\n%s\nsaved\n%s", o.stdout, saved)
	}
}

func TestBadUsage(t *testing.T) {
	const chipFile = "../../sim/chip/sw26010.toml"
	const overwritesChip = "run ramp --groups 99 --chip " + chipFile + " --json " + chipFile
	for line, want := range map[string]string{
		"walk ramp":                      `unknown command "walk"`,
		"run":                            "no TARGET was given; choose from ramp, idle",
		"run rmap":                       `"rmap" is no workload, file or folder`,
		"run double":                     "did you mean ramp/double?",
		"run ramp/doubel":                "double",
		"run ramp idle":                  "give one TARGET",
		"run ramp -- 5":                  "takes no arguments",
		"run app.go":                     "give its folder",
		"run ../../go.mod":               "not a kind of file",
		"run ramp --groups 0":            "1 or more",
		"run ramp --groups 7":            "7",
		"run ramp --cpes 65":             "65",
		"run ramp --cache 64":            "64",
		"run ramp --stop-after -1":       "1 or more",
		"run ramp --size larg":           "did you mean large?",
		"run ramp --allow datarace":      "did you mean data-race?",
		"run ramp --opt fault":           "--opt takes KEY=VALUE",
		"run ramp --opt faul=none":       "fault",
		"run ramp --set ldm.kb=64":       "--set: cache.large_kb = 128 leaves nothing",
		"run ramp --set \x1b[2J=1":       `"\x1b[2J"`,
		"run ramp --\x1b[2J":             `--\x1b[2J`,
		"run ramp --chip sw26010p":       "did you mean sw26010?",
		"run ramp --json=":               "the name is empty",
		"run idle --json none/run.json":  `cannot write "none/run.json"`,
		overwritesChip:                   "would overwrite the chip file",
		"list nothing":                   "choose from ramp, idle",
		"amdahl --kernel 40:12":          "percentage, as 40%",
		"amdahl --kernel NaN:12":         "the share must be",
		"amdahl --kernel .4:0":           "the speedup must be",
		"amdahl --kernel .4:inf":         "the speedup must be",
		"amdahl --kernel .6:2 .6:2":      "add up to 120%",
		"amdahl ramp --kernel double":    "give SHARE:SPEEDUP",
		"amdahl --kernel .4:2 --cpes 32": "--cpes does not apply",
	} {
		invoke(t, several(), line).expect(2, "", want)
	}
}

func TestFormula(t *testing.T) {
	for _, line := range []string{"amdahl --kernel 0.5:10 --kernel 0.3:3", "amdahl --kernel 50%:10x 30%:3"} {
		o, rec := recorded(t, several(), line)
		o.expect(0, "Ceiling 5.00x", "")
		if math.Abs(rec.Speedup-1/0.35) > 1e-12 {
			t.Errorf("%s: speedup %v", line, rec.Speedup)
		}
	}
	invoke(t, several(), "amdahl --kernel 1:64").expect(0, "Ceiling none", "")
}

func TestListChipAndVersion(t *testing.T) {
	for line, want := range map[string]string{
		"":          "Available Commands",
		"--version": "swrun version",
		"list":      "ramp A ramp, doubled idle Nothing at all",
		"list ramp": "ramp/double Double it Options for --opt, with their defaults " +
			"fault=none What goes wrong (none, race,",
		"chip sw26010":                      "ldm.kb 64 KB",
		"chip --set cpe.clock_ghz=3 --toml": `clock_ghz = { value = 3, unit = "GHz", confidence = "given"`,
	} {
		invoke(t, several(), line).expect(0, want, "")
	}
}

func TestAnOnlyWorkloadNeedsNoTargetAndNoCommand(t *testing.T) {
	for line, want := range map[string]string{
		"":             "Whole speedup",
		"--cpes 4":     "4 CPEs",
		"run":          "Time by cause",
		"--cpes 4 run": "Time by cause",
		"list":         "ramp/fill",
		"--help":       "Available Commands",
	} {
		invoke(t, App{Workloads: []workload.Workload{ramp.Workload()}}, line).expect(0, want, "")
	}
}

func TestCompletion(t *testing.T) {
	for _, test := range [][3]string{
		{"run", "ra", "ramp A ramp, doubled :"},
		{"amdahl", "ramp/d", "ramp/double Double it :"},
		{"list", "i", "idle Nothing at all :"},
		{"run ramp --opt", "", "fault= What goes wrong :"},
		{"run ramp --opt", "fault=r", "fault=race :"},
		{"run --set", "cpe.cl", "cpe.clock_ghz= :"},
		{"run --chip", "", "sw26010 sw26010pro :"},
		{"run --cache", "", "0 32 128 :"},
		{"run --chip sw26010 --groups", "", "1 2 3 4 :"},
		{"run --size", "", "small medium large :"},
		{"run --allow", "", "data-race"},
	} {
		invoke(t, several(), "__complete "+test[0], test[1]).expect(0, test[2], "Completion ended")
	}
}
