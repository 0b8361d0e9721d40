package fortran

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// deepestInclude stops a file that includes itself.
const deepestInclude = 32

var (
	includeLine = regexp.MustCompile(`(?im)^[ \t]*(#?)[ \t]*include[ \t]*['"<]([^'">\n]+)['">]`)
	lineMarker  = regexp.MustCompile(`^# (\d+) "(.*)"`)
	// These are quick looks, which a string may mislead.
	vectorWords    = regexp.MustCompile(`(?im)^[^!\n]*\b(v(4|8|32)real\b|call\s+simd_(load|store)(|u|e|_u)\b)`)
	alignAttribute = regexp.MustCompile(`(?i),[\s&]*align\s*\([^()\n]*\)[^=\n]*(::|&)`)
	// keywords spare most lines the patterns, which are far slower.
	keywords = []string{"4real", "8real", "32real", "simd_", "align", "include"}
)

// Folders are those in which included files are looked for.
type Folders struct {
	Working string // which the others may be relative to
	Paths   []string
}

func (f Folders) find(name string) (path, text string) {
	under := func(folder, path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(folder, path)
	}
	for _, folder := range f.Paths {
		path = under(folder, name)
		if content, err := os.ReadFile(under(f.Working, path)); err == nil {
			return path, string(content)
		}
	}
	return "", ""
}

// MayNeedTranslation reports whether a text, or a file that it includes, seems to have the vendor's syntax.
func (f Folders) MayNeedTranslation(text string) bool { return f.search(text, map[string]bool{}) }

func (f Folders) search(text string, seen map[string]bool) bool {
	for line := range strings.Lines(text) {
		lower := strings.ToLower(line)
		if !slices.ContainsFunc(keywords, func(word string) bool { return strings.Contains(lower, word) }) {
			continue
		}
		if vectorWords.MatchString(line) || alignAttribute.MatchString(line) {
			return true
		}
		if m := includeLine.FindStringSubmatch(line); m != nil && !seen[m[2]] {
			seen[m[2]] = true
			if _, included := f.find(m[2]); f.search(included, seen) {
				return true
			}
		}
	}
	return false
}

// position follows the lines of a text that has the preprocessor's markers.
type position struct {
	file string
	line int // the next
}

func (p *position) pass(line string) {
	p.line++
	if m := lineMarker.FindStringSubmatch(line); m != nil {
		p.line, _ = strconv.Atoi(m[1])
		p.file = m[2]
	}
}

func (p *position) marker() string { return fmt.Sprintf("# %d \"%s\"\n", p.line, p.file) }

// expand writes a file with those that it includes in their places. One that is missing is left for the compiler.
func (s Source) expand(out *strings.Builder, path, text string, depth int) {
	p := position{path, 1}
	out.WriteString(p.marker())
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = strings.TrimRight(line, "\r\n")
		p.pass(line)
		if m := includeLine.FindStringSubmatch(line); m != nil && m[1] == "" && depth < deepestInclude {
			if found, included := s.Folders.find(m[2]); found != "" {
				s.expand(out, found, included, depth+1)
				out.WriteString(p.marker())
				continue
			}
		}
		if s.Fixed && !strings.HasPrefix(line, "#") {
			line = cutToColumns(line, s.Columns)
		}
		out.WriteString(line + "\n")
	}
}
