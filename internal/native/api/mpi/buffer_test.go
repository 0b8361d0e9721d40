package mpi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/sim/finding"
)

func TestABufferBelongsToItsRequestUntilTheWait(t *testing.T) {
	t.Parallel()
	need(t)
	for _, file := range []string{"buffers.c", "buffers.f90"} {
		result, r := nativetest.Simulate(t, "testdata", "run", "--ranks=2", file, "--", "right")
		if result.Status != 0 || len(r.Findings) > 0 {
			t.Errorf("the twin of %s: %v", file, result)
		}
		result, r = nativetest.Simulate(t, "testdata", "run", "--ranks=2", file)
		said := fmt.Sprint(r.Findings)
		if result.Status != 3 || len(r.Findings) != 2 || r.Findings[0].Kind != finding.TransferRace ||
			!strings.Contains(said, `reads "halo", but the program has not waited for the MPI_Irecv`) ||
			!strings.Contains(said, `the MPE writes "edge", but the program has not waited for the MPI_Isend`) {
			t.Errorf("%s: %v", file, result)
		}
	}
}
