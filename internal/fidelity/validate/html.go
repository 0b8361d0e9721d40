package validate

import (
	"bytes"
	"cmp"
	_ "embed"
	"html/template"
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/swrun/swrun/internal/report/chart"
)

//go:embed page.html
var page string

// HTML is the report as one self-contained page, with plots.
func HTML(results []Result) ([]byte, error) {
	type section struct {
		Title, Heading string
		Plots          []template.HTML
		Rows           [][]string
	}
	data := struct {
		Summary  [][]string
		Sections []section
	}{Summary: summaryRows(results)}
	for _, r := range results {
		s := section{Title: r.Title + ", " + r.Chip, Heading: r.Heading(), Rows: r.rows()}
		sized := slices.DeleteFunc(slices.Clone(r.Points), func(p Point) bool { return p.Bytes == 0 })
		for _, panel := range distinct(sized, func(p Point) string { return p.Panel }) {
			svg, err := r.plot(panel)
			if err != nil {
				return nil, err
			}
			s.Plots = append(s.Plots, svg)
		}
		data.Sections = append(data.Sections, s)
	}
	var out bytes.Buffer
	err := template.Must(template.New("page").Parse(page)).Execute(&out, data)
	return out.Bytes(), err
}

func distinct(points []Point, key func(Point) string) (keys []string) {
	for _, p := range points {
		if !slices.Contains(keys, key(p)) {
			keys = append(keys, key(p))
		}
	}
	return keys
}

// plot draws the measurements of a panel as dots, and the model as lines.
func (r Result) plot(panel string) (template.HTML, error) {
	p := chart.New(cmp.Or(panel, r.Title), "bytes", r.Unit)
	p.X.Scale, p.X.Tick.Marker = plot.LogScale{}, plot.TickerFunc(sizeTicks)
	p.Legend.Top, p.Legend.Left, p.Legend.Padding = true, true, 2
	inPanel := slices.DeleteFunc(slices.Clone(r.Points), func(p Point) bool { return p.Panel != panel })
	for i, series := range distinct(inPanel, func(p Point) string { return p.Series }) {
		var measured, simulated plotter.XYs
		for at, point := range r.Points {
			if point.Panel == panel && point.Series == series {
				measured = append(measured, plotter.XY{X: float64(point.Bytes), Y: point.Measured})
				simulated = append(simulated, plotter.XY{X: float64(point.Bytes), Y: r.Simulated[at]})
			}
		}
		slices.SortFunc(simulated, func(a, b plotter.XY) int { return cmp.Compare(a.X, b.X) })
		if err := addSeries(p, series, chart.Colour(i), measured, simulated); err != nil {
			return "", err
		}
	}
	p.X.Min, p.X.Max = p.X.Min/1.5, p.X.Max*1.5
	if p.Y.Max > 10*p.Y.Min {
		p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, plot.LogTicks{Prec: -1}
		p.Y.Min, p.Y.Max = p.Y.Min/1.3, p.Y.Max*1.3
	} else {
		p.Y.Min, p.Y.Max = 0, p.Y.Max*1.6
	}
	return chart.SVG(p, 4.9*vg.Inch, 3.5*vg.Inch)
}

func addSeries(p *plot.Plot, name string, colour color.Color, measured, simulated plotter.XYs) error {
	dots, err := plotter.NewScatter(measured)
	if err != nil {
		return err
	}
	line, marks, err := plotter.NewLinePoints(simulated)
	if err != nil {
		return err
	}
	dots.Color, dots.Shape, line.Color = colour, draw.CircleGlyph{}, colour
	marks.Color, marks.Shape = colour, draw.PlusGlyph{}
	p.Add(line, marks, dots)
	p.Legend.Add(name, line, dots)
	return nil
}

func sizeTicks(least, most float64) (ticks []plot.Tick) {
	for size := 8.0; size <= most; size *= 4 {
		if label := strconv.Itoa(int(size)); size >= least {
			if size >= 1024 {
				label = strconv.Itoa(int(math.Round(size/1024))) + "K"
			}
			ticks = append(ticks, plot.Tick{Value: size, Label: label})
		}
	}
	return ticks
}
