package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
)

// title says what ran and how, and at once if its figures are not to be trusted.
func (p *page) title(r *record.Record) {
	p.wrap("", len(gutter), describe(r))
	if flags := builtWith(r); flags != "" {
		p.printf("%s", flags)
	}
	for _, caution := range cautions(r) {
		p.printf("%s", caution)
	}
}

func describe(r *record.Record) string {
	if r.Settings == nil {
		return r.Target + " on the " + r.Chip
	}
	return fmt.Sprintf("%s on the %s: %s", workloadOf(r.Target, r.Settings), r.Chip, setUp(r.Settings))
}

func builtWith(r *record.Record) string {
	if r.Settings == nil || r.Settings.Flags == "" {
		return ""
	}
	return "Built with " + r.Settings.Flags + ", and on the MPE with any prefetch that -O3 would add."
}

func cautions(r *record.Record) (all []string) {
	switch {
	case r.Errors() > 0:
		all = append(all,
			"FAILED with "+Count(r.Errors(), "error")+". Mend the program before you trust these figures.")
	case r.Wrong():
		all = append(all, "FAILED: the result is wrong. Mend the program before you trust these figures.")
	case r.Status != 0 && !r.Stopped:
		all = append(all, fmt.Sprintf("The program exited with status %d, so it may not have done its work.", r.Status))
	}
	if r.Stopped {
		all = append(all, "The run stopped early, and the figures cover only what ran.")
	}
	if r.Stopped && r.Steady == nil && len(r.Kernels) > 0 && !records.Halted(r) {
		all = append(all, "They include the set-up. For those of a time step, let it run into its third.")
	}
	return all
}

func workloadOf(target string, s *record.Settings) string {
	var details []string
	if s.Size != "" {
		details = append(details, s.Size)
	}
	details = append(details, assignments(s.Options)...)
	if len(details) == 0 {
		return target
	}
	return target + " (" + strings.Join(details, ", ") + ")"
}

func setUp(s *record.Settings) string {
	details := []string{Count(s.CPEs, "CPE"), "no cache"}
	if s.Groups > 1 {
		details[0] = Count(s.Groups, "group") + " of " + details[0]
	}
	if s.Ranks > 1 {
		details[0] = Count(s.Ranks, "rank") + " of " + details[0]
	}
	if s.CacheKB > 0 {
		details[1] = strconv.Itoa(s.CacheKB) + " KB cache"
	}
	if s.Stack == "main" {
		details = append(details, "stacks in main memory")
	}
	return strings.Join(append(details, assignments(s.Parameters)...), ", ")
}

func assignments[T any](values map[string]T) []string {
	var all []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		all = append(all, fmt.Sprintf("%s=%v", key, values[key]))
	}
	return all
}

// closing is what follows the tables in every report.
func (p *page) closing(r *record.Record) {
	p.mpi(r)
	p.notes(r)
	p.warnings(r)
}

func (p *page) notes(r *record.Record) {
	p.table(hotLoops(r.Loops))
	p.unpriced(r.Unpriced)
	if l := r.Launch; l != nil {
		p.printf("A launch takes %s through the task server, %s as a fresh spawn.",
			Duration(l.ServerSeconds), Duration(l.SpawnSeconds))
	}
	if len(r.Assumed) > 0 && r.Range == nil {
		p.printf("Assumed, not measured: times of %s.%s", strings.Join(r.Assumed, ", "), seeRange(r))
	}
	p.unserved(r)
	p.checks(r.Checks)
	var metrics [][2]string
	for _, name := range slices.Sorted(maps.Keys(r.Metrics)) {
		metrics = append(metrics, [2]string{name, fmt.Sprintf("%.7g", r.Metrics[name])})
	}
	p.list("Metrics", metrics)
	p.perCPE(r.PerCPE)
}

func (p *page) warnings(r *record.Record) {
	p.gap()
	for _, why := range r.Unrepeatable {
		p.wrap("", len(gutter), "Another run may give other figures: "+why+".")
	}
	for _, warning := range r.Warnings {
		p.hang("Warning: ", warning)
	}
}

// perCPE lays figures out as the CPEs lie, eight to a row.
func (p *page) perCPE(series map[string][]float64) {
	for _, name := range slices.Sorted(maps.Keys(series)) {
		var t table
		for first := 0; first < len(series[name]); first += 8 {
			row := []string{gutter + strconv.Itoa(first)}
			for _, value := range series[name][first:min(first+8, len(series[name]))] {
				if name == "seconds" {
					row = append(row, Duration(value))
				} else {
					row = append(row, fmt.Sprintf("%.6g", value))
				}
			}
			t.add(row...)
		}
		p.gap()
		p.printf("Each CPE's %s, from the one on the left", name)
		p.table(t)
	}
}

// checks gives a failed check with its detail, and only names those that passed.
func (p *page) checks(checks []record.Check) {
	var passed []string
	p.gap()
	for _, c := range checks {
		if c.Passed {
			passed = append(passed, c.Name)
		} else {
			p.wrap("", len(gutter), "Check FAILED: "+c.Name+": "+c.Detail)
		}
	}
	if len(passed) > 0 {
		p.wrap("", len(gutter), Count(len(passed), "check")+" passed: "+strings.Join(passed, "; ")+".")
	}
}
