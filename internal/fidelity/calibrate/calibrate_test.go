package calibrate

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/fidelity/validate"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/sim/chip"
)

// quick returns the published points of the SW26010pro that are cheap to simulate.
func quick(t *testing.T) []validate.Set {
	sets, err := validate.Published()
	if err != nil {
		t.Fatal(err)
	}
	sets = slices.DeleteFunc(sets, func(s validate.Set) bool { return s.Chip != chip.DefaultName })
	for i := range sets {
		sets[i].Points = slices.DeleteFunc(sets[i].Points, func(p validate.Point) bool {
			return strings.Contains(p.Case, " CPEs")
		})
	}
	return sets
}

func TestCalibratingOnAChipsOwnFiguresRecoversIt(t *testing.T) {
	truth, sets := chip.Default(), quick(t)
	changed := map[string]float64{
		"dma.get_ns": 300, "dma.put_block_ns": 5, "dma.realign_ns": 30, "rma.block_cycles": 8, "rma.hop_cycles": 7,
	}
	for key, value := range changed {
		if err := truth.SetValue(key, value); err != nil {
			t.Fatal(err)
		}
	}
	for _, set := range sets {
		figures, err := validate.Simulate(t.Context(), truth, set.Points)
		if err != nil {
			t.Fatal(err)
		}
		for i, figure := range figures {
			set.Points[i].Measured = figure
		}
	}
	fit, err := Fit(t.Context(), chip.Default(), sets)
	if err != nil {
		t.Fatal(err)
	}
	saved, err := chip.Read("fitted.toml", bytes.NewReader(fit.Fitted.TOML()))
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range changed {
		got, _ := saved.Get(key)
		simtest.Near(t, key, got, want, 0.05)
	}
	if fit.Before < 0.1 || fit.After > 0.01 || !(fit.CrossValidated < 0.02) {
		t.Errorf("errors: %v before, %v after, %v cross-validated", fit.Before, fit.After, fit.CrossValidated)
	}
	if slices.Contains(fit.Keys, "memory.reopen_ns") {
		t.Error("one CPE's transfers say nothing about many writers, yet that parameter was fitted")
	}
}
