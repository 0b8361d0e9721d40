package report

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

const (
	// A line that is named is shown with these neighbours. A loop's body follows its line.
	linesBefore, linesAfter = 2, 12
	// mostListed bounds the costed lines that the listings show, the longest first.
	mostListed  = 1500
	longestLine = 300
)

// listings is the record's source, with the lines that the page names.
type listings struct {
	files map[string]*sourceFile
	// whole is the run's time, and hottest that of its costliest line.
	whole, hottest float64
}

type sourceFile struct {
	Name        string
	OfRun       float64
	Lines       []sourceRow
	HasFindings bool

	number int
	text   []string
	named  map[int]*sourceRow
}

type sourceRow struct {
	Number       int
	Anchor, Text string
	Cost         *record.Cost
	OfRun, Heat  float64
	AfterGap     bool
	// Findings says what was found at this line.
	Findings []string
}

func newListings(r *record.Record) *listings {
	s := &listings{files: map[string]*sourceFile{}, whole: r.Seconds}
	for number, name := range slices.Sorted(maps.Keys(r.Sources)) {
		s.files[name] = &sourceFile{
			Name: name, number: number, text: strings.Split(r.Sources[name], "\n"), named: map[int]*sourceRow{},
		}
	}
	lines := records.Lines(r.Profile)
	for _, l := range lines[:min(len(lines), mostListed)] {
		s.hottest = max(s.hottest, l.Seconds)
		s.addCost(l)
	}
	for _, f := range r.Findings {
		s.mark(f.Position, fmt.Sprintf("%s: %s [%s]", f.Severity, f.Message, f.Kind))
		for _, note := range f.Notes {
			s.mark(note.Position, "note: "+note.Message)
		}
	}
	return s
}

// row puts a line into the listings. It is nil if the record lacks the line.
func (s *listings) row(file string, line int) *sourceRow {
	f := s.files[file]
	if f == nil || line < 1 || line > len(f.text) {
		return nil
	}
	if f.named[line] == nil {
		f.named[line] = &sourceRow{Anchor: fmt.Sprintf("f%d-%d", f.number, line)}
	}
	return f.named[line]
}

// link is the anchor of a line, or "".
func (s *listings) link(file string, line int) string {
	if row := s.row(file, line); row != nil {
		return row.Anchor
	}
	return ""
}

func (s *listings) addCost(l records.Line) {
	row := s.row(l.File, l.Line)
	if row == nil {
		return
	}
	if row.Cost == nil {
		row.Cost = &record.Cost{}
	}
	records.AddCost(row.Cost, l.Cost)
	s.files[l.File].OfRun += ratio(l.Seconds, s.whole)
}

func (s *listings) mark(at finding.Position, message string) {
	if row := s.row(at.File, at.Line); row != nil {
		row.Findings = append(row.Findings, message)
		s.files[at.File].HasFindings = true
	}
}

var lineNumber = regexp.MustCompile(`:(\d+)`)

// spans cuts text at each FILE:LINE that the listings can show.
func (s *listings) spans(text string) (spans []span) {
	done := 0
	for _, at := range lineNumber.FindAllStringSubmatchIndex(text, -1) {
		file := s.fileAtEnd(text[done:at[0]])
		line, _ := strconv.Atoi(text[at[2]:at[3]]) // one out of range is in no file
		if anchor := s.link(file, line); anchor != "" {
			start := at[0] - len(file)
			spans = append(spans, span{Text: Clean(text[done:start])}, span{Clean(text[start:at[1]]), anchor})
			done = at[1]
		}
	}
	if done < len(text) {
		spans = append(spans, span{Text: Clean(text[done:])})
	}
	return spans
}

// fileAtEnd is the longest name of a file that ends the text and starts a word.
func (s *listings) fileAtEnd(text string) string {
	for start := range len(text) {
		if (start == 0 || text[start-1] == ' ' || text[start-1] == '(') && s.files[text[start:]] != nil {
			return text[start:]
		}
	}
	return ""
}

// excerpt is a line's text and, since loops' own lines look alike, the start of a loop's body.
func (s *listings) excerpt(l records.Line) string {
	if s.row(l.File, l.Line) == nil {
		return ""
	}
	text, end := s.files[l.File].text, l.Line
	if l.Loops > 0 {
		end = min(l.Line+1, len(text))
	}
	return code(strings.Join(strings.Fields(strings.Join(text[l.Line-1:end], " ")), " "))
}

// list returns the files in which lines were named, the hottest first.
func (s *listings) list() (files []*sourceFile) {
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		if f := s.files[name]; len(f.named) > 0 {
			f.list(s.whole, s.hottest)
			files = append(files, f)
		}
	}
	slices.SortStableFunc(files, func(a, b *sourceFile) int { return longer(a.OfRun, b.OfRun) })
	return files
}

func (f *sourceFile) list(whole, hottest float64) {
	shown := make([]bool, len(f.text)+1)
	for number := range f.named {
		for n := max(1, number-linesBefore); n <= min(len(f.text), number+linesAfter); n++ {
			shown[n] = true
		}
	}
	for n := 1; n <= len(f.text); n++ {
		if !shown[n] {
			continue
		}
		var row sourceRow
		if f.named[n] != nil {
			row = *f.named[n]
		}
		row.Number, row.Text, row.AfterGap = n, code(f.text[n-1]), f.Lines != nil && !shown[n-1]
		if row.Cost != nil {
			row.OfRun = ratio(row.Cost.Seconds, whole)
			row.Heat = ratio(row.Cost.Seconds, hottest)
		}
		f.Lines = append(f.Lines, row)
	}
}

func code(line string) string {
	return CleanLines(fmt.Sprintf("%.*s", longestLine, strings.TrimRight(line, "\r")))
}
