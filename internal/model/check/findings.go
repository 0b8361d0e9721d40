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
	pair  accessPair
	stack []finding.Position
}

// Report records a finding, and the run goes on.
func (c *Core) Report(p Problem) { c.reportRace(p, accessPair{}) }

// reportRace is Report for a race on a variable, which is folded with the others on it.
func (c *Core) reportRace(p Problem, pair accessPair) {
	if p.Site == 0 {
		p.Site = c.subject.Here()
	}
	var other memory.Site
	if len(p.Notes) > 0 {
		other = p.Notes[0].Site
	}
	m := c.monitor
	index := pair != (accessPair{}) && m.use(p.Site).Value == SIMDIndex && m.use(other).Value == SIMDIndex
	if index || c.repeats(p.Kind, p.Site, other, p.Warning) {
		return
	}
	r := &report{Problem: p, other: other, cores: []*Core{c}, pair: pair}
	if c.subject.Stack != nil {
		r.stack = c.subject.Stack(p.Site)
	}
	c.group.reports, c.group.news = append(c.group.reports, r), true
	if !m.racing {
		m.announce()
	}
}

// ReportAfterRun records a finding that several cores share, once they have stopped.
func (m *Monitor) ReportAfterRun(p Problem, cores ...*Core) {
	g := cores[0].group
	g.reports = append(g.reports, &report{Problem: p, cores: cores})
}

// repeats folds a finding into an earlier one between the same two sites, if there is one.
// An error is never folded into a warning, such as that for the load of a[n] += 1.
func (c *Core) repeats(kind finding.Kind, site, other memory.Site, warning bool) bool {
	for _, r := range c.group.reports {
		sameSites := r.Site == site && r.other == other || r.Site == other && r.other == site
		if r.Kind == kind && sameSites && (warning || !r.Warning) {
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

// Findings lists what the run found, one finding for each mistake.
func (m *Monitor) Findings() []finding.Finding {
	mistakes := m.mistakes()
	findings := make([]finding.Finding, len(mistakes))
	for i, k := range mistakes {
		findings[i] = m.finding(k.reports[0])
		findings[i].Cores = k.cores()
		m.explain(k, &findings[i])
	}
	return withoutEchoes(findings)
}

func (m *Monitor) finding(r *report) finding.Finding {
	first := r.cores[0].subject
	f := finding.Finding{
		Kind: r.Kind, Severity: finding.Error, Message: r.Message, Fix: r.Fix,
		Position: m.Locate(r.Site), CPE: first.ID, Group: first.Group, Stack: r.stack, Continued: r.Continues,
	}
	if r.Warning || r.Kind == finding.LDMLeak || r.Kind == finding.LatentRace ||
		slices.Contains(m.setup.Allow, r.Kind) {
		f.Severity = finding.Warning
	}
	for _, note := range r.Notes {
		f.Notes = append(f.Notes, finding.Note{Message: note.Message, Position: m.Locate(note.Site)})
	}
	return f
}

// announce tells Found of what is new. The groups must not be running apart.
func (m *Monitor) announce() {
	news := false
	for _, g := range m.groups {
		news, g.news = news || g.news, false
	}
	if !news || m.Found == nil {
		return
	}
	for _, f := range m.Findings() {
		key := mistakeKey{kind: f.Kind, here: f.Position}
		if !m.announced[key] && (!f.Kind.Stops() || f.Continued || f.Severity == finding.Warning) {
			m.announced[key] = true
			m.Found(f)
		}
	}
}

// Limit notes that a check has had to leave something out, in a sentence for the user.
func (c *Core) Limit(text string) {
	if !slices.Contains(c.group.limits, text) {
		c.group.limits = append(c.group.limits, text)
	}
}

// ManyTasks is the Limit of a run with very many tasks.
const ManyTasks = "There were so many tasks that the race check kept only part of their history, " +
	"so it may have missed a race. A smaller problem is checked in full."

// Limits lists what the checks have had to leave out.
func (m *Monitor) Limits() (limits []string) {
	for _, g := range m.groups {
		limits = append(limits, g.limits...)
		if g.own.Forgot() {
			limits = append(limits, ManyTasks)
		}
	}
	slices.Sort(limits)
	return slices.Compact(limits)
}

// Locate turns a site, which may be zero, into a file and line.
func (m *Monitor) Locate(site memory.Site) finding.Position {
	if site == 0 {
		return finding.Position{}
	}
	return m.setup.Source.Locate(site)
}
