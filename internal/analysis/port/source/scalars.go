package source

import (
	"regexp"
	"slices"
	"strings"

	"github.com/swrun/swrun/record"
)

var (
	// plainSet matches a statement that sets a bare name. It gives any headings of C's blocks, the name and the value.
	plainSet = regexp.MustCompile(`(?s)^(.*[{}])?\s*([A-Za-z_]\w*)\s*=([^=>].*)`)
	ownScope = regexp.MustCompile(`^(?:\w+:)?(?:block$|associate\(|selecttype\()`)
)

// UnlistedScalars names the scalars that the loop's text sets before any use, but that its verdict has no clause for.
// Those are set only in a branch that a constant turns off, and must be private once it is turned on.
func (f *File) UnlistedScalars(l Loop, v record.LoopVerdict) (names []string) {
	if v.Verdict != record.Parallel || v.ArrayAssignment || l.Threaded() || f.HasConditionals(l) {
		return nil
	}
	var statements []string
	if !f.fortran {
		statements = strings.Split(f.code[f.starts[l.First-1]:f.starts[l.Last]], ";")
	}
	for _, s := range f.statements {
		if !s.directive && s.first >= l.First && s.last <= l.Last {
			if ownScope.MatchString(s.skeleton()) {
				return nil
			}
			statements = append(statements, strings.ToLower(s.text))
		}
	}
	seen := slices.Concat(v.Private, v.Firstprivate, v.Lastprivate, v.Threadprivate)
	for _, r := range v.Reductions {
		seen = append(seen, r.Variable)
	}
	code := strings.Join(statements, ";")
	for _, s := range statements {
		m := plainSet.FindStringSubmatch(s)
		if m != nil && !slices.Contains(append(identifier.FindAllString(m[1]+" "+m[3], -1), seen...), m[2]) &&
			!doStatement.MatchString(statement{text: s}.skeleton()) &&
			!regexp.MustCompile(`\b`+m[2]+`\s*[(\[%.]`).MatchString(code) {
			names = append(names, m[2])
		}
		seen = append(seen, identifier.FindAllString(s, -1)...)
	}
	return names
}
