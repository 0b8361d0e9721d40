package crts_test

import (
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/sim/finding"
)

func TestAThreadForEachCoreGroup(t *testing.T) {
	t.Parallel()
	dir := build(t, "sw26010", "threads_host.c", "threads_slave.c")
	flags := []string{"--groups", "4", "--set", "cpe.branch_cycles=0", "./program"}

	// One group's long spawn must not hold up the others' short ones.
	r, rec := nativetest.Simulate(t, dir, "run", flags...)
	if r.Status != 0 || r.Stdout != "0 1 2 3 13\n" || rec.Seconds < 2e-3 || rec.Seconds > 2.5e-3 {
		t.Errorf("want four groups side by side for 2 ms: %v", r)
	}
	r, rec = nativetest.Simulate(t, dir, "run", append(flags, "--", "keep the mutex")...)
	if len(rec.Findings) != 1 || rec.Findings[0].Kind != finding.Deadlock {
		t.Errorf("want a deadlock: %v", r)
	}
}
