package source

import (
	"slices"
	"strings"

	"github.com/swrun/swrun/record"
)

// forHostOnly lists the clauses that were chosen for a few threads, and do not suit the CPEs.
var forHostOnly = []string{"num_threads", "proc_bind", "if", "schedule", "collapse", "default", "shared"}

// withoutListed drops the variables for which the host's directive has a clause already.
func withoutListed(c record.Clauses, clauses []string, anyCase bool) record.Clauses {
	var listed []string
	for _, clause := range clauses {
		if name, argument := clauseOf(clause); !slices.Contains(forHostOnly, name) {
			listed = append(listed, identifier.FindAllString(argument[strings.Index(argument, ":")+1:], -1)...)
		}
	}
	isListed := func(name string) bool {
		return slices.ContainsFunc(listed, func(l string) bool {
			return l == name || anyCase && strings.EqualFold(l, name)
		})
	}
	return record.Clauses{
		Private:      slices.DeleteFunc(slices.Clone(c.Private), isListed),
		Firstprivate: slices.DeleteFunc(slices.Clone(c.Firstprivate), isListed),
		Lastprivate:  slices.DeleteFunc(slices.Clone(c.Lastprivate), isListed),
		Reductions: slices.DeleteFunc(slices.Clone(c.Reductions), func(r record.Reduction) bool {
			return isListed(r.Variable)
		}),
	}
}

// withHostClauses adds what the host's directive says about the data.
func withHostClauses(directive string, clauses []string) string {
	all := words(directive)
	var kept, results []string
	for _, clause := range clauses {
		name, argument := clauseOf(clause)
		switch {
		case name == "simd":
			kept = slices.Insert(kept, 0, clause)
		case name == "default" && strings.HasSuffix(strings.ToLower(argument), "private"):
			kept = append(kept, clause)
			kept = append(kept, slices.DeleteFunc(slices.Clone(clauses), func(other string) bool {
				return !strings.HasPrefix(strings.ToLower(other), "shared")
			})...)
		case !slices.Contains(forHostOnly, name):
			kept = append(kept, clause)
		}
		if name == "reduction" || name == "lastprivate" {
			results = append(results, withoutBlanks(argument[strings.Index(argument, ":")+1:]))
		}
	}
	if results != nil { // a region would otherwise work on copies of scalars
		kept = append(kept, "map(tofrom:"+strings.Join(results, ",")+")")
	}
	const keywords = 3 // target parallel do
	return strings.Join(slices.Insert(all, keywords, kept...), " ")
}

// HostOptions is the collapse and the schedule of the host's directive, which are the first to try.
func (l Loop) HostOptions() (o record.DirectiveOptions) {
	for _, clause := range l.hostClauses {
		switch name, argument := clauseOf(clause); {
		case name == "collapse" && len(argument) == 1 && argument >= "1" && argument <= "9":
			o.Collapse = int(argument[0] - '0')
		case name == "schedule" && !strings.EqualFold(argument, "runtime"):
			o.Schedule = argument
		}
	}
	return o
}
