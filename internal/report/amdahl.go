package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
)

// Amdahl reports what offloading gained. A record with no speedup, as when an
// error halted the run, is shown as Run shows it.
func Amdahl(r *record.Record) string {
	explained := slices.ContainsFunc(r.Warnings, func(w string) bool { return strings.HasPrefix(w, records.NoSpeedup) })
	switch {
	case r.Speedup == 0 && explained:
		return Run(r)
	case r.Speedup == 0:
		return Run(r) + "\n" + Paragraph(records.NoSpeedup+whyNoSpeedup(r)+".")
	}
	var p page
	p.title(r)
	p.headline(r, r.Speedup, fmt.Sprintf("%s on the MPE alone, %s offloaded",
		Duration(r.BaselineSeconds), Duration(r.Seconds)))
	p.gap()
	if hasShares(r) {
		p.table(speedups(r))
		p.gap()
		p.printf("Amdahl's formula, 1 / (1 - sum p + sum p/s), gives %s; simulated, %s.",
			times(r.Formula()), times(r.Speedup))
	} else {
		p.table(rates(r, longestFirst(r.Kernels, elapsed)))
		p.gap()
	}
	p.intervals(r)
	p.closing(r)
	return p.String()
}

// hasShares is false if the baseline is another program, which has none of the kernels.
func hasShares(r *record.Record) bool { return r.Offloaded() > 0 || len(r.Kernels) == 0 }

func whyNoSpeedup(r *record.Record) string {
	if r.Stopped && r.Failed() {
		return "an error halted the run"
	}
	return "no work was timed"
}

// Formula reports on kernels that have only a share and a speedup.
func Formula(r *record.Record) string {
	var p page
	p.headline(r, r.Formula(), "by Amdahl's formula, 1 / (1 - sum p + sum p/s)")
	t := table{}
	t.add("Kernel", "Share", "Speedup", "Of run")
	for _, k := range r.Kernels {
		t.add(k.Name, Percent(k.Share), times(k.Speedup), Percent(k.Share/k.Speedup*r.Formula()))
	}
	left := 1 - r.Offloaded()
	t.add("Left on the MPE", Percent(left), "", Percent(left*r.Formula()))
	p.gap()
	p.table(t)
	return p.String()
}

func (p *page) headline(r *record.Record, speedup float64, how string) {
	ceiling := "if the kernels took no time at all"
	if math.IsInf(r.Ceiling(), 1) {
		ceiling = "nothing is left on the MPE"
	}
	t := table{words: true}
	addSteps(&t, r, []string{"  Whole speedup", times(speedup), how}, stepSpeedupRow(r))
	if r.LikelySpeedup != nil {
		t.add("  Likely range", between(*r.LikelySpeedup), "on the hardware, by the measured errors")
	}
	if hasShares(r) {
		t.add("  Share offloaded", Percent(r.Offloaded()),
			"of the time on the MPE alone, in "+Count(len(r.Kernels), "kernel"))
	}
	t.add("  Ceiling", times(r.Ceiling()), ceiling)
	p.gap()
	p.table(t)
}

func speedups(r *record.Record) table {
	baseline := func(k record.Kernel) float64 { return k.BaselineSeconds }
	t := table{words: true}
	if len(r.Kernels) > 0 {
		t.add("Kernel", "Calls", "Share", "MPE time", "CPE time", "Speedup", "Bound by")
	}
	for _, k := range longestFirst(r.Kernels, baseline) {
		t.add(k.Name, strconv.Itoa(k.Calls), Percent(k.Share), Duration(k.BaselineSeconds),
			Duration(k.Seconds), times(k.Speedup), string(k.Bound))
	}
	section := func(title string, parts []record.Kernel) {
		if len(parts) > 0 {
			t.add()
			t.add(title, "Calls", "Share", "MPE time")
		}
		for _, k := range parts {
			t.add(k.Name, calls(k), Percent(k.BaselineSeconds/r.BaselineSeconds), Duration(k.BaselineSeconds))
		}
	}
	left, libraries := splitOnMPE(r, r.BaselineSeconds, baseline, mostSerialRoutines)
	section("Left on the MPE", left)
	section(withinRoutines, libraries)
	return t
}

func longestFirst(kernels []record.Kernel, seconds func(record.Kernel) float64) []record.Kernel {
	return slices.SortedStableFunc(slices.Values(kernels), func(a, b record.Kernel) int {
		return longer(seconds(a), seconds(b))
	})
}

// longer orders the longer of two times first.
func longer(a, b float64) int { return cmp.Compare(b, a) }

func calls(k record.Kernel) string {
	if k.Calls == 0 {
		return ""
	}
	return strconv.Itoa(k.Calls)
}
