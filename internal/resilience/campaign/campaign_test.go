package campaign_test

import (
	"context"
	"math"
	"reflect"
	"testing"

	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/resilience/campaign"
	"github.com/swrun/swrun/internal/resilience/fault"
	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/kernels/cholesky"
	"github.com/swrun/swrun/kernels/roms"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
	"github.com/swrun/swrun/workload"
)

func carryOut(t *testing.T, c campaign.Campaign, program campaign.Program) *record.Record {
	t.Helper()
	c.First, c.Faults, c.Progress = max(c.First, 1), 1, func(float64) {}
	r, err := c.Run(t.Context(), program)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func of(w workload.Workload, config workload.Config) campaign.Program {
	w.Source = gofront.Cached(w.Source)
	return func(ctx context.Context, plan *fault.Plan) (*record.Record, error) {
		struck := config
		struck.Faults = plan
		return workload.Run(ctx, w, struck)
	}
}

func TestOutcomesAreCountedWithWilsonsIntervals(t *testing.T) {
	// The program's fate follows the quarter of the run in which it is struck.
	quarters := func(_ context.Context, plan *fault.Plan) (*record.Record, error) {
		r := &record.Record{Seconds: 4, Digest: "right", Metrics: map[string]float64{}, Flips: []record.Flip{{}}}
		for _, s := range plan.Strikes {
			switch int(s.Seconds) {
			case 1:
				r.Digest = "wrong"
			case 2:
				r.Findings = []finding.Finding{{Kind: finding.Crash}}
			case 3:
				r.TimedOut = true
			}
		}
		return r, nil
	}
	m := carryOut(t, campaign.Campaign{Last: 4000, AtOnce: 2}, quarters).Metrics
	for _, outcome := range records.Outcomes() {
		name := string(outcome)
		share := m[name] / 4000
		width := m[name+"_high"] - m[name+"_low"]
		if math.Abs(share-0.25) > 0.03 || math.Abs(width-2*1.96*math.Sqrt(share*(1-share)/4000)) > 1e-4 {
			t.Errorf("%s: %v, from %v to %v", name, m[name], m[name+"_low"], m[name+"_high"])
		}
	}
}

func TestReplicasOutvoteTheirFlipsAndAnyRunRepeatsAlone(t *testing.T) {
	config := workload.Config{CPEs: 6, Options: map[string]string{"n": "64", "tile": "16", "repeats": "1"}}
	bare := of(cholesky.Workload(), config)
	all := carryOut(t, campaign.Campaign{Last: 20, AtOnce: 2, Within: "factor"}, bare)
	if all.Metrics["wrong"] == 0 {
		t.Fatalf("no flip did harm: %v", all.Metrics)
	}
	last := all.Campaign.Trials[len(all.Campaign.Trials)-1]
	alone := carryOut(t, campaign.Campaign{First: last.Run, Last: last.Run, AtOnce: 1, Within: "factor"}, bare)
	if !reflect.DeepEqual(alone.Campaign.Trials[0], last) {
		t.Errorf("alone %+v, among the others %+v", alone.Campaign.Trials, last)
	}
	config.Protect = workload.Replicate
	c := campaign.Campaign{Last: 80, AtOnce: 2, Within: "replicas"}
	m := carryOut(t, c, of(cholesky.Workload(), config)).Metrics
	if m["correct"] != 80 || m["recoveries"] == 0 {
		t.Errorf("with replicas: %v", m)
	}
}

func TestReplayKeepsROMSBitForBit(t *testing.T) {
	config := workload.Config{CPEs: 8, Protect: workload.Replay, Options: map[string]string{"steps": "2"}}
	m := carryOut(t, campaign.Campaign{ECC: true, Last: 4, AtOnce: 2}, of(roms.Workload(), config)).Metrics
	if m["correct"] != 4 || m["recoveries"] != 4 {
		t.Errorf("metrics: %v", m)
	}
}
