package source

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// mostTeams is how many SWGOMP has: one for each row of CPEs.
const mostTeams = 8

var asksForCoreID = regexp.MustCompile(`(?i)\bget_coreid\s*\(`)

// Unserved names what SWGOMP 0.2.0 does not serve in the target region whose directive stands in a line.
func (f *File) Unserved(line int) (all []string) {
	at := slices.IndexFunc(f.statements, func(s statement) bool {
		return s.is("target") && s.first <= line && line <= s.last
	})
	if at < 0 {
		return nil
	}
	last, forks := f.endOfRegion(at), false
	for _, s := range f.statements[at:] {
		if s.directive && s.first <= last {
			all = append(all, f.unservedIn(s)...)
			forks = forks || strings.Contains(s.skeleton(), "parallel") || strings.Contains(s.skeleton(), "teams")
		}
	}
	if !forks && slices.ContainsFunc(f.lines[line-1:min(last, len(f.lines))], asksForCoreID.MatchString) {
		all = append(all, "get_coreid in a bare target, which it runs on one CPE")
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (f *File) endOfRegion(at int) int {
	s := f.statements[at]
	if !f.fortran {
		return f.lineAt(f.endOfStatement(f.starts[s.last]) - 1)
	}
	for _, next := range f.statements[at+1:] {
		if next.is("end target") {
			return next.last
		}
		if next.is("target") {
			break
		}
	}
	if at+1 < len(f.statements) && doStatement.MatchString(f.statements[at+1].skeleton()) {
		if end, _ := f.endOfDo(at + 1); end >= 0 {
			return f.statements[end].last
		}
	}
	return s.last
}

func (f *File) unservedIn(s statement) (all []string) {
	clauses := words(s.text)
	hasTeams := slices.ContainsFunc(clauses, func(word string) bool { return strings.EqualFold(word, "teams") })
	for _, clause := range clauses {
		name, argument := clauseOf(clause)
		teams, _ := strconv.Atoi(argument) // a variable's value is not known here
		switch {
		case name == "reduction" && f.namesArray(argument[strings.Index(argument, ":")+1:]):
			all = append(all, "a reduction over an array")
		case name == "reduction" && hasTeams:
			all = append(all, "a reduction across teams")
		case name == "num_teams" && teams > mostTeams:
			all = append(all, "more than 8 teams")
		case (name == "nowait" || name == "depend") && (s.is("target") || s.is("end target")):
			all = append(all, name+" on a target region, which it ignores")
		}
	}
	return all
}

func (f *File) namesArray(list string) bool {
	if strings.ContainsAny(list, "([") {
		return true
	}
	names := `\b(?:` + strings.Join(identifier.FindAllString(list, -1), "|") + `)\s*`
	if !f.fortran {
		return regexp.MustCompile(names + `\[`).MatchString(f.code)
	}
	subscripted := regexp.MustCompile(`(?i)` + names + `\(`)
	return slices.ContainsFunc(f.statements, func(s statement) bool {
		return !s.directive && subscripted.MatchString(s.text)
	})
}
