package report

import (
	"fmt"
	"html/template"
	"image/color"
	"math"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/swrun/swrun/internal/report/chart"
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

type rooflineView struct {
	Plot template.HTML
	// Roofs and Points say in words and figures what the plot shows.
	Roofs  string
	Points []rooflinePoint
}

type rooflinePoint struct {
	Name                      string
	Intensity, Gflops, OfRoof float64
}

func roofline(r *record.Record) (v *rooflineView, err error) {
	peaks := r.Peaks
	if peaks == nil || !plottable(peaks.VectorFlops) || !plottable(peaks.ScalarFlops) || !plottable(peaks.MemoryBytes) {
		return nil, nil
	}
	top, bandwidth := peaks.VectorFlops/1e9, peaks.MemoryBytes/1e9
	left, right, bottom := 0.1, 4*top/bandwidth, bandwidth/20
	var marks chart.Marks
	v = &rooflineView{Roofs: fmt.Sprintf("The roofs are %s Gflop/s with vectors, %s with scalars, and %s GB/s.",
		figure(top), figure(peaks.ScalarFlops/1e9), figure(bandwidth))}
	for _, k := range longestFirst(r.Kernels, elapsed) {
		x, y := min(float64(k.Flops)/float64(k.MemoryBytes), mostIntensity), float64(k.Flops)/k.Seconds/1e9
		if plottable(x) && plottable(y) {
			radius := 2 + 4*math.Sqrt(min(1, ratio(k.Seconds, r.Seconds)))
			marks = append(marks, chart.Mark{
				X: x, Y: y, Name: brief(k.Name), Colour: chart.Colour(0), Radius: vg.Length(radius),
			})
			v.Points = append(v.Points, rooflinePoint{k.Name, x, y, y / min(top, x*bandwidth)})
			left, right, bottom = min(left, x/4), max(right, 2*x), min(bottom, y/2)
		}
	}
	if marks == nil {
		return nil, nil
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
	// With the text on the right, a wider font does not run into the samples.
	p.Legend.YOffs, p.Legend.Left, p.Legend.XOffs = 6, true, plotWidth/2
	p.Add(marks)
	chart.Log(&p.X, left, max(right, 10*left), 10, "")
	chart.Log(&p.Y, min(bottom, top/10), 2*top, 10, "")
	v.Plot, err = chart.SVG(p, plotWidth, plotHeight)
	return v, err
}
