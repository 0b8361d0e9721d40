package directive

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Header declares what rewritten C and C++ calls.
const Header = "swrun_directives.h"

var (
	pragma = regexp.MustCompile(`^\s*#\s*pragma\s+omp\s+(.*)`)
	// lexeme matches comments, and the literals in which the same characters are none.
	lexeme = regexp.MustCompile(`(?s)/\*.*?\*/|//(?:\\\r?\n|[^\n])*|R"\(.*?\)"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`)
	splice = strings.NewReplacer("\\\r\n", "", "\\\n", "", "\x00", " ", "\r", "", "\n", "")
	quoted = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
)

// Quote makes a C string.
func Quote(text string) string { return `"` + quoted.Replace(text) + `"` }

// blankComments keeps every byte's place. A line break in a comment does not end a directive, so it becomes a NUL.
func blankComments(text string) string {
	return lexeme.ReplaceAllStringFunc(text, func(found string) string {
		if found[0] != '/' && found[0] != 'R' {
			return found
		}
		return strings.Repeat("\x00", len(found))
	})
}

// InC rewrites C or C++. A malformed directive becomes an #error, which counts only where it is compiled.
func InC(file, text string) string {
	var out strings.Builder
	code, number := blankComments(text), 1
	for from := 0; from < len(text); {
		to := from
		for line := range strings.Lines(code[from:]) {
			to += len(line)
			if !strings.HasSuffix(strings.TrimRight(line, "\r\n"), `\`) {
				break
			}
		}
		breaks := strings.Count(text[from:to], "\n")
		if line, changed := rewriteC(file, number, splice.Replace(code[from:to])); changed {
			out.WriteString(line + strings.Repeat("\n", breaks))
		} else {
			out.WriteString(text[from:to])
		}
		from, number = to, number+breaks
	}
	return out.String()
}

func rewriteC(file string, number int, line string) (rewritten string, changed bool) {
	match := pragma.FindStringSubmatch(line)
	if match == nil {
		return "", false
	}
	clauses, err := clausesOf(match[1], false)
	isGraph := len(clauses) > 0 && clauses[0].name == "taskgraph"
	switch {
	case !isGraph && !slices.ContainsFunc(clauses, isOfReplication):
		return "", false
	case err != nil:
	case isGraph:
		rewritten, err = graphInC(place(file, number), clauses)
	default:
		rewritten, err = replicationInC(clauses)
	}
	if err != nil {
		return "#error " + Quote(err.Error()), true
	}
	return rewritten, true
}

// The statement that follows a directive becomes the body of loops that run once, so its end need not be found.

func graphInC(place uint64, clauses []clause) (string, error) {
	if clauses[0].bracketed {
		return "", fmt.Errorf("expected a clause before (%s)", clauses[0].argument)
	}
	g, err := parseGraph(clauses[1:], "1", "0")
	return fmt.Sprintf("SWRUN_TASKGRAPH(%dul, (%s), (%s), (%s))", place, g.id, g.reset, g.condition), err
}

func replicationInC(clauses []clause) (string, error) {
	r, err := parseReplication(clauses, false)
	if err != nil {
		return "", err
	}
	var own []string
	var parts, loads, stores, shapes string
	for i, v := range r.variables {
		if v.extents != nil {
			element := v.name + strings.Repeat("[0]", len(v.extents))
			parts += fmt.Sprintf(", SWRUN_SHAPED_PART(%s, %s * sizeof %s)", v.name, v.size("(long)(%s)"), element)
			shapes += fmt.Sprintf(" SWRUN_SHAPED_COPY(%d, %s)", i, v.name)
			continue
		}
		own = append(own, v.name)
		parts += fmt.Sprintf(", SWRUN_PART(%s)", v.name)
		loads += fmt.Sprintf("swrun_replica_load(%d, (void *)&%s), ", i, v.name)
		stores += fmt.Sprintf("swrun_replica_store(%d, (void *)&%s), ", i, v.name)
	}
	return fmt.Sprintf("_Pragma(%s) for (swrun_replicas(SWRUN_INTEGER((%s)), %d)%s; swrun_replicas_next();) "+
		"_Pragma(%s) for (int swrun_once = (%s1); swrun_once; %sswrun_once = 0)%s",
		Quote("omp "+r.outer()), r.count, r.strategy, parts, Quote("omp "+r.inner(own)), loads, stores, shapes), nil
}
