package cholesky

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/workload"
)

func factorise(t *testing.T, config workload.Config, options map[string]string) *record.Record {
	t.Helper()
	options["n"], options["repeats"] = "96", "3"
	config.Options = options
	r, err := workload.Run(t.Context(), Workload(), config)
	if err != nil {
		t.Fatal(err)
	}
	if r.Failed() || r.Verified == nil {
		t.Fatalf("%v: %+v %+v", options, r.Findings, r.Checks)
	}
	return r
}

func TestEverySchedulerGivesGonumsFactorNoSoonerThanTheBound(t *testing.T) {
	for _, scheduler := range gomp.SchedulerNames() {
		m := factorise(t, workload.Config{CPEs: 12},
			map[string]string{"scheduler": scheduler, "tile": "20", "vary": "30"}).Metrics
		// Five tiles a side: 5 potrf, 10 trsm and 20 gemm.
		if m["tasks"] != 35 || m["response"] < m["bound"] || m["response_spread"] == 0 {
			t.Errorf("%s: %v", scheduler, m)
		}
	}
}

func TestReplayPaysOnSmallTiles(t *testing.T) {
	dot := filepath.Join(t.TempDir(), "graph.dot")
	on := factorise(t, workload.Config{}, map[string]string{"tile": "8", "dot": dot})
	off := factorise(t, workload.Config{}, map[string]string{"tile": "8", "graph": "off"})
	if on.Metrics["response"] >= off.Metrics["response"] {
		t.Errorf("%v s replayed, %v s created anew", on.Metrics["response"], off.Metrics["response"])
	}
	if text, err := os.ReadFile(dot); err != nil || strings.Count(string(text), "potrf") != 12 {
		t.Errorf("the graph: %v\n%.300s", err, text)
	}
}

func TestReplicasTripleTheArithmetic(t *testing.T) {
	plain := factorise(t, workload.Config{Groups: 2, CPEs: 4}, map[string]string{})
	replicated := factorise(t, workload.Config{Groups: 2, CPEs: 4, Protect: workload.Replicate}, map[string]string{})
	got, want := replicated.Kernels[1].Flops, 3*plain.Kernels[1].Flops
	if got != want || replicated.Metrics["recoveries"] != 0 {
		t.Errorf("%d flops, want %d; metrics %v", got, want, replicated.Metrics)
	}
}
