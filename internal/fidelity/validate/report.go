package validate

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/record"
)

// Heading says what a set is, and who measured it.
func (s Set) Heading() string {
	heading := fmt.Sprintf("%s on the %s, in %s (%s)", s.Title, s.Chip, s.Unit, s.Name)
	if s.Credit != "" {
		heading += ". Measured by " + s.Credit
	}
	return heading
}

func (r Result) rows() [][]string {
	rows := [][]string{{"Case", "Bytes", "Measured", "Simulated", "Error"}}
	for i, p := range r.Points {
		bytes := "-"
		if p.Bytes > 0 {
			bytes = strconv.Itoa(p.Bytes)
		}
		rows = append(rows, []string{
			p.Case, bytes, figure(p.Measured), figure(r.Simulated[i]), fmt.Sprintf("%+.1f%%", 100*r.Error(i)),
		})
	}
	return rows
}

func figure(x float64) string {
	if x >= 100 {
		return fmt.Sprintf("%.1f", x)
	}
	return fmt.Sprintf("%.4g", x)
}

func summaryRows(results []Result) [][]string {
	row := func(name string, s Summary) []string {
		return []string{
			name, strconv.Itoa(s.Points), report.Percent(s.Mean), report.Percent(s.Median), report.Percent(s.Max),
		}
	}
	rows := [][]string{{"Set", "Points", "Mean error", "Median", "Largest"}}
	for _, r := range results {
		rows = append(rows, row(r.Title+", "+r.Chip, Summarise(r)))
	}
	return append(rows, row("All", Summarise(results...)))
}

// Text lays out every point, and ends with the errors of each set.
func Text(results []Result) string {
	var out strings.Builder
	for _, r := range results {
		fmt.Fprintf(&out, "%s\n%s\n", report.Paragraph(r.Heading()), report.Table(r.rows()))
	}
	return out.String() + report.Table(summaryRows(results))
}

// Record holds the errors as metrics: over all points, and for each set.
func Record(results []Result) *record.Record {
	all := Summarise(results...)
	r := &record.Record{
		Format: record.Format, Chip: results[0].Chip, Target: "validate",
		Metrics: map[string]float64{"mean_error": all.Mean, "max_error": all.Max, "points": float64(all.Points)},
	}
	for _, result := range results {
		name, s := strings.TrimSuffix(result.Name, ".csv"), Summarise(result)
		r.Metrics[name+".mean_error"], r.Metrics[name+".max_error"] = s.Mean, s.Max
	}
	return r
}
