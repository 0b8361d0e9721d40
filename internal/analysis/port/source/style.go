package source

import (
	"regexp"
	"slices"
	"strings"
)

const narrowColumns, wideColumns = 80, 120

var (
	identifier = regexp.MustCompile(`[A-Za-z_]\w*`)
	keyword    = regexp.MustCompile(`(?i)^\s*(?:do|end|if|call|use|implicit|real|integer)`)
	// breakable matches a part of a line after which it may be broken.
	breakable = regexp.MustCompile(`[^ ,+]*[ ,+]*`)
)

// habits is how a whole file is written.
type habits struct {
	columns int
	// bothForms says that its continuation lines suit both of Fortran's forms, with an & in column 73.
	bothForms bool
	// margin says that its directives start in the first column.
	margin bool
}

func (f *File) habits() habits {
	h := habits{columns: narrowColumns}
	continued, inColumn := 0, 0
	for _, line := range f.lines {
		h.columns = min(max(h.columns, len(line)), wideColumns)
		if f.fortran && strings.HasSuffix(line, "&") {
			continued++
			if len(line) == fixedColumns+1 {
				inColumn++
			}
		}
	}
	h.bothForms = 2*inColumn > continued
	if h.bothForms || f.fixed {
		h.columns, h.margin = fixedColumns, true
		return h
	}
	for _, s := range f.statements {
		if s.directive && indentOf(f.line(s.last+1)) != "" {
			h.margin = indentOf(f.line(s.first)) == ""
			break
		}
	}
	return h
}

// style is how to write lines beside some code.
type style struct {
	habits
	fortran, fixed bool
	indent         string
	capitals       bool
	spelling       map[string]string // of the names in that code, by their lower case
}

func (e *Edits) style(code span) style {
	f := e.file
	s := style{habits: e.habits, fortran: f.fortran, fixed: f.fixed, indent: indentOf(f.line(code.first))}
	if !f.fortran {
		return s
	}
	s.spelling = map[string]string{}
	for n := code.last; n >= code.first; n-- {
		p, _ := f.piece(f.line(n))
		text, _ := withoutRemarks(p.text, 0)
		for _, name := range slices.Backward(identifier.FindAllString(text, -1)) {
			s.spelling[strings.ToLower(name)] = name
		}
	}
	for _, near := range slices.Backward(f.statements) {
		if word := keyword.FindString(near.text); near.first <= code.first && word != "" {
			s.capitals = word == strings.ToUpper(word)
			break
		}
	}
	return s
}

// spelled gives keywords the code's case, and what stands in parentheses its spelling.
func (s style) spelled(text string) string {
	if !s.fortran {
		return text
	}
	var all []string
	for _, word := range words(text) {
		name, argument, has := strings.Cut(word, "(")
		if has {
			argument = "(" + identifier.ReplaceAllStringFunc(argument, func(name string) string {
				if spelling, known := s.spelling[strings.ToLower(name)]; known {
					return spelling
				}
				return s.cased(name)
			})
		}
		all = append(all, s.cased(name)+argument)
	}
	return strings.Join(all, " ")
}

func (s style) cased(keyword string) string {
	if s.capitals {
		return strings.ToUpper(keyword)
	}
	return keyword
}

// directive writes what follows "omp" on as many lines as it needs.
func (s style) directive(text string) []string {
	indent := s.indent
	if s.margin {
		indent = ""
	}
	if !s.fortran {
		return s.wrap(indent+"#pragma omp ", indent+"    ", text)
	}
	sentinel := indent + s.cased("!$omp")
	return s.wrap(sentinel+" ", sentinel+"& ", s.spelled(text))
}

// statement writes a Fortran statement.
func (s style) statement(text string) []string {
	if s.fixed || s.bothForms {
		return s.wrap(s.indent, "     &  ", s.spelled(text))
	}
	return s.wrap(s.indent, s.indent+"  & ", s.spelled(text))
}

// wrap breaks text between clauses, and within only those that are too long for a line.
func (s style) wrap(first, further, text string) (lines []string) {
	var parts []string
	for _, word := range words(text) {
		if len(further+word)+2 <= s.columns {
			parts = append(parts, word+" ")
		} else {
			parts = append(parts, breakable.FindAllString(word+" ", -1)...)
		}
	}
	line := first
	for i, part := range parts {
		if i > 0 && len(line+part)+1 > s.columns {
			lines = append(lines, s.continued(strings.TrimRight(line, " ")))
			line = further
		}
		line += part
	}
	return append(lines, strings.TrimRight(line, " "))
}

func (s style) continued(line string) string {
	switch {
	case !s.fortran:
		return line + ` \`
	case s.bothForms:
		return line + strings.Repeat(" ", max(0, fixedColumns-len(line))) + "&"
	case s.fixed:
		return line
	}
	return line + " &"
}
