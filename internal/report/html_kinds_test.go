package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

// narrow is what narrowProbe reads off a page that is 640 px wide.
type narrow struct {
	Errors []string
	// Sections has their ids in order, and Text what a reader sees in each.
	Sections []string
	Text     map[string]string
	// Cut lists the bars that do not lie whole on the page, and Dead the links that lead nowhere.
	Cut, Dead []string
	// Found is the marked lines that the findings link to, and Plotted all words in plots.
	Found, Plotted []string
	// EndsShow says of each name that is too long whether its last letter can be seen.
	EndsShow           []bool
	Paper              string
	Width, Undescribed int
}

const narrowProbe = `
const parts = all("section[id], #warnings"), target = a => document.getElementById(a.hash.slice(1));
const inside = (box, room) => box.left >= room.left - 1 && box.right <= room.right + 1;
const endShows = name => {
  const text = document.createTreeWalker(name, NodeFilter.SHOW_TEXT).nextNode(), letter = new Range();
  letter.setStart(text, text.length - 1);
  letter.setEnd(text, text.length);
  return inside(letter.getBoundingClientRect(), name.getBoundingClientRect());
};
return {
  Errors: errors, Sections: parts.map(e => e.id), Text: Object.fromEntries(parts.map(e => [e.id, e.innerText])),
  Cut: all(".bar").filter(bar => bar.checkVisibility() && (bar.offsetWidth < 150 ||
    !inside(bar.getBoundingClientRect(), bar.closest("section").getBoundingClientRect()))).map(bar => bar.outerHTML),
  Dead: all("a").filter(a => !target(a)).map(a => a.hash),
  Found: all("#findings a").map(target).filter(row => row.matches(".found")).map(row => row.innerText),
  Plotted: all("svg text").map(text => text.textContent),
  EndsShow: all(".name").filter(name => name.scrollWidth > name.clientWidth).map(endShows),
  Paper: getComputedStyle(document.body).backgroundColor, Width: document.documentElement.scrollWidth,
  Undescribed: all("svg").filter(svg => !svg.closest("[role=img][aria-label]")).length,
};`

const longPath = "a/very/long/way/down/to/the/sources/of/the/nonlinear/model/ocean.c"

func withVerdicts(r *record.Record) *record.Record {
	r.Port = []record.LoopVerdict{
		{
			ID: 1, Place: record.Place{File: "ocean.c", Line: 2}, Verdict: record.Parallel, Share: 0.5,
			Clauses: record.Clauses{Private: []string{"flux"}},
		},
		{ID: 2, Place: record.Place{File: "ocean.c", Line: 5}, Verdict: record.Carried, Reason: "p(k) needs p(k-1)"},
	}
	return r
}

func advised() *record.Record {
	r := withVerdicts(profiled())
	at := r.Port[0].Place
	r.Advice = &record.Advice{
		PortedSeconds: 0.125,
		Kernels: []record.Diagnosis{{Name: "tracers", Seconds: 0.0625, Remedies: []record.Remedy{{
			Limiter: record.NoDMA, Place: at, Evidence: "it misses", Fix: "fetch each row by DMA",
			PredictedSeconds: 0.03,
		}}}},
		Routines: []record.Routine{{Name: "advect", Seconds: 0.14, Nests: []record.Nest{{
			Place: at, Runs: 10, Trips: []float64{640}, Seconds: 0.14, PredictedSeconds: 0.014, Loop: 1,
			Directive: "#pragma omp target parallel for private(flux)\n",
		}}}},
	}
	return r
}

func ported() *record.Record {
	r := withVerdicts(profiled())
	r.Port[0].Ported = true
	r.Porting = &record.Porting{
		Patch: "--- a/ocean.c\n+++ b/ocean.c\n@@ -1,1 +1,2 @@\n" +
			"+#pragma omp target parallel for\n for (i = 0; i<n;)\n",
		Regions: []record.PortedRegion{
			{Place: r.Port[0].Place, Routine: "advect", BaselineSeconds: 0.5, Seconds: 0.05},
		},
		Left: []record.LeftLoop{{Place: r.Port[1].Place, Seconds: 0.1, Obstacle: "it prints"}},
	}
	return r
}

func ranged() *record.Record {
	r := profiled()
	r.Range = &record.Range{
		Speedup: record.Interval{Low: 3, High: 5}, Parameters: []record.Influence{{Key: "dma.get_ns"}},
	}
	r.Kernels[1].SpeedupRange = &record.Interval{Low: 6, High: 9}
	return r
}

func injected() *record.Record {
	r := profiled()
	r.Campaign = &record.Campaign{Fault: "flip", Trials: []record.Trial{{Run: 7, Outcome: record.Wrong}}}
	r.Metrics = map[string]float64{"runs": 200, "correct": 157, "wrong": 43}
	return r
}

func onRanks() *record.Record {
	r := profiled()
	r.MPI = &record.MPI{Calls: []record.MPICall{{Name: "MPI_Allreduce", Calls: 6}}}
	for rank := range 6 {
		cost := record.MPICost{Waiting: 0.011 * float64(rank)}
		r.MPI.Ranks = append(r.MPI.Ranks, record.Rank{Rank: rank, Seconds: 0.25, MPICost: cost})
	}
	return r
}

