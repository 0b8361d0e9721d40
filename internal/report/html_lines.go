package report

import (
	"cmp"

	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
)

// mostPartLines bounds the lines that are shown for one part.
const mostPartLines = 20

// linePanel is the hottest lines of the whole run or of one part, with the figures of that alone.
type linePanel struct {
	Name    string
	Lines   []hotLine
	seconds float64
}

type hotLine struct {
	records.Line
	Place          span
	Text           string
	OfRun, OfPanel float64
}

// linePanels has the whole run's first, and tells each part which is its own.
func linePanels(r *record.Record, parts []partRow, source *listings) []linePanel {
	lines := records.Lines(r.Profile)
	if len(lines) == 0 {
		return nil
	}
	add := func(p *linePanel, l records.Line) {
		p.Lines = append(p.Lines, hotLine{
			l, span{Clean(position(l)), source.link(l.File, l.Line)}, source.excerpt(l),
			ratio(l.Seconds, r.Seconds), ratio(l.Seconds, p.seconds),
		})
	}
	panels := []linePanel{{Name: "the whole run", seconds: r.Seconds}}
	for _, l := range lines[:min(len(lines), mostHotLines)] {
		add(&panels[0], l)
	}
	ofPart := map[string][]records.Line{}
	for _, l := range lines {
		name := cmp.Or(l.Kernel, l.Function) // outside all parts, a routine is one
		ofPart[name] = append(ofPart[name], l)
	}
	for i, part := range parts {
		own := ofPart[part.Name]
		if own == nil {
			continue
		}
		panel := linePanel{Name: part.Name, seconds: part.Seconds}
		for _, l := range own[:min(len(own), mostPartLines)] {
			add(&panel, l)
		}
		parts[i].Lines, panels = len(panels), append(panels, panel)
	}
	return panels
}
