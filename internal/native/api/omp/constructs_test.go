package omp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

// run runs swrun in testdata, with more variables in its environment.
func run(t *testing.T, variables, command string) nativetest.Result {
	t.Helper()
	cmd := nativetest.Command(t, "testdata", "swrun", strings.Fields(command)...)
	cmd.Env = append(cmd.Env, strings.Fields(variables)...)
	return nativetest.Finish(t, cmd)
}

// The programs print each check that fails, and any finding would change their status.
func TestConstructsOnEveryShapeOfMachine(t *testing.T) {
	nativetest.Need(t, "gfortran")
	for _, file := range []string{"loops.c", "sync.c", "data.c", "fortran.f90"} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			for _, how := range []struct{ variables, command string }{
				{"", "amdahl"},
				{"OMP_SCHEDULE=dynamic,7", "run --groups 2 --cpes 20"},
				{"OMP_SCHEDULE=static,2", "run --chip sw26010 --cpes 11"},
				{"OMP_DEFAULT_DEVICE=1", "run --cpes 3"},
			} {
				r := run(t, how.variables, how.command+" "+file)
				if r.Stdout != "done\n" || r.Status != 0 || strings.Contains(strings.ToLower(r.Stderr), "warning") {
					t.Errorf("%s swrun %s: %v", how.variables, how.command, r)
				}
			}
		})
	}
}

// Those checks must hold under GCC's own runtime too, or they test our habits and not the standard.
func TestConstructsAgreeWithLibgomp(t *testing.T) {
	nativetest.Need(t)
	for _, file := range []string{"loops.c", "sync.c", "tasks.c"} {
		program := filepath.Join(t.TempDir(), "stock")
		build := nativetest.Command(t, "testdata", "gcc", "-O1", "-fopenmp", "-foffload=disable", file, "-o", program)
		if r := nativetest.Finish(t, build); r.Status != 0 {
			t.Fatal(r)
		}
		stock := nativetest.Command(t, ".", program)
		stock.Env = append(os.Environ(), "OMP_NUM_THREADS=2")
		if r := nativetest.Finish(t, stock); r.Stdout != "done\n" {
			t.Errorf("%s: %v", file, r)
		}
	}
}

func TestPaperDialectThreadsWaitForEachOtherOnTheMPEToo(t *testing.T) {
	t.Parallel()
	for variables, command := range map[string]string{"": "amdahl", "OMP_TARGET_OFFLOAD=disabled": "run"} {
		r := run(t, variables, command+" paper.c")
		if r.Stdout != "done\n" || r.Status != 0 || strings.Contains(r.Stderr, "The baseline") {
			t.Errorf("%s swrun %s: %v", variables, command, r)
		}
	}
}

func TestTeamsTakeWholeRows(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		variables, flags string
		lines            []string
	}{
		{"", "", []string{
			"bare: 1@0", "parallel: 64@0", "num_threads(70): 64@0", "nested: 1@9", "teams(): 64@0",
			"teams(num_teams(3)): 24@0 24@24 16@48",
			"teams(num_teams(2) thread_limit(5)): 5@0 5@32",
			"teams(num_teams(10)): 8@0 8@8 8@16 8@24 8@32 8@40 8@48 8@56 8@0 8@8",
			"schedule: 1,0",
		}},
		{"", "--groups 3", []string{
			"parallel: 192@0", "num_threads(70): 70@0", "teams(num_teams(3)): 64@0 64@0 64@0",
			"teams(num_teams(2) thread_limit(5)): 5@0 5@0",
		}},
		{"", "--cpes 12", []string{"parallel: 12@0", "teams(num_teams(3)): 8@0 4@8 8@0"}},
		{"OMP_NUM_THREADS=20,2 OMP_SCHEDULE=GUIDED,4", "", []string{
			"parallel: 20@0", "num_threads(70): 64@0", "schedule: 3,4",
		}},
		{"OMP_THREAD_LIMIT=30 OMP_NUM_TEAMS=2", "", []string{"num_threads(70): 30@0", "teams(): 30@0 30@32"}},
		{"OMP_TEAMS_THREAD_LIMIT=7", "", []string{"parallel: 64@0", "teams(): 7@0"}},
		{"OMP_MAX_ACTIVE_LEVELS=0", "", []string{"parallel: 1@0"}},
		{"OMP_TARGET_OFFLOAD=DISABLED", "", []string{
			"parallel: 1@0", "num_threads(70): 70@0", "teams(num_teams(3)): 1@0 1@0 1@0",
		}},
	} {
		r := run(t, c.variables, "run shapes.c "+c.flags)
		for _, line := range c.lines {
			if r.Status != 0 || !strings.Contains("\n"+r.Stdout, "\n"+line+"\n") {
				t.Errorf("%s %s: want %q in %v", c.variables, c.flags, line, r)
			}
		}
		warned := strings.Contains(r.Stderr, "left CPEs idle")
		if warned != strings.Contains(c.variables, "OMP_NUM_THREADS") {
			t.Errorf("%s: %v", c.variables, r)
		}
	}
}

func TestBadVariablesAreRefusedByName(t *testing.T) {
	t.Parallel()
	for _, variable := range []string{
		"OMP_NUM_THREADS=0", "OMP_NUM_THREADS=4,x", "OMP_SCHEDULE=dynamic;4", "OMP_DYNAMIC=perhaps",
	} {
		name, value, _ := strings.Cut(variable, "=")
		if r := run(t, variable, "run shapes.c"); r.Status != 2 || !strings.Contains(r.Stderr, name+` is "`+value) {
			t.Errorf("%s: %v", variable, r)
		}
	}
}
