package process

import (
	"testing"

	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/sim/cg"
)

func TestOMPStackSizeWinsOverTheJobsStackSize(t *testing.T) {
	for _, c := range []struct {
		variable  string
		privateMB int
		want      uint64
	}{
		{"", 0, 8 << 20},
		{"", 3, 3 << 20},
		{"64M", 3, 64 << 20},
		{" 1 g ", 0, 1 << 30},
		{"512", 0, 512 << 10}, // OpenMP's unit is the kilobyte
		{"1B", 0, pageBytes},
	} {
		t.Setenv("OMP_STACKSIZE", c.variable)
		f := &Fiber{Process: &Process{Options: run.Options{Segments: run.Segments{PrivateMB: c.privateMB}}}}
		if got := f.cpeStackBytes(); got != c.want {
			t.Errorf("%+v: %d", c, got)
		}
	}
}

func TestHeapAndGlobalsShareTheJobsSegments(t *testing.T) {
	p := &Process{Config: cg.Config{Groups: 2}, globalBytes: 1 << 20}
	p.heaps[0] = newHeap(layout.ProgramHeap())
	if !p.fitsShare(1 << 40) {
		t.Error("a limit that nobody asked for")
	}
	p.Options.Segments = run.Segments{ShareMB: 4, CrossMB: new(3)}
	const room = (2*4 + 3 - 1) << 20
	if !p.fitsShare(room) || len(p.warnings) > 0 {
		t.Errorf("the last byte does not fit: %v", p.warnings)
	}
	if p.fitsShare(room+1) || p.fitsShare(room+2) || len(p.warnings) != 1 {
		t.Errorf("too much fits, or is not warned of once: %v", p.warnings)
	}
}
