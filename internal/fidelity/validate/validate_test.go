package validate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/sim/chip"
)

func results(t *testing.T, sets []Set) (all []Result) {
	t.Helper()
	for _, set := range sets {
		c, err := chip.Load(set.Chip)
		if err != nil {
			t.Fatal(err)
		}
		simulated, err := Simulate(t.Context(), c, set.Points)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, Result{set, simulated})
	}
	return all
}

func TestTheShippedChipsMatchThePublishedMeasurements(t *testing.T) {
	sets, err := Published()
	if err != nil {
		t.Fatal(err)
	}
	all := results(t, sets)
	mpi := slices.IndexFunc(all, func(r Result) bool { return r.Title == "MPI collectives" })
	// Those times include waiting for other ranks, which now and then is most of them.
	if s := Summarise(all[mpi]); s.Median > 0.2 || s.Mean > 0.3 || all[mpi].Credit == "" {
		t.Errorf("collectives: %+v", s)
	}
	all = slices.Delete(all, mpi, mpi+1)
	// Whole loops on one core depend on the vendor's compiler too, so they are held to less.
	for title, mean := range map[string]float64{
		"MPE column walk": 0.2, "MPE stencils": 0.35, "MPE sparse product": 0.15, "Triad by gld and gst": 0.2,
	} {
		i := slices.IndexFunc(all, func(r Result) bool { return r.Title == title })
		if s := Summarise(all[i]); s.Mean > mean || all[i].Credit == "" {
			t.Errorf("%s: %+v", title, s)
		}
		all = slices.Delete(all, i, i+1)
	}
	if s := Summarise(all...); s.Points < 137 || s.Mean > 0.08 {
		t.Errorf("over all points: %+v", s)
	}
	for _, r := range all {
		if s := Summarise(r); s.Mean > 0.15 || r.Credit == "" {
			t.Errorf("%s, credited to %q: %+v", r.Name, r.Credit, s)
		}
	}
	if page, err := HTML(all); err != nil || strings.Count(string(page), "<svg") < len(all) ||
		strings.Contains(string(page), "src=") {
		t.Errorf("the page lacks plots, or is not self-contained: %v", err)
	}
}

func open(t *testing.T, name, text string) ([]Set, error) {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return Open([]string{path})
}

func TestAUsersTextStaysTextInThePage(t *testing.T) {
	sets, err := open(t, "a&b.csv", "job,op,cpes,bytes,offset,cycles\n<script>,get,1,8,0,440\n")
	if err != nil {
		t.Fatal(err)
	}
	page, err := HTML(results(t, sets))
	text := strings.ToLower(string(page))
	if err != nil || strings.Contains(text, "<script") || !strings.Contains(text, "a&amp;b.csv") {
		t.Errorf("error %v in\n%s", err, page)
	}
}

func TestImpossibleMeasurementsAreRefusedByLine(t *testing.T) {
	const dma = "op,cpes,bytes,offset,cycles\n"
	for text, want := range map[string]string{
		dma:                                "has 0 measurements",
		dma + "fetch,1,8,0,440\n":          `m.csv:2: op is "fetch"`,
		dma + "get,65,8,0,440\n":           "m.csv:2: cpes is 65",
		dma + "get,1,6,0,440\n":            "m.csv:2: bytes is 6",
		dma + "get,1,8,0,0\n":              "m.csv:2: cycles is 0",
		dma + "get,1,524288,0,440\n":       "m.csv:2: this cannot be run on the sw26010pro",
		"from,to,bytes,cycles\n3,3,8,98\n": "m.csv:2: a ping-pong needs two CPEs",
	} {
		sets, err := open(t, "m.csv", text)
		if err == nil {
			_, err = Simulate(t.Context(), chip.Default(), sets[0].Points)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: want %q, got %v", text, want, err)
		}
	}
}
