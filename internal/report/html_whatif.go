package report

import (
	"html/template"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/swrun/swrun/internal/report/chart"
	"github.com/swrun/swrun/record"
)

// mostSliders bounds the parts that the page lets the reader speed up.
const mostSliders = 100

// whatIf is the Amdahl curves, and the sliders that move the program among them.
type whatIf struct {
	Plot template.HTML
	// Text says in words what the plot shows.
	Text    string
	Sliders []slider
	Model   whatIfModel
}

type slider struct {
	Name, Core string
	// OfRun is its part of the run's time, and Share what porting it would add to the share offloaded.
	OfRun, Share float64
	Folded       bool
}

// whatIfModel is what the page's script needs.
type whatIfModel struct {
	Seconds, Speedup, Offloaded float64
	// The plot's data area, and the speedups at its bottom and top.
	Left, Bottom, Right, Top, Least, Most float64
}

func newWhatIf(r *record.Record) (w *whatIf, err error) {
	if r.Seconds == 0 && r.Speedup == 0 {
		return nil, nil
	}
	m := whatIfModel{Seconds: r.Seconds, Speedup: r.Speedup, Offloaded: min(max(r.Offloaded(), 0), 1)}
	if len(r.Kernels) == 0 { // a program with nothing ported is its own baseline
		m.Speedup = 1
	}
	if !plottable(m.Speedup) {
		m.Speedup = 0
	}
	p := amdahlPlot(&m, kernelSpeedup(r))
	m.Left, m.Bottom, m.Right, m.Top = chart.Area(p, plotWidth, plotHeight)
	w = &whatIf{Model: m, Sliders: sliders(r)}
	w.Text = "The whole speedup against the share offloaded, if all kernels have one speedup."
	if m.Speedup > 0 {
		w.Text += " This program gains " + times(m.Speedup) + " with " + Percent(m.Offloaded) + " offloaded."
	}
	w.Plot, err = chart.SVG(p, plotWidth, plotHeight)
	return w, err
}

func sliders(r *record.Record) (all []slider) {
	for _, part := range parts(r) {
		s := slider{
			Name: part.Name, Core: part.Core, OfRun: ratio(part.Seconds, r.Seconds), Folded: len(all) >= openRows-2,
		}
		switch {
		case r.Seconds == 0: // the formula alone
			s.OfRun = ratio(part.Share, part.Speedup) * r.Speedup
		case len(r.Kernels) == 0:
			s.Share = s.OfRun
		case part.Core == record.MPE && part.Share == 0:
			s.Share = ratio(part.Seconds, r.BaselineSeconds)
		case part.Core == record.MPE:
			s.Share = part.Share
		}
		if len(all) < mostSliders {
			all = append(all, s)
		}
	}
	return all
}

// amdahlPlot is Figure 2 of the O2ATH paper: the whole speedup against the share
// offloaded, if all kernels have one speedup. It sets the model's range.
func amdahlPlot(m *whatIfModel, own float64) *plot.Plot {
	m.Least, m.Most = 1, max(64, 2*m.Speedup)
	if m.Speedup > 0 && m.Speedup < 1 {
		m.Least = m.Speedup / 1.5
	}
	p := chart.New("", "share of the program offloaded", "whole speedup")
	curve := func(speedup float64) (points plotter.XYs) {
		for i := range 201 {
			share := 1 - math.Pow(1-float64(i)/200, 3) // closer together where it is steep
			points = append(points, plotter.XY{X: share, Y: min(1/(1-share+share/speedup), 2*m.Most)})
		}
		return points
	}
	var marks chart.Marks
	if m.Speedup > 0 {
		marks = append(marks, chart.Mark{
			X: m.Offloaded, Y: m.Speedup, Name: "this program", Colour: chart.Colour(1), Radius: 4,
		})
	}
	ceiling := chart.Line(curve(math.Inf(1)), dark, 0.8, 3, 2)
	p.Add(ceiling)
	p.Legend.Add("the ceiling", ceiling)
	var others *plotter.Line
	for _, speedup := range []float64{2, 4, 8, 16, 32} {
		others = chart.Line(curve(speedup), faint, 0.8)
		p.Add(others)
	}
	p.Legend.Add("kernels at 2, 4, 8, 16, 32x", others)
	if m.Speedup > 0 && plottable(own) {
		line := chart.Line(curve(own), chart.Colour(0), 1.8)
		p.Add(line)
		p.Legend.Add("kernels at "+times(own)+", as here", line)
	}
	p.Add(marks)
	p.Legend.Top, p.Legend.Left, p.Legend.XOffs = true, true, 6
	p.X.Min, p.X.Max = 0, 1
	p.X.Tick.Marker = plot.ConstantTicks{
		{Value: 0, Label: "0%"}, {Value: 0.25, Label: "25%"}, {Value: 0.5, Label: "50%"}, {Value: 0.75, Label: "75%"},
		{Value: 1, Label: "100%"},
	}
	chart.Log(&p.Y, m.Least, m.Most, 2, "x")
	return p
}
