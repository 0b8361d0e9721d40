package assembly

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	deepestMacro   = 32
	mostStatements = 200_000
)

type macro struct {
	parameters []string // each may have =default
	body       []statement
}

// expander carries out .macro and .irp, which work on text. The plugin does the directives that need numbers.
type expander struct {
	macros   map[string]macro
	expanded []statement
	uses     int
}

var (
	parameter = regexp.MustCompile(`\\(\w+|@|\(\))`)
	separator = regexp.MustCompile(`\s*,\s*|\s+`)
)

func expandMacros(statements []statement) ([]statement, error) {
	e := expander{macros: map[string]macro{}}
	err := e.expand(statements, 0)
	return e.expanded, err
}

func (e *expander) expand(statements []statement, depth int) error {
	for i := 0; i < len(statements); i++ {
		s := statements[i]
		if depth > deepestMacro || len(e.expanded)+e.uses > mostStatements {
			return s.errorf("macros may be nested %d deep, and give %d statements; none may use itself",
				deepestMacro, mostStatements)
		}
		word, rest := s.parts()
		m, isMacro := e.macros[word]
		var uses [][]string
		switch _, isLabel := s.label(); {
		case word == ".macro", word == ".irp":
			body, closed := blockAt(statements[i:])
			if !closed {
				return s.errorf("this %s has no end", word)
			}
			i += len(body) + 1
			words := separator.Split(rest, -1)
			if word == ".macro" {
				e.macros[words[0]] = macro{words[1:], body}
				continue
			}
			m, uses = macro{words[:1], body}, slices.Collect(slices.Chunk(words[1:], 1))
		case isMacro && !isLabel:
			uses = [][]string{arguments(rest)}
		default:
			e.expanded = append(e.expanded, s)
		}
		for _, use := range uses {
			e.uses++
			if err := e.expand(m.given(use, e.uses), depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

// blockAt is what lies between the first statement and the one that closes it.
func blockAt(statements []statement) (body []statement, closed bool) {
	depth := 0
	for i, s := range statements {
		switch word, _ := s.parts(); word {
		case ".macro", ".irp", ".rept":
			depth++
		case ".endm", ".endr":
			depth--
		}
		if depth == 0 {
			return statements[1:i], true
		}
	}
	return nil, false
}

// arguments are parted by commas, or else by blanks.
func arguments(text string) []string {
	if !strings.Contains(text, ",") {
		return strings.Fields(text)
	}
	return strings.Split(text, ",")
}

// given is the macro's body for some arguments, in its nth use.
func (m macro) given(arguments []string, n int) []statement {
	values := map[string]string{"@": strconv.Itoa(n), "()": ""}
	for i, p := range m.parameters {
		p, value, _ := strings.Cut(strings.TrimSuffix(p, ":req"), "=")
		if i < len(arguments) {
			value = cmp.Or(strings.TrimSpace(arguments[i]), value)
		}
		values[p] = value
	}
	body := slices.Clone(m.body)
	for i := range body {
		body[i].text = parameter.ReplaceAllStringFunc(body[i].text, func(use string) string {
			if value, ok := values[use[1:]]; ok {
				return value
			}
			return use
		})
	}
	return body
}
