// Package report lays a run record out for a terminal, within 80 columns, or as
// a web page, a spreadsheet or a profile.
package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

const columns = 80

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

// page collects a report. Every line passes through Clean.
type page struct {
	text     strings.Builder
	wantsGap bool
}

func (p *page) String() string { return p.text.String() }

// gap leaves one empty line, if anything stands both before and after it.
func (p *page) gap() { p.wantsGap = p.text.Len() > 0 }

func (p *page) line(text string) {
	if p.wantsGap {
		p.text.WriteByte('\n')
		p.wantsGap = false
	}
	p.text.WriteString(strings.TrimRight(Clean(text), " ") + "\n")
}

func (p *page) printf(format string, args ...any) { p.hang("", fmt.Sprintf(format, args...)) }

// hang wraps text to the right of a label.
func (p *page) hang(label, text string) { p.wrap(label, width(label), text) }

// wrap breaks text between words. A word is never cut, so that a path can be copied.
func (p *page) wrap(first string, indent int, text string) {
	line, space := first, ""
	for word := range strings.FieldsSeq(text) {
		if width(line+space+word) > columns && width(line) > indent {
			p.line(line)
			line, space = strings.Repeat(" ", indent), ""
		}
		line, space = line+space+word, " "
	}
	p.line(line)
}

// width counts the cells that text takes once it is clean.
func width(text string) int { return uniseg.StringWidth(Clean(text)) }

func padding(text string, to int) string { return strings.Repeat(" ", max(0, to-width(text))) }