func racing() *record.Record {
	r := profiled()
	r.Sources[longPath] = r.Sources["ocean.c"]
	r.Profile.Frames[0].File, r.Kernels[0].Name = longPath, longPath+":1234"
	r.Findings = []finding.Finding{{
		Kind: finding.DataRace, Severity: finding.Error, Message: "q is written twice",
		Position: finding.Position{File: longPath, Line: 2},
		Notes:    []finding.Note{{Message: "and here", Position: finding.Position{File: "ocean.c", Line: 4}}},
	}}
	return r
}

// crowded has kernels at nearly one point of the roofline, and more lines in its sweep than there are colours.
func crowded() (r *record.Record, names []string) {
	r = profiled()
	var values [][]string
	var runs []*record.Record
	for i := range 20 {
		k := kernel(fmt.Sprint("kernel", i), 1, 0.001, 0.0001, record.Compute)
		r.Kernels, names = append(r.Kernels, k), append(names, k.Name, fmt.Sprint("cache=", i/2))
		values = append(values, []string{fmt.Sprint(8 << (i % 2)), fmt.Sprint(i / 2)})
		runs = append(runs, &record.Record{Seconds: 0.1})
	}
	r.Sweep = records.NewSweep([]string{"cpes", "cache"}, values, runs)
	return r, names
}

func TestThePageKeepsTheMainResultOfEveryKindOfRecord(t *testing.T) {
	many, names := crowded()
	kinds := map[string]struct {
		record *record.Record
		// first is the section that leads, and want the text that sections must show.
		first string
		want  map[string][]string
	}{
		"advice": {advised(), "advice", map[string][]string{
			"advice":   {"fetch each row by DMA", "parallel for private(flux)", "With all ported"},
			"verdicts": {"parallel with private(flux)", "carried: p(k) needs p(k-1)"},
		}},
		"port": {ported(), "port", map[string][]string{
			"port": {"advect, ocean.c:2", "10.0x", "it prints"}, "verdicts": {"ported parallel"},
			"patch": {"+#pragma omp target parallel for\n for (i = 0; i<n;)"},
		}},
		"range": {ranged(), "headlines", map[string][]string{
			"headlines": {"3.00x to 5.00x"}, "causes": {"8.00x\n6.00x to 9.00x"}, "range": {"dma.get_ns"},
		}},
		"campaign": {injected(), "campaign", map[string][]string{"campaign": {"correct\t157\t78.5%", "Run 7"}}},
		"sweep": {swept(), "sweep", map[string][]string{
			"sweep": {"Fastest: cpes=64, cache=32", "FAILED: exit status 4", "cpes=8, cache=128"},
		}},
		"mpi": {onRanks(), "headlines", map[string][]string{
			"mpi": {"MPI_Allreduce", "Imbalance", "55.0 ms", "195 ms"},
		}},
		"findings": {racing(), "headlines", map[string][]string{"findings": {"q is written twice"}}},
		"crowded":  {many, "sweep", nil},
	}
	var order []string
	var all []*record.Record
	for name, kind := range kinds {
		order, all = append(order, name), append(all, kind.record)
	}
	pages := map[string]narrow{}
	for i, page := range browse[narrow](t, narrowProbe, 640, []string{"--force-dark-mode"}, all...) {
		pages[order[i]] = page
	}
	for name, kind := range kinds {
		page := pages[name]
		if len(page.Errors)+len(page.Cut)+len(page.Dead)+page.Undescribed > 0 || page.Width > 640 {
			t.Errorf("%s: errors %q, cut bars %q, dead links %q, %d plots with no text, %d px wide",
				name, page.Errors, page.Cut, page.Dead, page.Undescribed, page.Width)
		}
		warnings, first := slices.Index(page.Sections, "warnings"), slices.Index(page.Sections, kind.first)
		if min(warnings, first) != 0 || max(warnings, first) != 1 || page.Paper != "rgb(20, 20, 20)" {
			t.Errorf("%s has the sections %q on %s", name, page.Sections, page.Paper)
		}
		for section, texts := range kind.want {
			for _, text := range texts {
				if !strings.Contains(page.Text[section], text) {
					t.Errorf("%s: %q is not in %s:\n%s", name, text, section, page.Text[section])
				}
			}
		}
	}
	found := pages["findings"]
	if len(found.Found) != 2 || !strings.Contains(found.Found[0], "q[i] += 1") ||
		!strings.Contains(found.Found[1], "note: and here") {
		t.Errorf("the findings lead to %q", found.Found)
	}
	if len(found.EndsShow) < 3 || slices.Contains(found.EndsShow, false) {
		t.Errorf("of the long paths, these show their ends: %v", found.EndsShow)
	}
	for _, name := range names {
		if !slices.Contains(pages["crowded"].Plotted, name) {
			t.Errorf("no plot names %s", name)
		}
	}
}
