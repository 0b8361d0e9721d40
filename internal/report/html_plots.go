package report

import (
	"html/template"
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/swrun/swrun/internal/report/chart"
	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
)

const (
	plotWidth, plotHeight vg.Length = 390, 260

	// mostIntensity is where the roofline puts a kernel that hardly touches memory.
	mostIntensity = 1e4
)

var dark, faint = color.Gray{Y: 80}, color.Gray{Y: 185}

// plottable says that a figure has a place on a logarithmic axis.
func plottable(x float64) bool { return x > 1e-15 && x < 1e18 }

func roofline(r *record.Record) (template.HTML, error) {
	peaks := r.Peaks
	if peaks == nil || !plottable(peaks.VectorFlops) || !plottable(peaks.ScalarFlops) || !plottable(peaks.MemoryBytes) {
		return "", nil
	}
	top, bandwidth := peaks.VectorFlops/1e9, peaks.MemoryBytes/1e9
	left, right, bottom := 0.1, 4*top/bandwidth, bandwidth/20
	var marks chart.Marks
	for _, k := range longestFirst(r.Kernels, elapsed) {
		x, y := min(float64(k.Flops)/float64(k.MemoryBytes), mostIntensity), float64(k.Flops)/k.Seconds/1e9
		if plottable(x) && plottable(y) {
			radius := 2 + 4*math.Sqrt(min(1, ratio(k.Seconds, r.Seconds)))
			marks = append(marks, chart.Mark{
				X: x, Y: y, Name: brief(k.Name), Colour: chart.Colour(0), Radius: vg.Length(radius),
			})
			left, right, bottom = min(left, x/4), max(right, 2*x), min(bottom, y/2)
		}
	}
	if marks == nil {
		return "", nil
	}
	p := chart.New("", "flops for each byte of main memory", "Gflop/s")
	roof := func(name string, flops float64, dashes ...vg.Length) {
		ridge := flops / bandwidth
		line := chart.Line(plotter.XYs{
			{X: min(left, ridge), Y: min(left, ridge) * bandwidth}, {X: ridge, Y: flops}, {X: right, Y: flops},
		}, dark, 1, dashes...)
		p.Add(line)
		p.Legend.Add(name+", "+figure(flops)+" Gflop/s", line)
	}
	roof("vectors", top)
	roof("scalars", peaks.ScalarFlops/1e9, 3, 2)
	p.Legend.Add("memory, " + figure(bandwidth) + " GB/s")
	p.Legend.YOffs = 6
	p.Add(marks)
	chart.Log(&p.X, left, max(right, 10*left), 10, "")
	chart.Log(&p.Y, min(bottom, top/10), 2*top, 10, "")
	return chart.SVG(p, plotWidth, plotHeight)
}

type sweepView struct {
	Plot     template.HTML
	Header   []string
	Rows     []sweepRow
	Fastest  string
	FirstRun string
}

type sweepRow struct {
	Cells   []string
	Failure string
}

func newSweepView(s *record.Sweep) (v *sweepView, err error) {
	if s == nil || len(s.Runs) == 0 {
		return nil, nil
	}
	rows := sweepRows(s)
	v = &sweepView{Header: rows[0], Fastest: fastest(s), FirstRun: records.Label(s.Keys, s.Runs[0].Values)}
	for i, run := range s.Runs {
		v.Rows = append(v.Rows, sweepRow{rows[i+1], run.Failure})
	}
	if p := sweepPlot(s); p != nil {
		v.Plot, err = chart.SVG(p, plotWidth, plotHeight)
	}
	return v, err
}

// sweepPlot has the first key along its axis, and a line for each combination of the others.
func sweepPlot(s *record.Sweep) *plot.Plot {
	const mostNamed = 7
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
	for i, name := range names {
		slices.SortStableFunc(series[name], func(a, b plotter.XY) int { return longer(b.X, a.X) })
		line, marks := chart.Line(series[name], chart.Colour(i), 1.5), chart.Marks{}
		for _, point := range series[name] {
			marks = append(marks, chart.Mark{X: point.X, Y: point.Y, Colour: chart.Colour(i), Radius: 2.5})
		}
		p.Add(line, marks)
		if name != "" && len(names) <= mostNamed {
			p.Legend.Add(Clean(name), line)
		}
	}
	var ticks plot.ConstantTicks
	for i := 0; i < len(values); i += 1 + len(values)/13 {
		ticks = append(ticks, plot.Tick{Value: places[values[i]], Label: brief(values[i])})
	}
	p.X.Tick.Marker, p.X.Min, p.X.Max, p.Legend.Top = ticks, -0.05, 1.05, true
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
