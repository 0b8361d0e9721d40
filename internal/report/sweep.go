package report

import (
	"math"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
)

const barCells = 24

// Sweep gives a row and a bar for each run of a sweep.
func Sweep(r *record.Record) string {
	var p page
	p.printf("%s on the %s, over %s", r.Target, r.Chip, strings.Join(r.Sweep.Keys, " and "))
	if r.Stopped && !r.Failed() {
		p.printf("The first run stopped early, and the figures cover only what ran.")
	}
	t := table{words: true}
	rows := sweepRows(r.Sweep)
	longest := 0.0
	for _, run := range successful(r.Sweep) {
		longest = max(longest, run.Seconds)
	}
	t.add(append(rows[0], "")...)
	for i, run := range r.Sweep.Runs {
		bar := strings.Repeat("#", int(math.Ceil(barCells*min(1, ratio(run.Seconds, longest)))))
		if run.Failure != "" {
			bar = "FAILED: " + run.Failure
		}
		t.add(append(rows[i+1], bar)...)
	}
	p.gap()
	p.table(t)
	p.gap()
	if best := fastest(r.Sweep); best != "" {
		p.printf("Fastest: %s.", best)
	}
	p.warnings(r)
	return p.String()
}

// sweepRows has a header, and then a row for each run.
func sweepRows(s *record.Sweep) [][]string {
	good := successful(s)
	speedups := slices.ContainsFunc(good, func(run record.Point) bool { return run.Speedup > 0 })
	rows := [][]string{append(slices.Clone(s.Keys), "Time", "Gain", "Over MPE")}
	for _, run := range s.Runs {
		cells := []string{absent, absent, absent}
		if run.Failure == "" {
			cells = []string{Duration(run.Seconds), times(ratio(good[0].Seconds, run.Seconds)), times(run.Speedup)}
		}
		rows = append(rows, slices.Concat(run.Values, cells))
	}
	if !speedups {
		for i, row := range rows {
			rows[i] = row[:len(row)-1]
		}
	}
	return rows
}

// successful is the runs that did not fail.
func successful(s *record.Sweep) []record.Point {
	return slices.DeleteFunc(slices.Clone(s.Runs), func(run record.Point) bool { return run.Failure != "" })
}

func fastest(s *record.Sweep) string {
	label, least := "", math.Inf(1)
	for _, run := range successful(s) {
		if run.Seconds < least {
			label, least = records.Label(s.Keys, run.Values), run.Seconds
		}
	}
	return label
}
