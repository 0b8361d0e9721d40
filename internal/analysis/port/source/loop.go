package source

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/swrun/swrun/record"
)

var errSharedLine = errors.New("it does not begin its line, so no directive can stand before it")

// portedPart matches what a port may change within a line: the name of a copy, and a number that __LINE__ has given.
var portedPart = regexp.MustCompile(copySuffix + `|\d+`)

// span is some lines. The zero value is none.
type span struct{ first, last int }

// Loop is where a loop or an array assignment stands in a file.
type Loop struct {
	First, Last int
	// open says that nothing can be written straight after it.
	open bool
	// next is the line of the statement that follows it in the same block, or 0.
	next int

	// host is its "parallel do" for the host's threads, with hostClauses and perhaps a hostEnd.
	host, hostEnd span
	hostClauses   []string
	// team is the host's parallel region, if the loop has a "do" of its own in one.
	team span
	// guard is the lines of an #if that holds while its body is what the compiler saw.
	guard []string
}

// Find returns the place of the loop that a verdict is about, or why no directive can be written for it.
func (f *File) Find(v record.LoopVerdict) (Loop, error) {
	if v.Line < 1 || v.Line > len(f.lines) {
		return Loop{}, fmt.Errorf("its file has no line %d", v.Line)
	}
	l, err := f.find(v)
	if threaded, found := f.findThreaded(v); err != nil && found {
		l, err = threaded, nil
	}
	if err != nil {
		return l, err
	}
	for _, s := range f.statements {
		inside := s.first > l.First && s.first <= l.Last
		if inside && (s.is("target") || s.is("parallel") || s.is("do") || s.is("for") || s.is("barrier")) {
			return l, fmt.Errorf("it holds a directive of its own, in line %d", s.first)
		}
	}
	if l.open && (v.ArrayAssignment || len(v.Threadprivate) > 0) {
		return l, errors.New("it shares its last line with other code")
	}
	return l, nil
}

func (f *File) find(v record.LoopVerdict) (Loop, error) {
	if f.fortran {
		return f.findFortran(v)
	}
	return f.findC(v)
}

// findThreaded is for a loop with a host directive. The compiler rewrites those, and gives a line of the body.
func (f *File) findThreaded(v record.LoopVerdict) (Loop, bool) {
	if v.ArrayAssignment {
		return Loop{}, false
	}
	for _, s := range slices.Backward(f.statements) {
		if s.first > v.Line || !s.is("parallel do") && !s.is("parallel for") && !s.is("do") && !s.is("for") {
			continue
		}
		own := record.LoopVerdict{Index: v.Index}
		for own.Line = s.last + 1; own.Line <= len(f.lines); own.Line++ {
			if f.key(own.Line, false) != "" {
				l, err := f.find(own)
				// A loop that ends on the directive only combines the threads' sums.
				return l, err == nil && v.Line <= l.Last && v.LastLine > s.last
			}
		}
	}
	return Loop{}, false
}

// addHost takes note of the directive that stands just before the loop.
func (f *File) addHost(l *Loop, at int) error {
	s := f.statements[at]
	switch {
	case s.is("parallel do") || s.is("parallel for"):
		l.host = span{s.first, s.last}
		for _, word := range words(s.text) {
			if !slices.Contains([]string{"parallel", "do", "for", "paralleldo"}, strings.ToLower(word)) {
				l.hostClauses = append(l.hostClauses, word)
			}
		}
	case s.is("do") || s.is("for"):
		l.team = f.teamAround(at)
		if l.team.first == 0 {
			return errors.New("the host's parallel region that shares it out begins in another routine")
		}
	case s.is("end") || s.is("barrier") || s.is("declare") || s.is("threadprivate") || s.is("taskwait"):
	default:
		return fmt.Errorf("it has another directive already, in line %d", s.first)
	}
	return nil
}

func (f *File) teamAround(at int) span {
	isEnd := func(s statement) bool { return s.is("end parallel") }
	for _, s := range slices.Backward(f.statements[:at]) {
		switch {
		case isEnd(s):
			return span{}
		case !s.is("parallel"):
		case f.fortran:
			if end := slices.IndexFunc(f.statements[at:], isEnd); end >= 0 {
				return span{s.first, f.statements[at+end].last}
			}
		default:
			if last := f.lineAt(f.endOfStatement(f.starts[s.last]) - 1); last > f.statements[at].last {
				return span{s.first, last}
			}
			return span{}
		}
	}
	return span{}
}

// Threaded reports whether the program shares the loop among the host's threads.
func (l Loop) Threaded() bool { return l.host.first != 0 || l.InTeam() }

// InTeam reports whether it does so within a larger parallel region, which can only be offloaded whole.
func (l Loop) InTeam() bool { return l.team.first != 0 }

// Extent is the lines that a region for the loop would hold.
func (l Loop) Extent() (first, last int) {
	if l.InTeam() {
		return l.team.first, l.team.last
	}
	return l.First, l.Last
}

// Adjoins reports whether the next loop follows with no code between, so that one region can hold both.
// It is for loops as the compiler saw them.
func (l Loop) Adjoins(next Loop) bool {
	return l.next == next.First && !l.open && !next.open && !l.Threaded() && !next.Threaded()
}

// OnlyRemarks reports whether no line of the preprocessor's parts two loops that adjoin.
func (f *File) OnlyRemarks(l, next Loop) bool {
	return l.Last < next.First && !slices.ContainsFunc(f.lines[l.Last:next.First-1], hashLine.MatchString)
}

// Trace returns a function that gives, for a line of the ported file, the line of f that is or follows it.
func (f *File) Trace(ported string) func(line int) int {
	other := parseLike(f, ported)
	keys, lines := f.codeLines(false)
	at, was := 0, make([]int, len(other.lines)+2)
	for n := range was {
		was[n] = len(f.lines)
		if at == len(keys) {
			continue
		}
		was[n] = lines[at]
		key := other.key(n, false)
		if key == keys[at] || portedPart.ReplaceAllString(key, "") == portedPart.ReplaceAllString(keys[at], "") {
			at++
		}
	}
	return func(line int) int { return was[min(max(line, 0), len(was)-1)] }
}

// key is what tells a line from others, whatever its layout. It is empty for a line with no code.
func (f *File) key(n int, directives bool) string {
	switch {
	case n < 1 || n > len(f.lines):
		return ""
	case !f.fortran:
		return withoutBlanks(f.code[f.starts[n-1]:f.starts[n]])
	}
	p, isCode := f.piece(f.line(n))
	if !isCode || p.directive && !directives {
		return ""
	}
	return strings.Trim(withoutBlanks(p.text), "&")
}

func (f *File) codeLines(directives bool) (keys []string, lines []int) {
	for n := 1; n <= len(f.lines); n++ {
		if key := f.key(n, directives); key != "" {
			keys, lines = append(keys, key), append(lines, n)
		}
	}
	return keys, lines
}
