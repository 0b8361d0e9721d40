package check

import (
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/finding"
)

// Problem is a finding whose places are still sites. Code that does not know
// which core it is on may panic with one, which stops the machine.
type Problem struct {
	Kind    finding.Kind
	Site    memory.Site // where the core is now, if zero
	Message string
	Fix     string
	Notes   []Note
	// Warning says that it does not fail the run, and Continues that it does not halt it, whatever its kind.
	Warning, Continues bool
}

// Note points at another party to a Problem.
type Note struct {
	Site    memory.Site
	Message string
}

// report is a problem with the cores that had it.
type report struct {
	Problem
	other memory.Site
	cores []*Core
}

// Report records a finding, and the run goes on.
func (c *Core) Report(p Problem) {
	if p.Site == 0 {
		p.Site = c.subject.Here()
	}
	var other memory.Site
	if len(p.Notes) > 0 {
		other = p.Notes[0].Site
	}
	if !c.repeats(p.Kind, p.Site, other) {
		c.group.reports = append(c.group.reports, &report{p, other, []*Core{c}})
	}
}

// ReportAfterRun records a finding that several cores share, once they have stopped.
func (m *Monitor) ReportAfterRun(p Problem, cores ...*Core) {
	g := cores[0].group
	g.reports = append(g.reports, &report{Problem: p, cores: cores})
}

// repeats folds a finding into an earlier one between the same two sites, if there is one.
func (c *Core) repeats(kind finding.Kind, site, other memory.Site) bool {
	for _, r := range c.group.reports {
		if r.Kind == kind && (r.Site == site && r.other == other || r.Site == other && r.other == site) {
			r.include(c)
			return true
		}
	}
	return false
}

func (r *report) include(c *Core) {
	if !slices.Contains(r.cores, c) {
		r.cores = append(r.cores, c)
	}
}

// Findings lists what the run found, one finding for each kind and pair of source lines.
func (m *Monitor) Findings() []finding.Finding {
	type key struct {
		kind        finding.Kind
		here, there finding.Position
	}
	var folded []*report
	seen := map[key]*report{}
	for _, g := range m.groups {
		for _, r := range g.reports {
			here, there := m.Locate(r.Site), m.Locate(r.other)
			first := seen[key{r.Kind, here, there}]
			if first == nil {
				first = &report{Problem: r.Problem}
				seen[key{r.Kind, here, there}], seen[key{r.Kind, there, here}] = first, first
				folded = append(folded, first)
			}
			if first.Warning && !r.Warning {
				first.Problem = r.Problem
			}
			for _, c := range r.cores {
				first.include(c)
			}
		}
	}
	findings := make([]finding.Finding, len(folded))
	for i, r := range folded {
		findings[i] = m.finding(r)
	}
	return withoutEchoes(findings)
}

func (m *Monitor) finding(r *report) finding.Finding {
	first := r.cores[0].subject
	f := finding.Finding{
		Kind: r.Kind, Severity: finding.Error, Message: r.Message, Fix: r.Fix,
		Position: m.Locate(r.Site), CPE: first.ID, Group: first.Group, Cores: len(r.cores), Continued: r.Continues,
	}
	if r.Warning || r.Kind == finding.LDMLeak || slices.Contains(m.setup.Allow, r.Kind) {
		f.Severity = finding.Warning
	}
	for _, note := range r.Notes {
		f.Notes = append(f.Notes, finding.Note{Message: note.Message, Position: m.Locate(note.Site)})
	}
	return f
}

// Locate turns a site, which may be zero, into a file and line.
func (m *Monitor) Locate(site memory.Site) finding.Position {
	if site == 0 {
		return finding.Position{}
	}
	return m.setup.Source.Locate(site)
}
