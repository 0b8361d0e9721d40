package source

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/swrun/swrun/record"
)

const fixedColumns = 72

var (
	freeSentinel  = regexp.MustCompile(`(?i)^\s*!\$omp`)
	fixedSentinel = regexp.MustCompile(`(?i)^[!c*]\$omp`)
	conditional   = regexp.MustCompile(`^\s*!\$[ &]`)
	freeLine      = regexp.MustCompile(`^ {1,4}[A-Za-z]|^[abe-zABE-Z]`)
	tabbed        = regexp.MustCompile(`^([ \d]{0,5})\t([1-9]?)`)
	fortranEnd    = regexp.MustCompile(`(?im)^[ \t\d]*(?:end *(?:do|subroutine|function)\b[\w ]*|\d +continue)\s*$`)
	labelled      = regexp.MustCompile(`^\s*0*(\d+)\s`)

	// These match skeletons.
	doStatement  = regexp.MustCompile(`^(?:\w+:)?do0*(\d*),?(?:([a-z]\w*)=[^=]*,.*|while\(\)|concurrent\(\)[^=]*|)$`)
	endDo        = regexp.MustCompile(`^enddo\w*$`)
	assignment   = regexp.MustCompile(`^(?:where\(\))?\w+(?:\(\))?(?:%\w+(?:\(\))?)*=[^>]`)
	leadingPart  = regexp.MustCompile(`^(?:use\W*\w+(?:,.*)?|(?:import|implicit)[^=]*|parameter\(\))$`)
	routineStart = regexp.MustCompile(`^[^=]*(?:subroutine|function|moduleprocedure)\w[^=]*$`)
)

// looksFree is for a name that says fixed form, which a flag of the build may overrule.
func (f *File) looksFree() bool {
	return slices.ContainsFunc(f.lines, func(line string) bool {
		return freeLine.MatchString(line) || strings.HasPrefix(line, "      ") && strings.HasSuffix(line, "&") &&
			len(line) != fixedColumns+1 && !strings.Contains(line, "!")
	})
}

// piece is what one line adds to a statement.
type piece struct {
	label, text          string
	directive, continues bool
}

func (f *File) scanFortran() {
	quote, open := byte(0), false
	for i, line := range f.lines {
		p, isCode := f.piece(line)
		if !isCode {
			continue
		}
		continues := len(f.statements) > 0 && (p.continues || open) &&
			f.statements[len(f.statements)-1].directive == p.directive
		if !continues {
			quote = 0
		}
		p.text, quote = withoutRemarks(p.text, quote)
		if !f.fixed {
			p.text, open = strings.CutSuffix(strings.TrimSpace(p.text), "&")
			p.text = strings.TrimPrefix(p.text, "&")
		}
		for k, text := range strings.Split(p.text, ";") {
			switch {
			case k == 0 && continues:
				s := &f.statements[len(f.statements)-1]
				s.text, s.last = s.text+" "+text, i+1
			case strings.TrimSpace(text) != "":
				f.addStatement(statement{i + 1, i + 1, p.label, text, p.directive})
				p.label = ""
			}
		}
	}
}

func (f *File) addStatement(s statement) {
	if m := labelled.FindStringSubmatch(s.text); m != nil {
		s.label, s.text = m[1], s.text[len(m[0]):]
	}
	f.statements = append(f.statements, s)
}

func (f *File) piece(line string) (p piece, isCode bool) {
	trimmed := strings.TrimSpace(line)
	if trimmed == "" || trimmed[0] == '#' && (!f.fixed || strings.Index(line, "#") != 5) {
		return p, false
	}
	if !f.fixed {
		p.directive = freeSentinel.MatchString(line)
		p.text = conditional.ReplaceAllString(freeSentinel.ReplaceAllString(line, ""), "")
		return p, p.text != line || trimmed[0] != '!'
	}
	p.directive = fixedSentinel.MatchString(line)
	switch m := tabbed.FindStringSubmatch(line); {
	case p.directive:
		line = "     " + line[5:]
	case strings.ContainsAny(line[:1], "cCdD*") || trimmed[0] == '!' && strings.Index(line, "!") != 5:
		return p, false
	case m != nil:
		line = (m[1] + "     ")[:5] + (m[2] + " ")[:1] + line[len(m[0]):]
	}
	line += "      "
	p.label, p.continues = strings.TrimLeft(withoutBlanks(line[:5]), "0"), line[5] != ' ' && line[5] != '0'
	p.text = line[6:]
	if len(line) <= 80+6 { // a longer line is one of a build that allows those
		p.text = line[6:min(len(line), fixedColumns)]
	}
	return p, true
}

