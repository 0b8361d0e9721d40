package launch

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

var reuseLine = regexp.MustCompile(`swrun: reused (\d+) of \d+ launches and (\d+) of \d+ words.*\n`)

// reused is what a command's runs did with reuse.
type reused struct {
	nativetest.Result
	launches, words int
}

// withAndWithoutReuse runs a command both ways, and fails the test unless its record and output are the same.
func withAndWithoutReuse(t *testing.T, dir, command string, args ...string) (r reused) {
	t.Helper()
	run := func(flag string) (nativetest.Result, []byte) {
		file := filepath.Join(t.TempDir(), "record.json")
		cmd := nativetest.Command(t, dir, "swrun", slices.Concat([]string{command, flag, "--json", file}, args)...)
		cmd.Env = append(cmd.Env, "SWRUN_SHOW_REUSE=1")
		result := nativetest.Finish(t, cmd)
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatalf("%s wrote no record: %v", flag, result)
		}
		return result, data
	}
	afresh, want := run("--reuse=false")
	result, got := run("--reuse=true")
	for _, match := range reuseLine.FindAllStringSubmatch(result.Stderr, -1) {
		launches, _ := strconv.Atoi(match[1])
		words, _ := strconv.Atoi(match[2])
		r.launches, r.words = r.launches+launches, r.words+words
	}
	result.Stderr = reuseLine.ReplaceAllString(result.Stderr, "")
	if result != afresh || !bytes.Equal(got, want) {
		t.Errorf("the records are equal: %v\nwith reuse: %v\nwithout: %v", bytes.Equal(got, want), result, afresh)
	}
	r.Result = result
	return r
}

func TestReuseChangesNothingInProgramsThatChangeLate(t *testing.T) {
	program := linked(t, "changing.c")
	for seed, flags := range []string{
		"run", "amdahl --cpes 24", "run --groups 2 --cpes 16", "run --cache 0 --cpes 8", "run --stack main --cpes 13",
		"run --chip sw26010 --cpes 16", "run --cache 128 --cpes 16 --stop-after 200",
	} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			words := append(strings.Fields(flags), program, "--", fmt.Sprint(seed))
			r := withAndWithoutReuse(t, t.TempDir(), words[0], words[1:]...)
			if r.Status != 0 || r.launches < 40 || r.words < 100_000 {
				t.Errorf("reused %d launches and %d words: %v", r.launches, r.words, r.Result)
			}
		})
	}
}

func TestReuseFindsARaceThatFirstComesAtStep3000(t *testing.T) {
	r := withAndWithoutReuse(t, t.TempDir(), "run", "--cpes", "4", linked(t, "late_race.f90"))
	if r.Status != 3 || !strings.Contains(r.Stderr, "data-race") || r.launches < 3000 {
		t.Errorf("reused %d launches: %v", r.launches, r.Result)
	}
}

func TestReuseFindsMistakesThatLeaveTheTraceAsItWas(t *testing.T) {
	r := withAndWithoutReuse(t, t.TempDir(), "run", "--cpes", "4", linked(t, "late_mistakes.c"))
	for _, variable := range []string{"large", "small", "serial", "scale"} {
		if !strings.Contains(r.Stderr, strconv.Quote(variable)) {
			t.Errorf("no finding names %q: %v", variable, r.Result)
		}
	}
	if r.launches < 40 || r.words == 0 {
		t.Errorf("reused %d launches and %d words", r.launches, r.words)
	}
}

func TestReuseChangesNothingInSpawnsThatChangeLate(t *testing.T) {
	for seed, c := range []struct{ flags, args, finding string }{
		{"", "64", ""},
		{"--cpes 9 --cache 0", "9", ""},
		{"--cpes 16", "16 hasty", "transfer-race"},
		{"--cpes 16", "16 shrunk", "out-of-bounds"},
	} {
		t.Run(c.args, func(t *testing.T) {
			t.Parallel()
			words := fmt.Sprintf("%s --slave spawns_slave.c spawns_host.c -- %d %s", c.flags, seed, c.args)
			r := withAndWithoutReuse(t, "testdata", "run", strings.Fields(words)...)
			if (r.Status != 0) != (c.finding != "") || !strings.Contains(r.Stderr, c.finding) || r.launches < 80 {
				t.Errorf("reused %d launches: %v", r.launches, r.Result)
			}
		})
	}
}

func TestReuseChangesNothingInTheExamples(t *testing.T) {
	const examples = "../../../../examples"
	var sources []string
	for _, folder := range []string{"advice", "kernels", "openmp", "tasks"} {
		found, _ := filepath.Glob(filepath.Join(examples, folder, "*.[cfF]*"))
		sources = append(sources, found...)
	}
	if len(sources) == 0 {
		t.Fatal("no examples")
	}
	for _, source := range sources {
		t.Run(filepath.Base(source), func(t *testing.T) {
			t.Parallel()
			withAndWithoutReuse(t, filepath.Dir(source), "amdahl", filepath.Base(source))
		})
	}
	t.Run("athread", func(t *testing.T) {
		withAndWithoutReuse(t, examples+"/athread/axpy", "amdahl", "--slave", "slave.c", "host.c")
	})
	t.Run("ranks", func(t *testing.T) {
		nativetest.Need(t, "mpicc", "mpiexec")
		withAndWithoutReuse(t, examples+"/mpi", "run", "--ranks", "2", "shallow_water.f90")
	})
}
