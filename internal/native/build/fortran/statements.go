package fortran

import (
	"regexp"
	"strings"
)

// statement is the code of one statement, in lower case, with no label, comments or contents of strings.
type statement struct {
	code string
	at   []int // where each byte of that is in the text
}

const fixedMargin = 6

var (
	label  = regexp.MustCompile(`^\s*(\d+\s+)?`)
	tabbed = regexp.MustCompile(`^([ \d]{0,5})\t([1-9]?)`)
)

// cutToColumns gives a line of the fixed form exactly that many columns, so that it reads the same with no limit.
func cutToColumns(line string, columns int) string {
	if m := tabbed.FindStringSubmatch(line); m != nil {
		line = (m[1] + "     ")[:fixedMargin-1] + (m[2] + " ")[:1] + line[len(m[0]):]
	}
	if columns == 0 {
		return line
	}
	return (line + strings.Repeat(" ", columns))[:columns]
}

// scanner joins lines into statements.
type scanner struct {
	done    []statement
	code    []byte
	at      []int
	quote   byte // of the string that is open
	goingOn bool // the last line ended in an ampersand
}

func statementsOf(text string, fixed bool) []statement {
	var s scanner
	offset := 0
	for line := range strings.SplitSeq(text, "\n") {
		switch {
		case !isCode(line, fixed):
		case fixed:
			if strings.Trim(line[fixedMargin-1:fixedMargin], " 0") == "" {
				s.end()
			}
			s.add(line[fixedMargin:], offset+fixedMargin)
		default:
			s.addFree(line, offset)
		}
		offset += len(line) + 1
	}
	s.end()
	return s.done
}

func isCode(line string, fixed bool) bool {
	trimmed := strings.TrimSpace(line)
	switch {
	case trimmed == "" || line[0] == '#':
		return false
	case !fixed:
		return trimmed[0] != '!'
	}
	return len(line) > fixedMargin && !strings.ContainsAny(line[:1], "cCdD*") &&
		(trimmed[0] != '!' || strings.Index(line, "!") == fixedMargin-1)
}

func (s *scanner) addFree(line string, offset int) {
	rest := line
	if after, ok := strings.CutPrefix(strings.TrimLeft(line, " \t"), "&"); ok && s.goingOn {
		rest = after
	}
	s.add(rest, offset+len(line)-len(rest))
	if s.quote != 0 {
		s.goingOn = true
		return
	}
	code, goesOn := strings.CutSuffix(strings.TrimRight(string(s.code), " "), "&")
	s.goingOn = goesOn
	if !goesOn {
		s.end()
		return
	}
	s.code, s.at = s.code[:len(code)], s.at[:len(code)]
}

func (s *scanner) add(text string, offset int) {
	for i, c := range []byte(text) {
		switch {
		case s.quote == c:
			s.quote = 0
		case s.quote != 0:
			continue
		case c == '!':
			return
		case c == ';':
			s.end()
			continue
		case c == '\'' || c == '"':
			s.quote = c
		case c == '\t':
			c = ' '
		case 'A' <= c && c <= 'Z':
			c += 'a' - 'A'
		}
		s.code, s.at = append(s.code, c), append(s.at, offset+i)
	}
}

func (s *scanner) end() {
	code := strings.TrimRight(string(s.code), " ")
	if start := len(label.FindString(code)); start < len(code) {
		s.done = append(s.done, statement{code[start:], s.at[start:len(code)]})
	}
	s.code, s.at, s.quote = nil, nil, 0
}

// outline is the code with blanks for all that stands in brackets.
func outline(code string) string {
	out, depth := []byte(code), 0
	for i, c := range out {
		if c == ')' || c == ']' {
			depth--
		}
		if depth > 0 {
			out[i] = ' '
		}
		if c == '(' || c == '[' {
			depth++
		}
	}
	return string(out)
}

// bracketed is what stands in the parentheses that open the code.
func bracketed(code string) string {
	return code[1:max(1, strings.IndexByte(outline(code), ')'))]
}
