package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/swrun/swrun/record"
)

const mostNamedCalls = 12

func hotLoops(loops []record.Loop) table {
	t := table{words: true}
	if len(loops) == 0 {
		return t
	}
	t.add("Hot loop", "On", "Trips", "Cycles a trip", "Priced as")
	for _, l := range loops {
		priced := "scalars"
		if l.Lanes > 1 {
			priced = fmt.Sprintf("vectors of %d", l.Lanes)
		}
		t.add(fmt.Sprintf("%s:%d",
			l.File, l.Line), l.Core, strconv.FormatInt(l.Trips, 10), figure(float64(l.Cycles)/float64(l.Trips)), priced)
	}
	t.add()
	return t
}

func (p *page) unpriced(calls []record.Call) {
	if len(calls) > 0 {
		p.wrap("", len(gutter), "Library calls that are not priced, "+
			"so that the serial share looks smaller than it is: "+callList(calls)+".")
		p.gap()
	}
}

func callList(calls []record.Call) string {
	var names []string
	for _, c := range calls[:min(len(calls), mostNamedCalls)] {
		names = append(names, fmt.Sprintf("%s (%d)", c.Name, c.Calls))
	}
	if more := len(calls) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more in the record", more))
	}
	return strings.Join(names, ", ")
}
