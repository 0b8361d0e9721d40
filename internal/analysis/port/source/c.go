package source

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/swrun/swrun/record"
)

var (
	remark = regexp.MustCompile(`(?s)/\*.*?\*/|//(?:\\\n|[^\n])*|R"\(.*?\)"|` +
		`"(?:\\.|[^"\\\n])*"|'(?:\\[^\n]+?|[^'\\\n])'`)
	// hashLine matches a line of the preprocessor, with those that continue it.
	hashLine    = regexp.MustCompile(`(?m)^[ \t]*#(?:\\\n|[^\n])*`)
	pragma      = regexp.MustCompile(`^\s*#\s*pragma\s+omp\b`)
	forKeyword  = regexp.MustCompile(`\bfor\s*\(`)
	leadingWord = regexp.MustCompile(`^\w+`)
)

func blanked(text string) string {
	out := []byte(text)
	for i, c := range out {
		if c != '\n' {
			out[i] = ' '
		}
	}
	return string(out)
}

func (f *File) scanC() {
	at := 0
	for _, line := range f.lines {
		f.starts = append(f.starts, at)
		at += len(line) + 1
	}
	f.starts = append(f.starts, at)
	code := remark.ReplaceAllStringFunc(strings.Join(f.lines, "\n")+"\n", blanked)
	for _, m := range hashLine.FindAllStringIndex(code, -1) {
		text := strings.ReplaceAll(code[m[0]:m[1]], "\\\n", " ")
		if pragma.MatchString(text) {
			text = pragma.ReplaceAllString(text, "")
			f.statements = append(f.statements, statement{f.lineAt(m[0]), f.lineAt(m[1]), "", text, true})
		}
	}
	f.code = hashLine.ReplaceAllStringFunc(code, blanked)
}

func (f *File) lineAt(offset int) int {
	n, _ := slices.BinarySearch(f.starts, offset+1)
	return n
}

// skip returns the first place from there on that is not blank.
func (f *File) skip(at int) int { return len(f.code) - len(strings.TrimLeft(f.code[at:], " \t\n")) }

// past returns the place after the first of the stops that lies in no brackets, or the end of the text.
func (f *File) past(at int, stops string) int {
	for depth := 0; at < len(f.code); at++ {
		switch f.code[at] {
		case '(', '{', '[':
			depth++
		case ')', '}', ']':
			depth--
		}
		if depth <= 0 && strings.IndexByte(stops, f.code[at]) >= 0 {
			return at + 1
		}
	}
	return at
}

// endOfStatement returns the place after the statement that comes next.
func (f *File) endOfStatement(at int) int {
	at = f.skip(at)
	switch word := leadingWord.FindString(f.code[at:]); {
	case strings.HasPrefix(f.code[at:], "{"):
		return f.past(at, "}")
	case word == "for" || word == "while" || word == "switch":
		return f.endOfStatement(f.past(at, ")"))
	case word == "do":
		return f.past(f.endOfStatement(at+len(word)), ";")
	case word == "if":
		end := f.endOfStatement(f.past(at, ")"))
		if next := f.skip(end); leadingWord.FindString(f.code[next:]) == "else" {
			return f.endOfStatement(next + len("else"))
		}
		return end
	}
	return f.past(at, ";")
}

// countsWith reports whether the for statement there can be the one with that variable.
func (f *File) countsWith(at int, index string) bool {
	header := f.code[at:f.past(at, ")")]
	return index == "" || !strings.Contains(header, ";") || slices.Contains(identifier.FindAllString(header, -1), index)
}

func (f *File) findC(v record.LoopVerdict) (Loop, error) {
	start := f.starts[v.Line-1]
	text := f.code[start:f.starts[v.Line]]
	found := forKeyword.FindAllStringIndex(text, 2)
	switch {
	case found == nil || !f.countsWith(start, v.Index):
		return Loop{}, errors.New("it is not written as a for loop")
	case strings.TrimSpace(f.line(v.Line)[:found[0][0]]) != "" || len(found) > 1 && v.Column > found[1][0]:
		return Loop{}, errSharedLine
	}
	end := f.endOfStatement(start)
	l := Loop{First: v.Line, Last: f.lineAt(end - 1)}
	before := strings.TrimRight(f.code[:start], " \t\n")
	following := f.lineAt(f.skip(end))
	l.open = following == l.Last
	if before != "" && strings.ContainsAny(before[len(before)-1:], ";{}") { // or it is the body of something
		l.next = following
	}
	for i, s := range slices.Backward(f.statements) {
		if s.last < l.First && s.first > f.lineAt(len(before)-1) {
			return l, f.addHost(&l, i)
		}
	}
	return l, nil
}

// declareC puts the definition whose name stands in the line between directives.
func (e *Edits) declareC(line int) {
	f := e.file
	open := false
	for _, s := range f.statements {
		if s.first < line && (s.is("declare target") || s.is("begin declare target") || s.is("end declare target")) {
			open = !s.is("end") && !strings.Contains(s.text, "(")
		}
	}
	if open || line > len(f.lines) {
		return
	}
	start := f.skip(strings.LastIndexAny(f.code[:f.starts[line-1]], ";{}") + 1)
	first, last := f.lineAt(start), f.lineAt(f.past(start, "}")-1)
	style := e.style(span{first, first})
	e.before[first], e.after[last] = style.directive("declare target"), style.directive("end declare target")
}
