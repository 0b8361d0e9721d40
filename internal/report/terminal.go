package report

import (
	"fmt"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/swrun/swrun/record"
)

const (
	columns = 80
	gutter  = "  "
)

// terminal lays a page out as text. Every line passes through Clean.
type terminal struct {
	text     strings.Builder
	wantsGap bool
}

func (p *page) String() string {
	var out terminal
	for _, b := range p.blocks {
		switch b.kind {
		case gapBlock:
			out.gap()
		case lineBlock:
			out.line(b.text)
		case paragraphBlock:
			out.wrap(b.first, b.indent, b.text)
		case tableBlock:
			out.table(b.table)
		case placeBlock:
			out.place(b.first, b.place)
		}
	}
	return out.text.String()
}

func (out *terminal) gap() { out.wantsGap = out.text.Len() > 0 }

func (out *terminal) line(text string) {
	if out.wantsGap {
		out.text.WriteByte('\n')
		out.wantsGap = false
	}
	out.text.WriteString(strings.TrimRight(Clean(text), " ") + "\n")
}

func (out *terminal) hang(label, text string) { out.wrap(label, width(label), text) }

// wrap breaks text between words. A word is never cut, so that a path can be copied.
func (out *terminal) wrap(first string, indent int, text string) {
	line, space := first, ""
	for word := range strings.FieldsSeq(text) {
		for _, part := range breakable(word) {
			if width(line+space+part) > columns && width(line) > indent {
				out.line(line)
				line, space = strings.Repeat(" ", indent), ""
			}
			line, space = line+space+part, ""
		}
		space = " "
	}
	out.line(line)
}

// breakable splits a Chinese sentence, which has no spaces, where a line may end. It leaves other words whole.
func breakable(word string) (parts []string) {
	if !strings.ContainsAny(word, "，。：；、") {
		return []string{word}
	}
	for state := -1; word != ""; {
		var part string
		part, word, _, state = uniseg.FirstLineSegmentInString(word, state)
		parts = append(parts, part)
	}
	return parts
}

func (out *terminal) table(t table) {
	widths := t.widths()
	for _, row := range t.rows {
		if len(row) == 0 {
			out.gap()
			continue
		}
		line := row[0]
		if width(line) > widths[0] { // a long name gets a line to itself and is never cut
			name := strings.TrimLeft(line, " ")
			out.hang(strings.TrimSuffix(line, name), name)
			line = ""
		}
		line += padding(line, widths[0])
		prose := ""
		for i := 1; i < len(row); i++ {
			if t.words && i == len(widths)-1 {
				prose = row[i]
			} else {
				line += gutter + padding(row[i], widths[i]) + row[i]
			}
		}
		out.hang(line+gutter, prose)
	}
}

func (t *table) widths() []int {
	var widths []int
	for _, row := range t.rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], width(cell))
		}
	}
	if len(widths) == 0 {
		return nil
	}
	room := columns
	for _, w := range widths[1:] {
		room -= len(gutter) + min(w, columns/2)
	}
	widths[0] = max(0, min(widths[0], room))
	return widths
}

// place quotes as much of a line as fits beside its position, or under it.
func (out *terminal) place(indent string, at record.Place) {
	position := fmt.Sprintf("%s%s:%d", indent, at.File, at.Line)
	text := strings.Join(strings.Fields(at.Text), " ")
	if width(position)+len(gutter)+width(text) > columns && width(position) > columns/2 {
		out.line(position)
		position = indent
	}
	line := []rune(position + gutter + text)
	if width(string(line)) > columns {
		for width(string(line)) > columns-len("...") {
			line = line[:len(line)-1]
		}
		line = append(line, []rune("...")...)
	}
	out.line(string(line))
}

// width counts the cells that text takes once it is clean.
func width(text string) int { return uniseg.StringWidth(Clean(text)) }

func padding(text string, to int) string { return strings.Repeat(" ", max(0, to-width(text))) }
