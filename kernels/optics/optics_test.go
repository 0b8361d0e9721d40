package optics

import (
	"testing"

	"github.com/swrun/swrun/workload"
)

func TestEventsKeepTheMPEsChoresOutOfTheLoop(t *testing.T) {
	metrics := func(sync, interference string, protect workload.Protection) map[string]float64 {
		options := map[string]string{"sync": sync, "interference": interference, "frames": "8"}
		r, err := workload.Amdahl(t.Context(), Workload(), workload.Config{Options: options, Protect: protect})
		if err != nil || r.Failed() || len(r.Checks) != 2 {
			t.Fatalf("%v: %v, %+v", options, err, r)
		}
		if m := r.Metrics; m["met"] <= 0 || m["mmet"]-m["met"] != m["jitter"] {
			t.Errorf("%v: %v", options, m)
		}
		return r.Metrics
	}
	quiet, byMPE, byEvents := metrics("mpe", "0", ""), metrics("mpe", "64", ""), metrics("event", "64", "")
	if byMPE["jitter"] < 5*quiet["jitter"] || byMPE["jitter"] < 5*byEvents["jitter"] {
		t.Errorf("jitter: %v with no chores, %v by the MPE, %v by events",
			quiet["jitter"], byMPE["jitter"], byEvents["jitter"])
	}
	if replicated := metrics("event", "64", workload.Replicate); replicated["met"] <= byEvents["met"] {
		t.Errorf("replicas cost nothing: %v after %v", replicated["met"], byEvents["met"])
	}
}
