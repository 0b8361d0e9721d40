package command

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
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
