package report

import (
	"bytes"
	"embed"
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
	Headlines    []headline
	Findings     string
	Sweep        *sweepView
	WhatIf       *whatIf
	Parts        []partRow
	HasShares    bool
	Roofline     template.HTML
	Chips        []chipView
	HotLines     []hotLine
	Files        []sourceFile
	Notes        string
}

type headline struct{ Figure, Name, Detail string }

// HTML is a record as one page that needs no other file and no network.
func HTML(r *record.Record) ([]byte, error) {
	var notes page
	notes.table(libraryTable(r))
	notes.closing(r)
	v := view{
		Title: Clean(r.Target), About: Clean(describe(r)), Cautions: cautions(r), Headlines: withStep(r, headlines(r)),
		Findings: Findings(r.Findings, records.Source(r)),
		Parts:    partRows(r), Chips: chipViews(r), Notes: notes.String(),
	}
	if flags := builtWith(r); flags != "" {
		v.About += ". " + Clean(flags)
	}
	if r.Target == "" {
		v.Title, v.About = "swrun", ""
	}
	v.HasShares = r.BaselineSeconds > 0 && r.Offloaded() > 0
	v.HotLines, v.Files = sourceViews(r)
	var err error
	v.WhatIf, err = newWhatIf(r)
	if err != nil {
		return nil, err
	}
	v.Roofline, err = roofline(r)
	if err != nil {
		return nil, err
	}
	v.Sweep, err = newSweepView(r.Sweep)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	functions := template.FuncMap{
		"clean": Clean, "percent": Percent, "duration": duration, "times": times, "amount": amount, "size": size,
		"stalled": stalled, "width": cssWidth,
	}
	err = template.Must(template.New("").Funcs(functions).ParseFS(web, "web/*")).ExecuteTemplate(&out, "page.html", v)
	return out.Bytes(), err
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
			duration(r.BaselineSeconds) + " on the MPE, " + duration(r.Seconds) + " now",
		}
		if r.Seconds == 0 {
			whole.Detail = "by Amdahl's formula"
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
		{duration(r.Seconds), "simulated time", "of the whole run"},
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

// brief shortens a name for a plot.
func brief(name string) string {
	const longest = 18
	if short := fmt.Sprintf("%.*s", longest, Clean(name)); short != Clean(name) {
		return strings.TrimSpace(short) + "..."
	}
	return Clean(name)
}
