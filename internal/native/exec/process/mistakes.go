package process

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

// mistake is what a check inside the program says of itself. plugin/checks writes it, in JSON.
type mistake struct {
	Kind finding.Kind
	finding.Position
	Variable string
	Write    bool
	Origin   [1]origin
}

// origin is where a variable comes from: its clause if it has one, or else its declaration.
type origin struct {
	Variable string
	finding.Position
	Clause    string // private, firstprivate, or default for a scalar that a target does not map
	Operation string // of the reduction that the construct makes in it, if any
}

// mistakes is what the program's own checks, and those of bounds, have reported so far.
type mistakes struct {
	seen  map[coreAt]bool
	first map[cause]check.Problem
}

// coreAt is a core at a description or a site.
type coreAt struct {
	core  *cg.Core
	place uint64
}

// cause tells one mistake from another.
type cause struct {
	kind     finding.Kind
	at       finding.Position
	variable string
	write    bool
}

func (m *mistakes) isNew(core *cg.Core, place uint64) bool {
	if m.seen == nil {
		m.seen, m.first = map[coreAt]bool{}, map[cause]check.Problem{}
	}
	known := m.seen[coreAt{core, place}]
	m.seen[coreAt{core, place}] = true
	return !known
}

// report folds a problem into the first that had the same cause.
func (m *mistakes) report(core *cg.Core, why cause, problem check.Problem) {
	if _, known := m.first[why]; !known {
		m.first[why] = problem
	}
	core.Check.Report(m.first[why])
}

func readOrigin(description uint64) (o origin) {
	_ = json.Unmarshal([]byte(String(description)), &o) // the plugin that wrote it belongs to this swrun
	return o
}

// collectMistakes reports what the program's own checks have logged. What follows from an injected fault is no mistake.
func (p *Process) collectMistakes() { p.reportMistakes(loader.TakeMistakes()) }

func (p *Process) coreOf(logged loader.Mistake) *cg.Core {
	if logged.Rank == finding.MPE {
		return p.Machine.MPE
	}
	return p.CPE(int(logged.Rank)).ownCore()
}

func (p *Process) isNewMistake(logged loader.Mistake) bool {
	return !p.mistakes.seen[coreAt{p.coreOf(logged), logged.Description}]
}

func (p *Process) reportMistakes(mistakes []loader.Mistake) {
	for _, logged := range mistakes {
		core := p.coreOf(logged)
		if p.Options.Faults == nil && p.mistakes.isNew(core, logged.Description) {
			p.reportMistake(core, logged)
		}
	}
}

func (p *Process) reportMistake(core *cg.Core, logged loader.Mistake) {
	var m mistake
	_ = json.Unmarshal([]byte(String(logged.Description)), &m) // as in readOrigin
	from, site := m.Origin[0], p.Site(m.Position)
	switch m.Kind {
	case finding.UnsetRead:
		from = p.originOfUnset(logged, from)
		why := cause{kind: m.Kind, at: cmp.Or(from.Position, m.Position), variable: from.Variable}
		p.mistakes.report(core, why, p.unsetRead(core, m, from))
	case finding.OutOfBounds:
		array := &memory.Allocation{Name: from.Variable, What: "a local array", Site: p.Site(from.Position)}
		p.reportOverrun(core, overrun{
			site: site, variable: strconv.Quote(m.Variable), write: m.Write,
			array: array, bytes: int64(logged.Bytes), offset: int64(logged.Address),
		})
	case finding.LostResult:
		core.Check.Report(p.lostResult(m, from))
	case finding.UnalignedVector:
		why := cause{kind: m.Kind, at: from.Position, variable: from.Variable}
		p.mistakes.report(core, why, check.Problem{
			Kind: m.Kind, Site: site, Warning: true,
			Message: fmt.Sprintf("%v moves a vector of %q, which swrun has aligned but the vendor's compiler may not",
				core, from.Variable),
			Notes: []check.Note{{Site: p.Site(from.Position), Message: "it is declared here"}},
			Fix: fmt.Sprintf("declare it with __attribute__((aligned(%d))) or, in Fortran, align(%[1]d); "+
				"or compile with -faddress_align=%[1]d", logged.Bytes),
		})
	}
}

// allocated stands for the clause of a block of the LDM heap.
const allocated = "ldm_malloc"

// originOfUnset prefers the variable at the value's address to the one that the line names, which may be an argument.
func (p *Process) originOfUnset(logged loader.Mistake, named origin) origin {
	if logged.Origin != 0 {
		found := readOrigin(logged.Origin)
		if found.Clause != "" || named.Clause == "" {
			return found
		}
	}
	if rank := int(logged.Rank); rank != finding.MPE && layout.LDMData(rank).Holds(logged.Address) {
		block := p.CPE(rank).pad().Find(memory.LDM + memory.Addr(layout.LDMOffset(logged.Address)))
		named = origin{Variable: named.Variable, Clause: allocated}
		if block != nil {
			named.Position = (*source)(p).Locate(block.Site)
		}
	}
	return named
}

func (p *Process) unsetRead(core *cg.Core, m mistake, from origin) check.Problem {
	name, what := cmp.Or(from.Variable, m.Variable), "a value"
	if name != "" {
		what = strconv.Quote(name)
	}
	if m.Variable != "" && m.Variable != name {
		what += fmt.Sprintf(", here called %q,", m.Variable)
	}
	problem := check.Problem{
		Kind: finding.UnsetRead, Site: p.Site(m.Position),
		Message: fmt.Sprintf("%v uses %s before anything has set it", core, what),
		Fix:     "set it first: on the chip it holds whatever was there before",
	}
	note := "it is declared here"
	switch {
	case from.Clause == allocated:
		note = "it is allocated here, and ldm_malloc clears nothing"
	case from.Clause != "":
		problem.Message += fmt.Sprintf(": private(%s) gives each thread a copy with no value", name)
		note = "it is private here"
		problem.Fix = fmt.Sprintf("write firstprivate(%s) in place of private(%[1]s) to start from its earlier value, "+
			"or set it inside the construct", name)
	}
	if from.Operation != "" {
		problem.Message += ", and throws the copy away"
		problem.Fix = fmt.Sprintf("write reduction(%s:%s) in place of private(%[2]s)", from.Operation, name)
	}
	if from.Line > 0 {
		problem.Notes = []check.Note{{Site: p.Site(from.Position), Message: note}}
	}
	return problem
}

func (p *Process) lostResult(m mistake, from origin) check.Problem {
	clause, note := from.Clause, fmt.Sprintf("%s(%s) makes the copy", from.Clause, m.Variable)
	fix := fmt.Sprintf("write reduction(%s:%s) in place of %s(%[2]s)", from.Operation, m.Variable, from.Clause)
	switch {
	case from.Clause == "default":
		clause, note = "firstprivate", "a scalar is firstprivate on a target that does not map it"
		fix = fmt.Sprintf("add map(tofrom: %s) to the target directive", m.Variable)
	case from.Operation == "":
		fix = fmt.Sprintf("drop %s(%s), and map it tofrom on the target directive", from.Clause, m.Variable)
	}
	return check.Problem{
		Kind: finding.LostResult, Site: p.Site(m.Position), Warning: true, Fix: fix,
		Message: fmt.Sprintf("this result goes into a %s copy of %q, which is thrown away at the end of the construct",
			clause, m.Variable),
		Notes: []check.Note{{Site: p.Site(from.Position), Message: note}},
	}
}
