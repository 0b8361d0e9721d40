package report

import (
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
)

const mostHotLines = 10

// Saved reports on a record of any command, in more detail than that command did.
func Saved(r *record.Record) string {
	var p page
	p.table(balance(r))
	p.hotLines(r)
	p.findings(r.Findings, records.Source(r))
	details := p.String()
	if details == "" {
		return summary(r)
	}
	return summary(r) + "\n" + details
}

func summary(r *record.Record) string {
	switch {
	case r.Sweep != nil:
		return Sweep(r) + "\nThe first run:\n\n" + Run(r)
	case r.Campaign != nil:
		return Campaign(r)
	case r.Porting != nil:
		return Port(r)
	case r.Advice != nil:
		return Advice(r)
	case r.Speedup > 0 && r.Seconds == 0:
		return Formula(r)
	case r.Speedup > 0:
		return Amdahl(r)
	}
	return Run(r)
}

func balance(r *record.Record) (t table) {
	for _, k := range longestFirst(r.Kernels, elapsed) {
		if len(k.Load) == 0 {
			continue
		}
		if t.rows == nil {
			t.add("Load and LDM", "Slowest CPE / mean", "Idle CPEs", "LDM at its peak")
		}
		t.add(k.Name, times(imbalance(k.Load)), fmt.Sprint(idle(k.Load)), size(ldmUsed(k)))
	}
	return t
}

// imbalance is the slowest CPE's load over the mean.
func imbalance(load []float64) float64 {
	var sum float64
	for _, seconds := range load {
		sum += seconds
	}
	return ratio(slices.Max(load)*float64(len(load)), sum)
}

// idle counts the CPEs that had under a twentieth of the slowest one's load.
func idle(load []float64) (n int) {
	most := slices.Max(load)
	for _, seconds := range load {
		if seconds < most/20 {
			n++
		}
	}
	return n
}

func ldmUsed(k record.Kernel) (bytes int64) {
	for _, use := range k.LDM {
		bytes += use.Bytes
	}
	return bytes
}

func (p *page) hotLines(r *record.Record) {
	lines := records.Lines(r.Profile)
	if len(lines) == 0 {
		return
	}
	var t table
	t.add("Hot line", "On", "Of run", "Cycles", "Stalled", "Misses", "DMA")
	for _, l := range lines[:min(len(lines), mostHotLines)] {
		t.add(place(l), l.Core, Percent(l.Seconds/r.Seconds), amount(l.Cycles), stalled(l.Cost), amount(l.Misses),
			size(l.DMABytes))
	}
	p.gap()
	p.table(t)
}

func position(l records.Line) string {
	if l.File == "" || l.Function == records.Runtime {
		return l.Function
	}
	return fmt.Sprintf("%s:%d", l.File, l.Line)
}

func place(l records.Line) string {
	if l.Kernel == "" {
		return position(l)
	}
	return position(l) + " in " + l.Kernel
}

func stalled(c record.Cost) string {
	if records.Stalls(c) == 0 {
		return absent
	}
	return Percent(float64(records.Stalls(c)) / float64(c.Cycles))
}
