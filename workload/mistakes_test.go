package workload_test

import (
	"strings"
	"testing"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/workload"
)

func TestMisusesAreFindings(t *testing.T) {
	for want, mistake := range map[string]func(*workload.Host, *mem.Array[float64]){
		"has not been allocated": func(h *workload.Host, _ *mem.Array[float64]) {
			var later *mem.Array[float64]
			h.Result(later)
		},
		`borrowed from "a" for a loop that it never ran`: func(h *workload.Host, a *mem.Array[float64]) {
			h.Target("k", func(th *gomp.Thread) { a.Write(th.Loop(1), 0)[0] = 1 })
		},
		"but runs on another core": func(h *workload.Host, a *mem.Array[float64]) {
			h.Tasks("k", func(creator *gomp.Thread) {
				creator.Task(func(*gomp.Thread) { a.Set(creator, 0, 1) }, gomp.On(1))
			})
		},
	} {
		r := must(t)(workload.Amdahl(t.Context(), of(func(h *workload.Host) error {
			mistake(h, mem.New[float64](h, "a", 8))
			return nil
		}), workload.Config{CPEs: 2}))
		if len(r.Findings) != 1 || !strings.Contains(r.Findings[0].Message, want) {
			t.Errorf("want %q, got %+v", want, r.Findings)
		}
	}
}

func TestADeadlockPointsOnlyAtTheUsersFiles(t *testing.T) {
	r := must(t)(workload.Run(t.Context(), of(func(h *workload.Host) error {
		h.Target("k", func(th *gomp.Thread) { th.Master(func() { th.Barrier() }) })
		return nil
	}), workload.Config{CPEs: 2}))
	if len(r.Findings) != 1 || len(r.Findings[0].Notes) == 0 {
		t.Fatalf("%+v", r.Findings)
	}
	for _, note := range r.Findings[0].Notes {
		if note.File != "" && note.File != "mistakes_test.go" {
			t.Errorf("%+v", note)
		}
	}
}
