package report

import (
	"fmt"
	"strings"

	"github.com/swrun/swrun/record"
)

// resultView is the advice, the port or the campaign that a record was made for.
type resultView struct {
	ID, Title string
	Elements  []element
	Patch     []patchLine
	Verdicts  []verdictRow
	// RunTitle says which run the rest of the page is about.
	RunTitle string
}

// patchLine has the class "added", "removed", "hunk" or none.
type patchLine struct{ Class, Text string }

type verdictRow struct {
	Place                span
	Routine, Code, Words string
	Share                float64
	Ported, Folded       bool
}

func newResultView(r *record.Record, source *listings) *resultView {
	var p page
	var v resultView
	switch {
	case r.Campaign != nil:
		p.campaign(r)
		v = resultView{ID: "campaign", Title: "Fault injection", RunTitle: "The run with no fault"}
	case r.Porting != nil:
		p.port(r)
		v = resultView{ID: "port", Title: "The port", RunTitle: "The ported program"}
		v.Patch = patchLines(r.Porting.Patch)
		source = newListings(&record.Record{}) // its lines are those before the patch, and the listings' after
	case r.Advice != nil:
		p.advice(r, AdviceOptions{})
		v = resultView{ID: "advice", Title: "Advice", RunTitle: "The program as it is"}
	default:
		return nil
	}
	v.Elements = p.elements(source)
	for i, loop := range byShare(r.Port) {
		v.Verdicts = append(v.Verdicts, verdictRow{
			Place:   span{Clean(fmt.Sprintf("%s:%d", loop.File, loop.Line)), source.link(loop.File, loop.Line)},
			Routine: loop.Routine, Code: code(loop.Text), Words: verdictInWords(loop),
			Share: loop.Share, Ported: loop.Ported, Folded: i >= openRows,
		})
	}
	return &v
}

func patchLines(patch string) (lines []patchLine) {
	classes := map[byte]string{'+': "added", '-': "removed", '@': "hunk"}
	for line := range strings.Lines(patch) {
		lines = append(lines, patchLine{classes[line[0]], CleanLines(strings.TrimRight(line, "\r\n"))})
	}
	return lines
}