// withoutRemarks drops a comment and the contents of strings. The quote is that of a string that goes on.
func withoutRemarks(text string, quote byte) (string, byte) {
	var out []byte
	for _, c := range []byte(text) {
		switch {
		case quote == 0 && c == '!':
			return string(out), 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case c == quote:
			quote = 0
		case quote != 0 && c != '&':
			continue
		}
		out = append(out, c)
	}
	return string(out), quote
}

func (f *File) findFortran(v record.LoopVerdict) (Loop, error) {
	at := slices.IndexFunc(f.statements, func(s statement) bool {
		if s.directive || v.Line < s.first || v.Line > s.last {
			return false
		}
		if v.ArrayAssignment {
			return assignment.MatchString(s.skeleton())
		}
		m := doStatement.FindStringSubmatch(s.skeleton())
		return m != nil && m[2] != "" && (v.Index == "" || strings.EqualFold(m[2], v.Index))
	})
	if at < 0 {
		return Loop{}, errors.New("it is not written as a counted do loop or a plain assignment")
	}
	s, end, ownEnd := f.statements[at], at, true
	if !v.ArrayAssignment {
		end, ownEnd = f.endOfDo(at)
	}
	switch {
	case end < 0:
		return Loop{}, errors.New("its end cannot be found")
	case at > 0 && f.statements[at-1].last == s.first:
		return Loop{}, errSharedLine
	case s.label != "":
		return Loop{}, errors.New("its statement has a label, and a jump cannot enter a region")
	}
	l := Loop{First: s.first, Last: f.statements[end].last, open: !ownEnd}
	if end+1 < len(f.statements) {
		next := f.statements[end+1]
		l.open = l.open || next.first == l.Last
		l.next = next.first
		if next.is("end parallel do") {
			l.hostEnd = span{next.first, next.last}
		}
	}
	if at == 0 || !f.statements[at-1].directive {
		return l, nil
	}
	return l, f.addHost(&l, at-1)
}

// endOfDo returns the last statement of a loop, or -1, and whether that ends no loop around it.
func (f *File) endOfDo(at int) (end int, own bool) {
	var labels []string
	for i := at; i < len(f.statements); i++ {
		s := f.statements[i]
		if s.directive {
			continue
		}
		skeleton := s.skeleton()
		if m := doStatement.FindStringSubmatch(skeleton); m != nil {
			labels = append(labels, m[1])
			continue
		}
		if closed := slices.Index(labels, s.label); s.label != "" && closed >= 0 {
			labels = labels[:closed]
		} else if endDo.MatchString(skeleton) {
			labels = labels[:len(labels)-1]
		}
		if len(labels) == 0 {
			return i, s.label == "" || !f.opensLabel(at, s.label)
		}
	}
	return -1, false
}

// opensLabel reports whether a loop that ends at the label is open before a statement.
func (f *File) opensLabel(before int, label string) bool {
	for _, s := range slices.Backward(f.statements[:before]) {
		if s.label == label {
			return false
		}
		if m := doStatement.FindStringSubmatch(s.skeleton()); m != nil && m[1] == label {
			return true
		}
	}
	return false
}

// declareFortran writes the directive where declarations may begin, outside any #if that opens in the routine.
func (e *Edits) declareFortran(line int) {
	f := e.file
	head := -1
	for i, s := range f.statements {
		if s.first <= line && !s.directive && routineStart.MatchString(s.skeleton()) {
			head = i
		}
	}
	if head < 0 {
		return
	}
	last := head
	for last+1 < len(f.statements) && leadingPart.MatchString(f.statements[last+1].skeleton()) {
		last++
	}
	for _, s := range f.statements[head+1:] {
		if s.is("declare target") {
			return
		}
		if !s.directive && routineStart.MatchString(s.skeleton()) {
			break
		}
	}
	after := f.statements[last].last
	for depth := f.depthAt(f.statements[head].last); after < len(f.lines) && f.depthAt(after) > depth; {
		after++
	}
	like := f.statements[min(head+1, len(f.statements)-1)].first
	style, header := e.style(span{like, like}), f.statements[head].text
	style.capitals = strings.Contains(header, "SUBROUTINE") || strings.Contains(header, "FUNCTION")
	e.after[after] = style.directive("declare target")
}
