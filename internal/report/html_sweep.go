package report

import (
	"cmp"
	"html/template"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/swrun/swrun/internal/report/chart"
	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
)

type sweepView struct {
	Plot     template.HTML
	Header   []string
	Rows     []sweepRow
	Fastest  string
	FirstRun string
	Failed   []string
}

type sweepRow struct {
	Cells   []string
	Failure string
}

func newSweepView(r *record.Record) (v *sweepView, err error) {
	s := r.Sweep
	if s == nil || len(s.Runs) == 0 {
		return nil, nil
	}
	rows := sweepRows(s)
	v = &sweepView{Header: rows[0], Fastest: fastest(s), FirstRun: records.Label(s.Keys, s.Runs[0].Values)}
	for i, run := range s.Runs {
		v.Rows = append(v.Rows, sweepRow{rows[i+1], run.Failure})
		if run.Failure != "" {
			v.Failed = append(v.Failed, records.Label(s.Keys, run.Values)+" ("+run.Failure+")")
		}
	}
	if p := sweepPlot(s, r.Target); p != nil {
		v.Plot, err = chart.SVG(p, plotWidth, plotHeight)
	}
	return v, err
}

// sweepPlot has the first key along its axis, and a line for each combination of the others.
// If there are no others, its one line is named for the target.
func sweepPlot(s *record.Sweep, target string) *plot.Plot {
	var values, names []string
	series := map[string]plotter.XYs{}
	least, most := math.Inf(1), 0.0
	for _, run := range s.Runs {
		if !slices.Contains(values, run.Values[0]) {
			values = append(values, run.Values[0])
		}
	}
	places := positions(values)
	for _, run := range successful(s) {
		name, ms := records.Label(s.Keys[1:], run.Values[1:]), 1e3*run.Seconds
		if !plottable(ms) {
			continue
		}
		if series[name] == nil {
			names = append(names, name)
		}
		series[name] = append(series[name], plotter.XY{X: places[run.Values[0]], Y: ms})
		least = min(least, ms)
		most = max(most, ms)
	}
	if names == nil {
		return nil
	}
	p := chart.New("", brief(s.Keys[0]), "simulated time, ms")
	var marks chart.Marks
	for i, name := range names {
		slices.SortStableFunc(series[name], func(a, b plotter.XY) int { return longer(b.X, a.X) })
		p.Add(chart.Line(series[name], chart.Colour(i), 1.5))
		for _, point := range series[name] {
			marks = append(marks, chart.Mark{X: point.X, Y: point.Y, Colour: chart.Colour(i), Radius: 2.5})
		}
		marks[len(marks)-1].Name = Clean(cmp.Or(name, brief(target)))
	}
	p.Add(marks)
	var ticks plot.ConstantTicks
	for i := 0; i < len(values); i += 1 + len(values)/13 {
		ticks = append(ticks, plot.Tick{Value: places[values[i]], Label: brief(values[i])})
	}
	p.X.Tick.Marker, p.X.Min, p.X.Max = ticks, -0.05, 1.3 // with room for the names
	p.Y.Min, p.Y.Max = 0, 1.25*most
	if most > 20*least {
		chart.Log(&p.Y, least/2, 2*most, 10, "")
	}
	return p
}

// positions spreads values from 0 to 1: numbers to scale, by their logarithms if they span a wide
// range, and words evenly.
func positions(values []string) map[string]float64 {
	at := make([]float64, len(values))
	for i, value := range values {
		var err error
		at[i], err = strconv.ParseFloat(value, 64)
		if err != nil || at[i] != 0 && !plottable(at[i]) {
			for i := range at {
				at[i] = float64(i)
			}
			break
		}
	}
	if slices.Min(at) > 0 && slices.Max(at) >= 8*slices.Min(at) {
		for i := range at {
			at[i] = math.Log(at[i])
		}
	}
	places, least, most := map[string]float64{}, slices.Min(at), slices.Max(at)
	for i, value := range values {
		places[value] = ratio(at[i]-least, most-least)
	}
	return places
}
