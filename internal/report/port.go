package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/swrun/swrun/internal/analysis/port/source"
	"github.com/swrun/swrun/record"
)

const mostRegions = 20

// Port reports what swrun port has offloaded, and what it has left.
func Port(r *record.Record) string {
	var p page
	p.title(r)
	p.port(r)
	p.gap()
	if len(r.Assumed) > 0 {
		p.printf("Assumed, not measured: times of %s.", strings.Join(r.Assumed, ", "))
	}
	p.unserved(r)
	p.warnings(r)
	return p.String()
}

func (p *page) port(r *record.Record) {
	p.gap()
	if len(r.Porting.Regions) == 0 {
		p.printf("Nothing is changed: no further directive makes the run faster and leaves it right.")
	} else {
		p.gains(r)
	}
	p.left(r)
}

func (p *page) gains(r *record.Record) {
	change := func(before, after float64) string {
		return Duration(before) + " before, " + Duration(after) + " ported"
	}
	t, regions, offloaded := table{words: true}, table{}, 0.0
	regions.add("Region", "Loops", "Share", "MPE time", "CPE time", "Speedup")
	for i, k := range r.Porting.Regions {
		offloaded += k.BaselineSeconds
		if i < mostRegions {
			regions.add(fmt.Sprintf("%s, %s:%d", k.Routine, filepath.Base(k.File), k.Line), strconv.Itoa(k.Loops),
				Percent(ratio(k.BaselineSeconds, r.BaselineSeconds)), Duration(k.BaselineSeconds), Duration(k.Seconds),
				times(ratio(k.BaselineSeconds, k.Seconds)))
		}
	}
	t.add("  Whole speedup", times(r.Speedup), change(r.BaselineSeconds, r.Seconds))
	t.add("  Share offloaded", Percent(min(1, ratio(offloaded, r.BaselineSeconds))),
		"of the time before, in "+Count(len(r.Porting.Regions), "new region"))
	if s := r.Steady; s != nil && s.Speedup > 0 {
		t.add("  Speedup of a step", times(s.Speedup), change(s.BaselineSeconds, s.Seconds))
		t.add("  Share of a step", Percent(r.Porting.StepShare), "")
	}
	p.table(t)
	p.gap()
	p.table(regions)
	if more := len(r.Porting.Regions) - mostRegions; more > 0 {
		p.printf("and %d more", more)
	}
	p.gap()
	p.printf("The patched program was simulated with this input. It has no new finding, and prints and writes "+
		"what it did before, but for timings and for rounding: 1e-8 of a double, 1e-4 of a single, or the "+
		"last digit printed. That took %s.", Count(r.Porting.Trials, "trial"))
	if r.Porting.Written {
		p.printf("Changed: %s.", strings.Join(r.Porting.Files, ", "))
	} else {
		p.printf("No file is changed. Apply the patch with patch -p1, or run again with --write.")
	}
}

func (p *page) left(r *record.Record) {
	p.gap()
	if len(r.Porting.Left) > 0 {
		p.line("Left on the MPE, as shares of the run as it now is")
	}
	for _, l := range r.Porting.Left {
		p.hang(gutter, fmt.Sprintf("%s %s:%d, in %s", Percent(ratio(l.Seconds, r.Seconds)), l.File, l.Line, l.Routine))
		p.hang("    why: ", l.Obstacle)
		if l.Remedy != "" {
			p.hang("    fix: ", l.Remedy)
		}
	}
}

// unserved notes the constructs in the run's regions that the real machine's OpenMP lacks.
func (p *page) unserved(r *record.Record) {
	files, first, count := map[string]*source.File{}, map[string]string{}, map[string]int{}
	var constructs []string
	for _, k := range r.Kernels {
		text, held := r.Sources[k.File]
		if !held || filepath.Ext(k.File) == ".go" {
			continue
		}
		if files[k.File] == nil {
			files[k.File] = source.Parse(k.File, text)
		}
		for _, construct := range files[k.File].Unserved(k.Line) {
			if count[construct] == 0 {
				constructs = append(constructs, construct)
			}
			first[construct] = cmp.Or(first[construct], fmt.Sprintf("%s:%d", k.File, k.Line))
			count[construct]++
		}
	}
	for _, construct := range constructs {
		where := first[construct]
		if count[construct] > 1 {
			where += fmt.Sprintf(" and %d more", count[construct]-1)
		}
		p.hang("Note: ", fmt.Sprintf("SWGOMP 0.2.0 does not serve %s (%s).", construct, where))
	}
}
