package cg

import (
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/finding"
)

// Problem is a finding whose places are still sites. Code that does not know
// which core it is on may panic with one, which amounts to Fail.
type Problem struct {
	Kind    finding.Kind
	Site    memory.Site // where the core is now, if zero
	Message string
	Fix     string
	Notes   []Note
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
func (c *Core) Report(p Problem) { c.group.add(c, p) }

// Fail records a finding and stops the machine, as a hardware fault does. It does not return.
func (c *Core) Fail(p Problem) {
	c.Sync()
	c.group.fail(c, p)
	c.suspend()
}

func (g *Group) fail(c *Core, p Problem) {
	g.add(c, p)
	g.failed = true
	g.timeline.Schedule(c.slot, g.timeline.Now())
	g.timeline.Pause()
}

func (g *Group) add(c *Core, p Problem) {
	if p.Site == 0 {
		p.Site = g.machine.Config.Source.Here(c)
	}
	var other memory.Site
	if len(p.Notes) > 0 {
		other = p.Notes[0].Site
	}
	if !g.repeats(c, p.Kind, p.Site, other) {
		g.reports = append(g.reports, &report{p, other, []*Core{c}})
	}
}

// repeats folds a finding into an earlier one between the same two sites, if there is one.
func (g *Group) repeats(c *Core, kind finding.Kind, site, other memory.Site) bool {
	for _, r := range g.reports {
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
func (m *Machine) Findings() []finding.Finding {
	type key struct {
		kind        finding.Kind
		here, there finding.Position
	}
	var folded []*report
	seen := map[key]*report{}
	for _, g := range m.Groups {
		for _, r := range g.reports {
			here, there := m.locate(r.Site), m.locate(r.other)
			first := seen[key{r.Kind, here, there}]
			if first == nil {
				first = &report{Problem: r.Problem}
				seen[key{r.Kind, here, there}], seen[key{r.Kind, there, here}] = first, first
				folded = append(folded, first)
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
	return findings
}

func (m *Machine) finding(r *report) finding.Finding {
	f := finding.Finding{
		Kind: r.Kind, Severity: finding.Error, Message: r.Message, Fix: r.Fix,
		Position: m.locate(r.Site), CPE: r.cores[0].ID, Group: r.cores[0].group.ID, Cores: len(r.cores),
	}
	if r.Kind == finding.LDMLeak || slices.Contains(m.Config.Allow, r.Kind) {
		f.Severity = finding.Warning
	}
	for _, note := range r.Notes {
		f.Notes = append(f.Notes, finding.Note{Message: note.Message, Position: m.locate(note.Site)})
	}
	return f
}

func (m *Machine) locate(site memory.Site) finding.Position {
	if site == 0 {
		return finding.Position{}
	}
	return m.Config.Source.Locate(site)
}
