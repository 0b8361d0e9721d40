package launch

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

func TestProgramsBehaveAsWhenBuiltByGCCAlone(t *testing.T) {
	for _, c := range []struct {
		compiler, source string
		runs             [][]string
	}{
		{"gcc", "life.c", [][]string{
			{"echo", "", "two words", "--json", "é"},
			{"environment"}, {"heap"}, {"signals"}, {"return"}, {"exit"}, {"errx"}, {"_exit"},
		}},
		{"g++", "life.cc", [][]string{{"objects"}}},
		{"gfortran", "life.f90", [][]string{{"arrays"}, {"stop"}, {"error stop"}, {"bad read"}}},
	} {
		t.Run(c.source, func(t *testing.T) {
			t.Parallel()
			ours, theirs := linked(t, c.source), stock(t, c.compiler, c.source)
			for _, args := range c.runs {
				got, gotFile := observe(t, ours, args)
				want, wantFile := observe(t, theirs, args)
				if got.Stdout != want.Stdout || got.Status != want.Status || gotFile != wantFile {
					t.Errorf("%q wrote %q and gave %v\nwant %q and %v", args, gotFile, got, wantFile, want)
				}
				if args[0] == "echo" && !strings.HasPrefix(got.Stderr, want.Stderr) {
					t.Errorf("standard error is %q", got.Stderr)
				}
			}
		})
	}
}

func observe(t *testing.T, program string, args []string) (result nativetest.Result, file string) {
	cmd := nativetest.Command(t, t.TempDir(), program, args...)
	cmd.Env = append(cmd.Env, "GREETING=hello", "VERBOSE=1")
	cmd.Stdin = strings.NewReader("40\n" + strings.Repeat("a long line ", 1000) + "\n")
	result = nativetest.Finish(t, cmd)
	text, _ := os.ReadFile(filepath.Join(cmd.Dir, "kept.txt"))
	return result, string(text)
}

func TestClocksReadSimulatedTime(t *testing.T) {
	t.Setenv("TZ", "UTC")
	t.Setenv("SOURCE_DATE_EPOCH", "1735689600")
	for _, c := range []struct {
		source, want string
		seconds      float64
	}{
		{"life.c", "1000.500 1000.500 1000.500 1000.500\n1735690600 1735690600 1735690600\n", 1000.5},
		{"life.cc", "1200000 1735690800\n", 1200},
		{"life.f90", "  90.00  90.00  90.00 2025 1 1 0 0 1 30\n", 90},
	} {
		result, rec := runLinked(t, c.source, "clocks")
		if !strings.Contains(result.Stdout, c.want) || math.Abs(rec.Seconds-c.seconds) > 1e-3 {
			t.Errorf("%s: want %q and %v s, got %v s and %v", c.source, c.want, c.seconds, rec.Seconds, result)
		}
	}
}

func TestAddressesSeedsAndRecordsRepeat(t *testing.T) {
	t.Parallel()
	for source, mode := range map[string]string{"life.c": "heap", "life.cc": "random", "life.f90": "random"} {
		var outputs [2]string
		for i := range outputs {
			cmd := nativetest.Command(t, t.TempDir(), "swrun", "run", "--json", "-", linked(t, source), "--", mode)
			cmd.Env = append(cmd.Env, "PADDING="+strings.Repeat("x", 777*i))
			outputs[i] = nativetest.Finish(t, cmd).Stdout
		}
		if outputs[0] != outputs[1] || !strings.Contains(outputs[0], `"seconds"`) {
			t.Errorf("%s gave\n%s\nand then\n%s", source, outputs[0], outputs[1])
		}
	}
}

func TestTheMPEHasALargeStack(t *testing.T) {
	t.Parallel()
	if result, _ := runLinked(t, "life.c", "deep"); result.Status != 9 {
		t.Error(result)
	}
}

