package command

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/swrun/swrun/internal/run"
)

func TestProgressShowsOnlyInALongRunOnATerminalAndLeavesNoTrace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal, pipe strings.Builder
		shown, piped := newProgress(&terminal, "ramp"), newProgress(&pipe, "ramp")
		shown.out = &terminal
		for _, done := range []float64{0.1, 0.5} {
			shown.show(done)
			shown.show(done + 0.01)
			piped.show(done)
			time.Sleep(2 * time.Second)
		}
		shown.close()
		shown.show(1)
		const bar = "ramp [===============               ]  50%  host time 2s"
		want := "\r" + bar + "\r" + strings.Repeat(" ", len(bar)) + "\r"
		if terminal.String() != want || pipe.Len() > 0 {
			t.Errorf("drew %q, and %q in a pipe", terminal.String(), pipe.String())
		}
	})
}

func TestACompiledProgramsProgressComesInWholeLinesAtGrowingGaps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		shown := newProgress(&terminal, "amdahl")
		shown.out = &terminal
		for second := 1; second < 20; second++ {
			time.Sleep(time.Second)
			shown.showReached(run.Reached{Seconds: float64(second) / 8, Launches: 3 * second, Baseline: second < 8})
		}
		const want = "swrun: after 5s of host time, the baseline is at 0.625 simulated seconds and launch 15\n" +
			"swrun: after 10s of host time, the run is at 1.25 simulated seconds and launch 30\n"
		if terminal.String() != want {
			t.Errorf("wrote %q", terminal.String())
		}
	})
}
