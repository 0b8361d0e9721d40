package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
)

const (
	// A line that cost anything is shown with these neighbours. A loop's body follows its line.
	linesBefore, linesAfter = 2, 12
	// mostListed bounds the costed lines that the listings show, the longest first.
	mostListed  = 1500
	longestLine = 300
)

type hotLine struct {
	records.Line
	Place, Anchor, Text string
	OfRun               float64
}

type sourceFile struct {
	Name  string
	OfRun float64
	Lines []sourceRow

	text  []string
	costs map[int]*record.Cost
}

type sourceRow struct {
	Number       int
	Anchor, Text string
	Cost         *record.Cost
	OfRun, Heat  float64
	AfterGap     bool
}

// sourceViews returns the hottest lines, and listings of the files that they are in, the hottest first.
func sourceViews(r *record.Record) (hot []hotLine, files []sourceFile) {
	lines, index := records.Lines(r.Profile), map[string]int{}
	for rank, l := range lines[:min(len(lines), mostListed)] {
		h := hotLine{Line: l, Place: place(l), OfRun: ratio(l.Seconds, r.Seconds)}
		if text, held := r.Sources[l.File]; held {
			if _, known := index[l.File]; !known {
				index[l.File] = len(files)
				files = append(files, sourceFile{
					Name: l.File, text: strings.Split(text, "\n"), costs: map[int]*record.Cost{},
				})
			}
			if f := &files[index[l.File]]; l.Line >= 1 && l.Line <= len(f.text) {
				f.add(l, h.OfRun)
				h.Anchor, h.Text = anchor(index[l.File], l.Line), f.excerpt(l)
			}
		}
		if rank < mostHotLines {
			hot = append(hot, h)
		}
	}
	for i := range files {
		files[i].list(i, r.Seconds, lines[0].Seconds)
	}
	slices.SortStableFunc(files, func(a, b sourceFile) int { return longer(a.OfRun, b.OfRun) })
	return hot, files
}

func (f *sourceFile) add(l records.Line, ofRun float64) {
	if f.costs[l.Line] == nil {
		f.costs[l.Line] = &record.Cost{}
	}
	records.AddCost(f.costs[l.Line], l.Cost)
	f.OfRun += ofRun
}

// excerpt is a line's text and, since loops' own lines look alike, the start of a loop's body.
func (f *sourceFile) excerpt(l records.Line) string {
	end := l.Line
	if l.Loops > 0 {
		end = min(l.Line+1, len(f.text))
	}
	return code(strings.Join(strings.Fields(strings.Join(f.text[l.Line-1:end], " ")), " "))
}

func (f *sourceFile) list(file int, whole, hottest float64) {
	shown := make([]bool, len(f.text)+1)
	for number := range f.costs {
		for n := max(1, number-linesBefore); n <= min(len(f.text), number+linesAfter); n++ {
			shown[n] = true
		}
	}
	for n := 1; n <= len(f.text); n++ {
		if !shown[n] {
			continue
		}
		row := sourceRow{Number: n, Text: code(f.text[n-1]), Cost: f.costs[n], AfterGap: f.Lines != nil && !shown[n-1]}
		if row.Cost != nil {
			row.Anchor = anchor(file, n)
			row.OfRun = ratio(row.Cost.Seconds, whole)
			row.Heat = ratio(row.Cost.Seconds, hottest)
		}
		f.Lines = append(f.Lines, row)
	}
}

func anchor(file, line int) string { return fmt.Sprintf("f%d-%d", file, line) }

func code(line string) string {
	return CleanLines(fmt.Sprintf("%.*s", longestLine, strings.TrimRight(line, "\r")))
}
