package chart

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Line joins points, which must be finite.
func Line(points plotter.XYs, colour color.Color, width vg.Length, dashes ...vg.Length) *plotter.Line {
	return &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: colour, Width: width, Dashes: dashes}}
}

// Mark is a named point. With no radius it is only a label.
type Mark struct {
	X, Y   float64
	Name   string
	Colour color.Color
	Radius vg.Length
}

// Marks plots points with their names. The earlier ones get the best places. A name that
// does not fit beside its point goes to the nearest free place, with a line to the point.
type Marks []Mark

// Plot implements plot.Plotter.
func (marks Marks) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	var taken []vg.Rectangle
	for _, m := range slices.Backward(marks) {
		if at, r := (vg.Point{X: x(m.X), Y: y(m.Y)}), (vg.Point{X: m.Radius, Y: m.Radius}); m.Radius > 0 {
			c.DrawGlyphNoClip(draw.GlyphStyle{Color: color.White, Radius: m.Radius + 0.7, Shape: draw.CircleGlyph{}},
				at)
			c.DrawGlyphNoClip(draw.GlyphStyle{Color: m.Colour, Radius: m.Radius, Shape: draw.CircleGlyph{}}, at)
			taken = append(taken, vg.Rectangle{Min: at.Sub(r), Max: at.Add(r)})
		}
	}
	style := p.Legend.TextStyle
	style.XAlign, style.YAlign = draw.XLeft, draw.YBottom
	for _, m := range marks {
		if m.Name == "" {
			continue
		}
		at, size := vg.Point{X: x(m.X), Y: y(m.Y)}, vg.Point{X: style.Width(m.Name), Y: style.Height(m.Name)}
		box := freePlace(c, at, size, m.Radius+2, taken)
		edge := vg.Point{X: min(max(at.X, box.Min.X), box.Max.X), Y: min(max(at.Y, box.Min.Y), box.Max.Y)}
		if way := edge.Sub(at); math.Hypot(float64(way.X), float64(way.Y)) > float64(m.Radius+4) {
			c.StrokeLine2(draw.LineStyle{Color: m.Colour, Width: 0.3}, at.X, at.Y, edge.X, edge.Y)
		}
		style.Color, taken = m.Colour, append(taken, box)
		c.FillText(style, box.Min, m.Name)
	}
}

// freePlace looks around a point in ever wider rings. On a plot that is full, names overlap.
func freePlace(c draw.Canvas, at, size vg.Point, gap vg.Length, taken []vg.Rectangle) vg.Rectangle {
	beside := func(distance vg.Length, angle float64) vg.Rectangle {
		sin, cos := math.Sincos(angle)
		corner := vg.Point{
			X: at.X + vg.Length(cos)*distance - size.X*vg.Length(1-math.Round(cos))/2,
			Y: at.Y + vg.Length(sin)*distance - size.Y*vg.Length(1-math.Round(sin))/2,
		}
		return vg.Rectangle{Min: corner, Max: corner.Add(size)}
	}
	const directions = 16
	for distance := gap; distance < c.Size().X; distance += size.Y / 2 {
		for turn := range directions {
			box := beside(distance, -2*math.Pi*float64(turn)/directions)
			if c.Contains(box.Min) && c.Contains(box.Max) && !slices.ContainsFunc(taken, overlaps(box)) {
				return box
			}
		}
	}
	return beside(gap, math.Pi)
}

func overlaps(a vg.Rectangle) func(vg.Rectangle) bool {
	return func(b vg.Rectangle) bool {
		return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
	}
}

// Log makes an axis logarithmic between two positive values, with ticks at powers of the base.
func Log(axis *plot.Axis, least, most, base float64, unit string) {
	axis.Min, axis.Max, axis.Scale = least, most, plot.LogScale{}
	axis.Tick.Marker = plot.TickerFunc(func(float64, float64) (ticks []plot.Tick) {
		from, to := math.Ceil(math.Log(least)/math.Log(base)-1e-9), math.Log(most)/math.Log(base)+1e-9
		for power := from; power <= to; power += math.Ceil((to - from + 0.5) / 10) {
			value := math.Pow(base, power)
			ticks = append(ticks, plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'g', 5, 64) + unit})
		}
		return ticks
	})
}

// Area is where the data lies in a plot of that size, as fractions from its bottom left corner.
func Area(p *plot.Plot, width, height vg.Length) (left, bottom, right, top float64) {
	c := p.DataCanvas(draw.Canvas{Rectangle: vg.Rectangle{Max: vg.Point{X: width, Y: height}}})
	return float64(c.Min.X / width), float64(c.Min.Y / height), float64(c.Max.X / width), float64(c.Max.Y / height)
}
