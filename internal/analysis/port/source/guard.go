package source

import (
	"regexp"
	"slices"
	"strings"
)

var simpleCondition = regexp.MustCompile(`^!?(?:defined )?\w+$`)

// guard returns an #if that holds while the lines have just the code that was used, or nil if they always do.
// With other options, a loop has statements that no analysis has seen.
func (f *File) guard(s span, used map[int]bool) []string {
	var holding []string
	var failing, open [][]string // open has, for each #if, the conditions of its branches so far
	for n := s.first; n <= s.last; n++ {
		name, argument := f.hash(n)
		switch top := len(open) - 1; {
		case name == "ifdef":
			open = append(open, []string{"defined " + argument})
		case name == "ifndef":
			open = append(open, []string{"!defined " + argument})
		case name == "if":
			open = append(open, []string{argument})
		case top < 0:
		case name == "elif" || name == "else":
			open[top] = append(open[top], argument)
		case name == "endif":
			open = open[:top]
		case used[n]:
			holding = append(holding, reaching(open)...)
		case name == "include" || name == "" && f.key(n, true) != "":
			failing = append(failing, reaching(open))
		}
		for name != "" && strings.HasSuffix(f.line(n), `\`) {
			n++
		}
	}
	return ifLines(simplified(holding, failing))
}

// reaching returns the terms that say that the current branches are all taken.
func reaching(open [][]string) (terms []string) {
	for _, branches := range open {
		for i, condition := range branches {
			if !simpleCondition.MatchString(condition) && condition != "" {
				condition = "(" + condition + ")"
			}
			if i < len(branches)-1 {
				condition = negated(condition)
			}
			if condition != "" {
				terms = append(terms, condition)
			}
		}
	}
	return terms
}

func negated(term string) string { return strings.TrimPrefix("!"+term, "!!") }

// simplified returns terms that say that all of holding is true, and that none of failing is true as a whole.
func simplified(holding []string, failing [][]string) (terms []string) {
	for _, term := range holding {
		if !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	}
	holds := func(term string) bool { return slices.Contains(terms, term) }
	slices.SortStableFunc(failing, func(a, b []string) int { return len(a) - len(b) })
	for _, parts := range failing {
		parts = slices.DeleteFunc(parts, holds)
		term := "!(" + strings.Join(parts, " && ") + ")"
		if len(parts) == 1 {
			term = negated(parts[0])
		}
		implied := holds(term) || slices.ContainsFunc(parts, func(part string) bool { return holds(negated(part)) })
		if len(parts) > 0 && !implied {
			terms = append(terms, term)
		}
	}
	return terms
}

func ifLines(terms []string) (lines []string) {
	for i, term := range terms {
		switch last := len(lines) - 1; {
		case i == 0:
			lines = []string{"#if " + term}
		case len(lines[last]+" && "+term+` && \`) > narrowColumns:
			lines[last] += ` && \`
			lines = append(lines, "    "+term)
		default:
			lines[last] += " && " + term
		}
	}
	return lines
}

// HasConditionals reports whether the preprocessor chooses among the loop's lines.
func (f *File) HasConditionals(l Loop) bool { return f.guard(span{l.First, l.Last}, nil) != nil }
