package report

import "strings"

// table lays out a column of names, then columns of figures, then perhaps one of words.
type table struct {
	rows  [][]string // an empty row is a gap
	words bool       // the last column is prose: set left, and wrapped
}

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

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
