package report

import "strings"

const gutter = "  "

// table lays out a column of names, then columns of figures, then perhaps one of words.
type table struct {
	rows  [][]string // an empty row is a gap
	words bool       // the last column is prose: set left, and wrapped
}

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

func (p *page) table(t table) {
	widths := t.widths()
	for _, row := range t.rows {
		if len(row) == 0 {
			p.gap()
			continue
		}
		line := row[0]
		if width(line) > widths[0] { // a long name gets a line to itself and is never cut
			name := strings.TrimLeft(line, " ")
			p.hang(strings.TrimSuffix(line, name), name)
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
		p.hang(line+gutter, prose)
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

// List lays out a title over names and what they mean.
func List(title string, entries [][2]string) string {
	var p page
	p.list(title, entries)
	return p.String()
}

// Paragraph wraps one piece of prose.
func Paragraph(text string) string {
	var p page
	p.hang("", text)
	return p.String()
}

func (p *page) list(title string, entries [][2]string) {
	if len(entries) == 0 {
		return
	}
	p.gap()
	p.line(title)
	t := table{words: true}
	for _, entry := range entries {
		t.add(gutter+strings.TrimSpace(entry[0]), entry[1])
	}
	p.table(t)
}

// Table lays out a column of names and columns of figures. The first row is the header.
func Table(rows [][]string) string {
	var p page
	p.table(table{rows: rows})
	return p.String()
}
