package report

import (
	"fmt"
	"strings"
)

// element is a block of a report as the web page shows it.
type element struct {
	// Kind is "text", "code" or "table".
	Kind string
	// Label hangs to the left of the text, and Code follows it. Indent is in letters.
	Label, Code string
	Indent      int
	Text        []span
	Rows        []tableRow
	AfterGap    bool
}

// span is a piece of text, and the anchor of the source line that it names, if any.
type span struct{ Text, Anchor string }

type tableRow struct {
	IsHeader bool
	Cells    []tableCell
}

type tableCell struct {
	Text    []span
	IsWords bool
}

// elements lays a page out for the web. Places in the text become links to the listings.
func (p *page) elements(source *listings) (all []element) {
	afterGap := false
	for _, b := range p.blocks {
		e := element{
			Kind: "text", Label: Clean(strings.TrimSpace(b.first)), Indent: indentOf(b.first), AfterGap: afterGap,
		}
		switch b.kind {
		case gapBlock:
			afterGap = true
			continue
		case lineBlock:
			e.Indent, e.Text = indentOf(b.text), source.spans(strings.TrimSpace(b.text))
			if e.Indent > 0 {
				e.Kind = "code"
			}
		case paragraphBlock:
			e.Text = source.spans(strings.TrimSpace(b.text))
		case placeBlock:
			e.Text, e.Code = source.spans(fmt.Sprintf("%s:%d", b.place.File, b.place.Line)), code(b.place.Text)
		case tableBlock:
			e.Kind, e.Rows = "table", tableRows(b.table, source)
		}
		if e.Text != nil || e.Rows != nil {
			all, afterGap = append(all, e), false
		}
	}
	return all
}

func indentOf(text string) int { return len(text) - len(strings.TrimLeft(text, " ")) }

// tableRows takes the first row after a gap for a header, if it has no figure.
func tableRows(t table, source *listings) (rows []tableRow) {
	last, mayBeHeader := len(t.widths())-1, true
	for _, cells := range t.rows {
		if len(cells) == 0 {
			mayBeHeader = true
			continue
		}
		row := tableRow{IsHeader: mayBeHeader && len(cells) > 1 && !strings.ContainsAny(cells[1], "0123456789")}
		for i, text := range cells {
			isWords := i == 0 || t.words && i == last
			row.Cells = append(row.Cells, tableCell{source.spans(strings.TrimSpace(text)), isWords})
		}
		rows, mayBeHeader = append(rows, row), false
	}
	return rows
}
