package accuracy

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/swrun/swrun/record"
)

// recordOf is what amdahl would save for a pair.
func recordOf(p Pair) *record.Record {
	serial, offloaded := p.Serial.Simulated, p.Offloaded.Simulated
	r := &record.Record{Seconds: offloaded, BaselineSeconds: serial, Speedup: p.Simulated()}
	causes := map[Kind]record.Causes{Compute: {Compute: 1}, Memory: {Memory: 1}, Transfer: {Transfer: 1}}
	r.Kernels = []record.Kernel{{Seconds: offloaded, BaselineSeconds: serial, Causes: causes[p.Offloaded.Kind]}}
	if p.Serial.Kind == Library {
		r.Kernels[0].BaselineSeconds, r.Libraries = 0, []record.Library{{BaselineSeconds: serial}}
	}
	return r
}

func TestTheRangeHoldsFourPairsInFiveAndIsNoWider(t *testing.T) {
	share := func(narrowing float64) (held float64) {
		for _, p := range Pairs() {
			likely := Likely(recordOf(p))
			if p.Hardware() >= likely.Low*narrowing && p.Hardware() <= likely.High/narrowing {
				held++
			}
		}
		return held / float64(len(Pairs()))
	}
	if len(Pairs()) < 15 || share(1) < Coverage || share(1.01) >= Coverage {
		t.Errorf("it holds %.2f of %d pairs, and %.2f if it is 1%% narrower", share(1), len(Pairs()), share(1.01))
	}
}

func TestWhatStaysOnTheMPECancels(t *testing.T) {
	factor := func(serial float64) float64 {
		r := &record.Record{Seconds: serial + 1, BaselineSeconds: serial + 10, Speedup: (serial + 10) / (serial + 1)}
		r.Kernels = []record.Kernel{{Seconds: 1, BaselineSeconds: 10, Causes: record.Causes{Launch: 1}}}
		return Likely(r).High / r.Speedup
	}
	if all, little := factor(0), factor(1000); all < 1.1 || little > 1.01 || math.IsNaN(all+little) {
		t.Errorf("a factor of %v with all offloaded, and of %v with a hundredth", all, little)
	}
}

func TestEveryKindHasASpread(t *testing.T) {
	for _, kind := range []Kind{MPE, Library, Compute, Memory, Transfer} {
		if spreads()[kind] == 0 {
			t.Errorf("no timing is of the kind %q", kind)
		}
	}
}

func TestTheTableOfSpeedupsFollowsFromTheTimings(t *testing.T) {
	text, err := os.ReadFile("speedups.csv")
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")[1:]
	if err != nil || len(lines) != len(Pairs()) {
		t.Fatalf("%d speedups for %d pairs: %v", len(lines), len(Pairs()), err)
	}
	for i, p := range Pairs() {
		var hardware, simulated float64
		name := p.Serial.Program + "," + p.Serial.Case + "," + p.Serial.Chip + ","
		_, err := fmt.Sscanf(strings.TrimPrefix(lines[i], name), "%g,%g", &hardware, &simulated)
		if err != nil || math.Abs(hardware/p.Hardware()-1) > 0.01 || math.Abs(simulated/p.Simulated()-1) > 0.01 {
			t.Errorf("%q, want %s%.3g,%.3g", lines[i], name, p.Hardware(), p.Simulated())
		}
	}
	t.Logf("spreads %v, width %.3f", spreads(), width())
}
