// Package report lays a run record out for a terminal, within 80 columns, or as
// a web page, a spreadsheet or a profile.
package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/swrun/swrun/record"
)

// Clean spells out the characters with which a user's text could steer a
// terminal or reorder a line. The result is one line.
func Clean(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// CleanLines is Clean for a message that has lines and tabs of its own.
func CleanLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Clean(strings.ReplaceAll(line, "\t", "    "))
	}
	return strings.Join(lines, "\n")
}

// page collects a report, for a terminal or for a section of the web page.
type page struct{ blocks []block }

// block is a table, a quoted line of source, a paragraph, a line that is never wrapped, or else a gap.
type block struct {
	kind blockKind
	// first stands before the text, and indent is how far its later lines are set in.
	first, text string
	indent      int
	table       table
	place       record.Place
}

type blockKind int

const (
	gapBlock blockKind = iota
	lineBlock
	paragraphBlock
	tableBlock
	placeBlock
)

func (p *page) add(b block) { p.blocks = append(p.blocks, b) }

// gap leaves one empty line, if anything stands both before and after it.
func (p *page) gap() { p.add(block{kind: gapBlock}) }

func (p *page) line(text string) { p.add(block{kind: lineBlock, text: text}) }

func (p *page) printf(format string, args ...any) { p.hang("", fmt.Sprintf(format, args...)) }

// hang wraps text to the right of a label.
func (p *page) hang(label, text string) { p.wrap(label, width(label), text) }

func (p *page) wrap(first string, indent int, text string) {
	p.add(block{kind: paragraphBlock, first: first, indent: indent, text: text})
}

func (p *page) table(t table) { p.add(block{kind: tableBlock, table: t}) }

// place quotes a line of the source, if there is one.
func (p *page) place(first string, at record.Place) {
	if at.Line > 0 {
		p.add(block{kind: placeBlock, first: first, place: at})
	}
}
