package mpi_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/sim/finding"
)

func TestAJobGoesOnWithoutAKilledRank(t *testing.T) {
	c := cases(compile(t, "mpicc", "testdata/failures.c"))
	const kill = "--kill=1@0.001"
	for _, state := range []string{"working", "waiting", "meeting", "polled"} {
		result, r := c.run(t, state, kill)
		if result.Status != 0 || result.Stdout != "survived\nsurvived\n" || r.MPI.Ranks[1].Seconds != 0.001 {
			t.Errorf("%s: %v\n%+v", state, result, r.MPI.Ranks)
		}
		if state == "waiting" {
			if _, again := c.run(t, state, kill); !reflect.DeepEqual(r, again) {
				t.Errorf("the records differ:\n%+v\n%+v", r.MPI, again.MPI)
			}
		}
	}
	result, r := c.run(t, "fatal", kill)
	if result.Status != 3 || len(r.Findings) != 1 || r.Findings[0].Kind != finding.Crash ||
		!strings.Contains(r.Findings[0].Message, "rank 1 has failed") {
		t.Errorf("under the default handler: %v", result)
	}
	for kills, want := range map[string]string{
		"3@1": "0 to 2", "1": "RANK@SECONDS", "1@nan": "RANK@SECONDS", "1@1,1@2": "twice",
		"0@1,1@1,2@1": "at least one",
	} {
		result := nativetest.Swrun(t, t.TempDir(), "run", "--ranks=3", "--kill="+kills, string(c))
		if result.Status != 2 || !strings.Contains(result.Stderr, want) {
			t.Errorf("--kill %s: %v", kills, result)
		}
	}
}

func TestHotReplacementPassesHPLsTestWhicheverRankIsKilled(t *testing.T) {
	c := cases(compile(t, "mpixcc.py", "../../../../examples/faults/hot_replacement.c"))
	_, whole := c.run(t, "48")
	random := rand.New(rand.NewPCG(1, 1))
	for rank := range 3 {
		at := (float64(rank) + random.Float64()) / 4 * whole.Seconds
		result, _ := c.run(t, "48", fmt.Sprintf("--kill=%d@%g", rank, at))
		if result.Status != 0 || !strings.Contains(result.Stdout, fmt.Sprintf("rank %d failed", rank)) ||
			!strings.Contains(result.Stdout, "PASSED") {
			t.Errorf("rank %d at %g s: %v", rank, at, result)
		}
	}
}
