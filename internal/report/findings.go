package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/swrun/swrun/sim/finding"
)

// Source returns the text of a file that a finding names.
type Source func(file string) ([]byte, error)

// Findings lays findings out as a compiler would: place, message, source line,
// the other parties, and the fix. A file that source cannot read is not quoted.
func Findings(findings []finding.Finding, source Source) string {
	var p page
	p.findings(findings, source)
	return p.String()
}

func (p *page) findings(findings []finding.Finding, source Source) {
	for _, f := range findings {
		p.gap()
		p.message(f.Position, fmt.Sprintf("%s: %s [%s]", f.Severity, f.Message, f.Kind))
		p.quote(f.Position, source)
		p.callers(f.Stack)
		p.affectedCores(f)
		for _, note := range f.Notes {
			p.message(note.Position, "note: "+note.Message)
			if note.Position != f.Position {
				p.quote(note.Position, source)
			}
		}
		if f.Fix != "" {
			p.message(finding.Position{}, "fix: "+f.Fix)
		}
	}
}

const margin = "    "

func (p *page) message(at finding.Position, text string) {
	switch {
	case at.Line > 0 && at.File != "":
		text = fmt.Sprintf("%s:%d: %s", at.File, at.Line, text)
	case at.File != "":
		text = at.File + ": " + text
	}
	first := ""
	for line := range strings.Lines(text) {
		p.wrap(first, len(margin), line)
		first = margin
	}
}

func (p *page) quote(at finding.Position, source Source) {
	if code := sourceLine(at, source); code != "" {
		p.line(shorten(fmt.Sprintf("%s%d | %s", margin, at.Line, code)))
	}
}

// deepestShown is how many of a finding's callers are printed. The record has them all.
const deepestShown = 8

func (p *page) callers(stack []finding.Position) {
	for _, at := range stack[:min(len(stack), deepestShown)] {
		p.line(shorten(fmt.Sprintf("%scalled from %s:%d", margin, at.File, at.Line)))
	}
	if more := len(stack) - deepestShown; more > 0 {
		p.line(margin + "and from " + Count(more, "more call"))
	}
}

// Found is the line that tells of a finding while the run goes on.
func Found(f finding.Finding) string {
	place := ""
	if f.Line > 0 {
		place = fmt.Sprintf(" at %s:%d", f.File, f.Line)
	}
	return Clean(fmt.Sprintf("swrun: found %s%s; the report follows at the end, or after Ctrl-C", f.Kind, place)) + "\n"
}

// affectedCores names a finding's cores, unless the message opens with the only one.
func (p *page) affectedCores(f finding.Finding) {
	who := "CPE " + strconv.Itoa(f.CPE)
	if f.CPE == finding.MPE {
		who = "the MPE"
	}
	if f.Group > 0 {
		who += " of group " + strconv.Itoa(f.Group)
	}
	if f.Cores > 1 {
		who += " and " + Count(f.Cores-1, "other core")
	}
	if !strings.HasPrefix(f.Message, who+" ") {
		p.line(margin + "on " + who)
	}
}

func sourceLine(at finding.Position, source Source) string {
	if at.File == "" {
		return ""
	}
	text, err := source(at.File)
	if err != nil {
		return ""
	}
	number := 0
	for line := range strings.Lines(string(text)) {
		number++
		if number == at.Line {
			return strings.ReplaceAll(strings.TrimSpace(line), "\t", " ")
		}
	}
	return ""
}

func shorten(line string) string {
	const more = "..."
	line = Clean(line)
	if width(line) <= columns {
		return line
	}
	used, end := len(more), 0
	for characters := uniseg.NewGraphemes(line); characters.Next(); {
		used += characters.Width()
		if used > columns {
			break
		}
		_, end = characters.Positions()
	}
	return line[:end] + more
}