func TestOnlyTheWindowsAreMeasured(t *testing.T) {
	t.Parallel()
	result, rec := runLinked(t, "window.c")
	if math.Abs(rec.Seconds-3) > 1e-3 || len(rec.Libraries) != 1 || rec.Libraries[0].Calls != 3 {
		t.Errorf("%v s: %v", rec.Seconds, result)
	}
}

func TestAProgramStartedDirectlyTakesItsFlagsFromTheEnvironment(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cmd := nativetest.Command(t, dir, "sh", "-c",
		`cp "$0" moved && SWRUN_FLAGS='--cpes 8 --json out.json' ./moved name && cat out.json`, linked(t, "life.c"))
	result := nativetest.Finish(t, cmd)
	if !strings.HasPrefix(result.Stdout, "./moved\n") || !strings.Contains(result.Stdout, `"cpes": 8`) ||
		strings.Contains(result.Stdout, dir) {
		t.Error(result)
	}
}

func TestAClosedPipeEndsTheProgram(t *testing.T) {
	t.Parallel()
	cmd := nativetest.Command(t, t.TempDir(), "sh", "-c",
		`("$0" flood; echo status $? >&2) | head -1`, linked(t, "life.c"))
	result := nativetest.Finish(t, cmd)
	if result.Stdout != "more\n" || !strings.Contains(result.Stderr, "status 141") {
		t.Error(result)
	}
}

func TestSourcesAreNamedAsTheUserGaveThem(t *testing.T) {
	t.Parallel()
	nativetest.Need(t, "gfortran")
	dir := nativetest.Dir(t, map[string]string{
		"run/empty": "",
		"src/a b.c": "#include \"../inc/bad.h\"\n" +
			"int main(int n, char **v) {\n  return n > 1 ? bad(0) : v[1][0];\n}\n",
		"inc/bad.h":    "int bad(int *volatile p) {\n  return *p;\n}\n",
		"src/null.f90": "integer, pointer, volatile :: p => null()\np = 1\nend\n",
	})
	for want, args := range map[string][]string{
		"../src/a b.c":        {"../src/a b.c"},
		"../inc/bad.h":        {"../src/a b.c", "--", "header"},
		"../src/null.f90":     {"../src/null.f90"},
		dir + "/src/null.f90": {dir + "/src/null.f90"},
	} {
		result, rec := nativetest.Simulate(t, filepath.Join(dir, "run"), "run", args...)
		if len(rec.Findings) != 1 || rec.Findings[0].File != want {
			t.Errorf("want a finding in %s: %v", want, result)
		}
	}
}

func TestBadTargetsAreRefused(t *testing.T) {
	t.Parallel()
	dir := nativetest.Dir(t, map[string]string{"bad.c": "int main( {\n", "notes.txt": ""})
	program := linked(t, "life.c")
	for says, args := range map[string][]string{
		"bad.c:1":                  {"run", "bad.c"},
		"arguments go after --":    {"run", program, "100"},
		"--baseline: notes.txt is": {"amdahl", program, "--baseline", "notes.txt"},
		"--baseline: stat absent":  {"amdahl", program, "--baseline", "absent"},
		"only to amdahl":           {"run", program, "--baseline", program},
		"cannot use a cache":       {"run", program, "--cache", "5"},
	} {
		if result := nativetest.Swrun(t, dir, args...); result.Status != 2 || !strings.Contains(result.Stderr, says) {
			t.Errorf("%q should say %q: %v", args, says, result)
		}
	}
}

func TestArraysFromMmapAndWrappedMallocAreSimulatedMemory(t *testing.T) {
	t.Parallel()
	_, global := runLinked(t, "allocator.c", "global")
	for _, road := range []string{"dlsym", "__libc_calloc", "mmap"} {
		result, rec := runLinked(t, "allocator.c", road)
		if result.Status != 0 || math.Abs(rec.Seconds/global.Seconds-1) > 0.01 {
			t.Errorf("%s: a global array takes %v s: %v", road, global.Seconds, result)
		}
	}
}
