package report

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"math"
	"strings"

	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
)

//go:embed web
var web embed.FS

// view is all that the page shows. The template escapes its text.
type view struct {
	Title, About string
	Cautions     []string
	Warnings     []element
	// Result is what the command was run for, where that is more than the run itself.
	Result    *resultView
	Sweep     *sweepView
	Headlines []headline
	Range     []element
	Findings  []element
	WhatIf    *whatIf
	Parts     []partRow
	HasShares bool
	MPI       []element
	Ranks     []rankRow
	Roofline  *rooflineView
	Chips     []chipView
	Panels    []linePanel
	Files     []*sourceFile
	Notes     []element
}

type headline struct{ Figure, Name, Detail string }

// HTML is a record as one page that needs no other file and no network.
func HTML(r *record.Record) ([]byte, error) {
	v := newView(r)
	var errs [3]error
	v.WhatIf, errs[0] = newWhatIf(r)
	v.Roofline, errs[1] = roofline(r)
	v.Sweep, errs[2] = newSweepView(r)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	functions := template.FuncMap{
		"clean": Clean, "percent": Percent, "duration": Duration, "times": times, "amount": amount, "size": size,
		"stalled": stalled, "width": cssWidth, "between": between, "figure": figure,
	}
	err := template.Must(template.New("").Funcs(functions).ParseFS(web, "web/*")).ExecuteTemplate(&out, "page.html", v)
	return out.Bytes(), err
}

// newView lacks only the plots.
func newView(r *record.Record) view {
	source := newListings(r)
	linked := func(write func(*page, *record.Record)) []element {
		var p page
		write(&p, r)
		return p.elements(source)
	}
	v := view{
		Title: Clean(r.Target), About: Clean(describe(r)), Cautions: cautions(r), Warnings: linked((*page).warnings),
		Result: newResultView(r, source), Headlines: withStep(r, headlines(r)), Range: linked((*page).intervals),
		Findings: linked(func(p *page, r *record.Record) { p.findings(r.Findings, records.Source(r)) }),
		Parts:    partRows(r), HasShares: r.BaselineSeconds > 0 && r.Offloaded() > 0, Chips: chipViews(r),
		Notes: linked(func(p *page, r *record.Record) {
			p.table(libraryTable(r))
			p.notes(r)
		}),
	}
	if flags := builtWith(r); flags != "" {
		v.About += ". " + Clean(strings.TrimSuffix(flags, "."))
	}
	if r.Target == "" {
		v.Title, v.About = "swrun", ""
	}
	if r.MPI != nil {
		v.MPI, v.Ranks = linked((*page).mpi), rankRows(r)
	}
	v.Panels = linePanels(r, v.Parts, source)
	v.Files = source.list()
	return v
}

func headlines(r *record.Record) []headline {
	var seconds float64
	var flops, bytes int64
	for _, k := range r.Kernels {
		seconds, flops, bytes = seconds+k.Seconds, flops+k.Flops, bytes+k.MemoryBytes
	}
	kernels := "in " + Count(len(r.Kernels), "kernel")
	if r.Speedup > 0 {
		whole := headline{
			times(r.Speedup), "whole speedup",
			Duration(r.BaselineSeconds) + " on the MPE, " + Duration(r.Seconds) + " now",
		}
		if r.Seconds == 0 {
			whole.Detail = "by Amdahl's formula"
		}
		if r.Range != nil {
			whole.Detail = between(r.Range.Speedup) + " over the assumed parameters; " + whole.Detail
		}
		if r.LikelySpeedup != nil {
			whole.Detail = "likely " + between(*r.LikelySpeedup) + " on the hardware; " + whole.Detail
		}
		return []headline{
			whole,
			{times(kernelSpeedup(r)), "speedup of the kernels", "all of them together"},
			{Percent(r.Offloaded()), "share offloaded", "of the MPE's time, " + kernels},
			{times(r.Ceiling()), "ceiling", "if the kernels took no time at all"},
		}
	}
	if r.Seconds == 0 {
		return nil
	}
	all := []headline{
		{Duration(r.Seconds), "simulated time", "of the whole run"},
		{Percent(seconds / r.Seconds), "on the CPEs", kernels},
	}
	if p := r.Peaks; p != nil && seconds > 0 {
		all = append(all,
			headline{
				giga(flops, seconds), "Gflop/s in the kernels",
				Percent(float64(flops)/seconds/p.VectorFlops) + " of the peak",
			},
			headline{
				giga(bytes, seconds), "GB/s in the kernels",
				Percent(float64(bytes)/seconds/p.MemoryBytes) + " of the peak",
			})
	}
	return all
}

// kernelSpeedup is the one speedup for all kernels that gives the same result in Amdahl's formula.
func kernelSpeedup(r *record.Record) float64 {
	return ratio(r.Offloaded(), 1/r.Formula()-(1-r.Offloaded()))
}

// cssWidth is a share of the room that there is.
func cssWidth(share float64) template.CSS {
	return template.CSS(fmt.Sprintf("%.2f%%", 100*math.Max(0, math.Min(1, ratio(share, 1)))))
}

// brief shortens a name for a plot. It keeps the end, where a path has its file and line.
func brief(name string) string {
	const longest = 22
	letters := []rune(Clean(name))
	if len(letters) <= longest {
		return string(letters)
	}
	return "..." + string(letters[len(letters)-longest+len("..."):])
}
