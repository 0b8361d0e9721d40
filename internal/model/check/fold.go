package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/finding"
)

// One mistake makes many reports: one for each core group, and for each pair of
// accesses. They are folded by their lines, a compiled program's races by their
// variable, and the variables that a directive's clauses would mend by that directive.

// accessPair says which sides of a race write. It is zero in any other report.
type accessPair struct{ laterWrites, earlierWrites bool }

// mistake is the reports that make one finding. The first speaks for them.
type mistake struct {
	reports []*report
	// use is that of the variable which they race on, if it is known.
	use Use
	// more holds the other variables of the same directive.
	more []*mistake
}

type mistakeKey struct {
	kind        finding.Kind
	here, there finding.Position
	variable    Use
	fix         string // of a stale cache, which says whose flush is missing
}

// variableOf is what a race is on. The side with a clause knows best, and after that one that writes.
// A transfer names no variable.
func (m *Monitor) variableOf(r *report) Use {
	if r.pair == (accessPair{}) {
		return Use{}
	}
	first, second := m.use(r.Site), m.use(r.other)
	secondIsBetter := first.Clause == "" && (second.Clause != "" || !r.pair.laterWrites)
	if first.Variable == "" || second.Variable != "" && secondIsBetter {
		first = second
	}
	first.Value = ""
	return first
}

// staleVariable is what a stale cache holds, if the report is of one.
func (m *Monitor) staleVariable(r *report) Use {
	if r.Kind != finding.StaleCache {
		return Use{}
	}
	use := m.use(r.Site)
	if use.Variable == "" {
		use = m.use(r.other)
	}
	use.Value = ""
	return use
}

func (m *Monitor) mistakes() (all []*mistake) {
	seen := map[mistakeKey]*mistake{}
	for _, g := range m.groups {
		for _, r := range g.reports {
			kind, use := r.Kind, m.variableOf(r)
			if kind == finding.LatentRace {
				kind = finding.DataRace
			}
			key := mistakeKey{kind: kind, here: m.Locate(r.Site), there: m.Locate(r.other)}
			if use.Variable != "" {
				key = mistakeKey{kind: kind, variable: use}
			}
			if stale := m.staleVariable(r); stale.Variable != "" {
				key = mistakeKey{kind: kind, variable: stale, fix: r.Fix}
			}
			if seen[key] == nil {
				all = append(all, &mistake{use: use})
				seen[key] = all[len(all)-1]
				seen[mistakeKey{kind, key.there, key.here, key.variable, key.fix}] = seen[key]
			}
			seen[key].add(r)
		}
	}
	return m.byDirective(all)
}

// add lets a race that happened stand for those that could have, and an error for warnings.
func (k *mistake) add(r *report) {
	switch {
	case len(k.reports) > 0 && k.reports[0].Warning && !r.Warning:
		k.reports = slices.Insert(k.reports, 0, r)
	case len(k.reports) == 0 || k.reports[0].Kind == r.Kind:
		k.reports = append(k.reports, r)
	case r.Kind == finding.DataRace:
		k.reports = []*report{r}
	}
}

func (m *Monitor) byDirective(all []*mistake) []*mistake {
	first := map[mistakeKey]*mistake{}
	return slices.DeleteFunc(all, func(k *mistake) bool {
		if k.use.Clause == "" || k.use.Clause == "atomic" || m.storesOneValue(k) {
			return false
		}
		key := mistakeKey{kind: k.reports[0].Kind, here: k.use.Directive}
		if first[key] == nil {
			first[key] = k
			return false
		}
		first[key].more = append(first[key].more, k)
		return true
	})
}

// storesOneValue reports whether several cores store, and all the same value.
func (m *Monitor) storesOneValue(k *mistake) bool {
	values, several := map[string]bool{}, false
	note := func(site memory.Site, writes bool) {
		if writes {
			values[m.valueAt(site)] = true
		}
	}
	for _, r := range k.reports {
		note(r.Site, r.pair.laterWrites)
		note(r.other, r.pair.earlierWrites)
		several = several || r.pair.laterWrites && r.pair.earlierWrites
	}
	return several && len(values) == 1 && !values[""]
}

func (k *mistake) cores() int {
	var all report
	for _, part := range append([]*mistake{k}, k.more...) {
		for _, r := range part.reports {
			for _, c := range r.cores {
				all.include(c)
			}
		}
	}
	return len(all.cores)
}

// explain adds what the reports together say of a race.
func (m *Monitor) explain(k *mistake, f *finding.Finding) {
	if m.storesOneValue(k) {
		f.Severity = finding.Warning
		f.Message += "; all of them store the same value"
	}
	for _, other := range k.more {
		r := other.reports[0]
		f.Notes = append(f.Notes, finding.Note{
			Message: fmt.Sprintf("%q is shared in the same way", other.use.Variable), Position: m.Locate(r.Site),
		})
	}
	at := k.use.Directive
	switch k.use.Clause {
	case "":
	case "atomic":
		f.Fix = fmt.Sprintf("make the update of %s an omp atomic, or give the directive at %s:%d a reduction over it",
			k.use.Variable, at.File, at.Line)
	default:
		f.Fix = fmt.Sprintf("add %s to the directive at %s:%d", k.clauses(), at.File, at.Line)
	}
}

func (k *mistake) clauses() string {
	var openings, clauses []string
	variables := map[string][]string{}
	for _, part := range append([]*mistake{k}, k.more...) {
		opening := "reduction(" + part.use.Clause + ":"
		if strings.HasSuffix(part.use.Clause, "private") {
			opening = part.use.Clause + "("
		}
		if variables[opening] == nil {
			openings = append(openings, opening)
		}
		variables[opening] = append(variables[opening], part.use.Variable)
	}
	slices.SortFunc(openings, cmp.Compare)
	for _, opening := range openings {
		slices.Sort(variables[opening])
		clauses = append(clauses, opening+strings.Join(variables[opening], ", ")+")")
	}
	return strings.Join(clauses, " ")
}
