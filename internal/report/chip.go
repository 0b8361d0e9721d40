package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/swrun/swrun/sim/chip"
)

// Chip lists a chip's parameters, and then the sources that they cite by number.
func Chip(c *chip.Chip) string {
	var sources []string
	var t table
	t.add("Parameter", "Value", "Unit", "Confidence", "Range", "Source")
	section := ""
	for _, p := range c.Parameters() {
		if name, _, _ := strings.Cut(p.Key, "."); name != section {
			section = name
			t.add()
		}
		if !slices.Contains(sources, p.Source) {
			sources = append(sources, p.Source)
		}
		plausible := ""
		if p.Range != (chip.Range{}) {
			plausible = fmt.Sprintf("%.6g-%.6g", p.Range.Low, p.Range.High)
		}
		t.add(p.Key, p.Text(), p.Unit, string(p.Confidence), plausible, citation(slices.Index(sources, p.Source)))
	}
	var cited [][2]string
	for i, source := range sources {
		cited = append(cited, [2]string{citation(i), source})
	}
	var p page
	p.line(c.Name)
	p.gap()
	p.table(t)
	p.list("Sources", cited)
	return p.String()
}

func citation(index int) string { return "[" + strconv.Itoa(index+1) + "]" }
