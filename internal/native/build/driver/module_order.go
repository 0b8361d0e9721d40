package driver

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
)

var (
	definesModule = regexp.MustCompile(
		`(?im)^[ \t]*(?:module[ \t]+|submodule[ \t]*\([^)]*\)[ \t]*)(\w+)[ \t]*(?:$|[!;\r])`)
	usesModule = regexp.MustCompile(
		`(?im)(?:^|;)[ \t]*(?:!\$[ \t]+)?(?:use(?:[^\n!]*?::|[ \t])|submodule[ \t]*\((?:[ \t]*\w+[ \t]*:)?)[ \t]*(\w+)`)
)

// inModuleOrder checks the sources of a program, and puts each Fortran file
// after those whose modules it uses, so that *.f90 works.
func (d Driver) inModuleOrder(sources []string) ([]string, error) {
	definedIn, uses := map[string]string{}, map[string][]string{}
	for _, source := range sources {
		if !IsSource(source) {
			return nil, fmt.Errorf("%s is not named like a C, C++ or Fortran source file", source)
		}
		text, err := os.ReadFile(resolve(d.Dir, source))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source, errors.Unwrap(err))
		}
		if languageOf(source, "") == langFortran {
			code := strings.TrimPrefix(strings.ToLower(string(text)), "\uFEFF")
			for _, module := range firstGroups(definesModule, code) {
				definedIn[module] = source
			}
			uses[source] = firstGroups(usesModule, code)
		}
	}

	var ordered []string
	seen := map[string]bool{}
	var place func(source string)
	place = func(source string) {
		if seen[source] {
			return
		}
		seen[source] = true
		for _, module := range uses[source] {
			if other, ok := definedIn[module]; ok {
				place(other)
			}
		}
		ordered = append(ordered, source)
	}
	for _, source := range sources {
		place(source)
	}
	return ordered, nil
}

func firstGroups(pattern *regexp.Regexp, text string) []string {
	return mapped(pattern.FindAllStringSubmatch(text, -1), func(match []string) string { return match[1] })
}
