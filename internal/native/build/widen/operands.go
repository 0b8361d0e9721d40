package widen

import (
	"slices"
	"strings"
)

// The two directions of a scan.
const (
	forward  = 1
	backward = -1
)

// How tightly operators bind. Those that are not binary are loosest of all.
const (
	notBinary = iota
	comma
	assignment
	conditional
)

func precedence(operator string) int {
	levels := [...]string{
		comma: ",", assignment: "= += -= *= /= %= &= |= ^= <<= >>=", conditional: "? :",
		"||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %",
	}
	return max(notBinary, slices.IndexFunc(levels[:], func(level string) bool { return among(operator, level) }))
}

func among(word, words string) bool { return strings.Contains(" "+words+" ", " "+word+" ") }

func isWord(text string) bool {
	return text != "" && !strings.ContainsAny(text[:1], "()[]{}<>=!+-*/%&|^~?:;,") && text != "."
}

func depthOf(text string) int {
	switch text {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// skip is the token beyond the one at i, and beyond all that it brackets.
func (s *source) skip(i, direction int) int {
	for depth := 0; s.at(i) != ""; {
		depth += direction * depthOf(s.at(i))
		i += direction
		if depth <= 0 {
			break
		}
	}
	return i
}

// closesCast reports whether the token at i is the ")" of a cast or of a compound literal's type.
func (s *source) closesCast(i int) bool {
	if s.at(i) != ")" {
		return false
	}
	before := s.skip(i, backward)
	return s.types[s.at(before+2)] && (!isWord(s.at(before)) || s.precedesExpression(before))
}

// precedesExpression reports whether the token at i is the last of what leads up to a statement's expression.
func (s *source) precedesExpression(i int) bool {
	switch s.at(i) {
	case "", ";", "return", "else", "do":
		return true
	case ")":
		return among(s.at(s.skip(i, backward)), "if while for switch")
	case "}":
		return !s.closesCast(s.skip(i, backward))
	}
	return false
}

func (s *source) endsOperand(i int) bool {
	switch text := s.at(i); {
	case s.precedesExpression(i), text == "sizeof":
		return false
	case text == "++", text == "--":
		return s.endsOperand(i - 1)
	default:
		return isWord(text) || depthOf(text) < 0 && !s.closesCast(i)
	}
}

// binding is the precedence of the token at i, which is notBinary for a sign, a "*" or an "&" before an operand.
func (s *source) binding(i int) int {
	if among(s.at(i), "+ - * &") && !s.endsOperand(i-1) {
		return notBinary
	}
	return precedence(s.at(i))
}

// end is the token after the operand that starts at i, and holds only operators tighter than level.
func (s *source) end(i, level int) int {
	for questions := 0; s.at(i) != "" && s.at(i) != ";" && depthOf(s.at(i)) >= 0; i = s.skip(i, forward) {
		switch binding := s.binding(i); {
		case s.at(i) == ":" && questions > 0:
			questions--
		case questions == 0 && (s.at(i) == ":" || binding != notBinary && binding <= level):
			return i
		case s.at(i) == "?":
			questions++
		}
	}
	return i
}

// start is the first token of the operand that reaches i, and holds only operators tighter than level.
func (s *source) start(i, level int) int {
	for !s.precedesExpression(i) && depthOf(s.at(i)) <= 0 && (s.binding(i) == notBinary || s.binding(i) > level) {
		i = s.skip(i, backward)
	}
	return i + 1
}

// enclosing is the bracket that opens around the token at i, or -1.
func (s *source) enclosing(i int) int {
	i--
	for i >= 0 && depthOf(s.at(i)) <= 0 {
		i = s.skip(i, backward)
	}
	return i
}

// argument is the first token of the nth argument, from 1, of the innermost call
// that has the token at i in that argument. It is -1 if there is no such call.
func (s *source) argument(i, n int, callee string) int {
	for open := s.enclosing(i); open >= 0; open = s.enclosing(open) {
		name := s.at(open - 1)
		if s.at(open) != "(" || !s.endsOperand(open-1) || isWord(name) && !strings.HasSuffix(callee, name) {
			continue
		}
		first := open + 1
		for range n - 1 {
			first = s.end(first, comma) + 1
		}
		if first <= i && i < s.end(first, comma) {
			return first
		}
	}
	return -1
}

// returned is the first token of the returned value that holds the token at i, or -1.
func (s *source) returned(i int) int {
	for ; i >= 0; i = s.skip(i, backward) {
		if s.at(i) == "return" {
			return i + 1
		}
	}
	return -1
}
