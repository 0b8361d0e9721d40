package widen

import (
	"regexp"
	"slices"
	"strings"
)

// token is a token of preprocessed C, or one whole directive.
type token struct {
	space, text string // space is what comes before it
}

var tokenPattern = regexp.MustCompile(`^(?s:#[^\n]*|/\*.*?\*/|//[^\n]*` +
	`|(?:u8|[LuU])?(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')` +
	`|\.?\d(?:[eEpP][+-]|[\w.])*|[\w$\\\x{80}-\x{10ffff}]+` +
	`|\.\.\.|->|\+\+|--|&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=?|.)`)

func tokenize(text string) (tokens []token) {
	for {
		rest := strings.TrimLeft(text, " \t\r\n\f\v")
		if rest == "" {
			return tokens
		}
		// The regexp package is several times faster on a short text.
		line, _, _ := strings.Cut(rest, "\n")
		if strings.HasPrefix(line, "/*") {
			line = rest
		}
		word := tokenPattern.FindString(line)
		tokens, text = append(tokens, token{text[:len(text)-len(rest)], word}), rest[len(word):]
	}
}

// isCode is false for directives and comments.
func (t token) isCode() bool {
	return t.text[0] != '#' && !strings.HasPrefix(t.text, "/*") && !strings.HasPrefix(t.text, "//")
}

// source is a file as its tokens of code. Each keeps what came before it, directives too.
type source struct {
	tokens []token
	tail   string
	types  map[string]bool // the words that can begin a type's name
}

func parse(text string) *source {
	s := &source{types: map[string]bool{}}
	for _, t := range tokenize(text) {
		if !t.isCode() {
			s.tail += t.space + t.text
			continue
		}
		s.tokens, s.tail = append(s.tokens, token{s.tail + t.space, t.text}), ""
	}
	s.findTypes()
	return s
}

func (s *source) findTypes() {
	const keywords = "void char short int long float double signed unsigned const volatile " +
		"struct union enum typeof __typeof__ __typeof _Bool _Float16"
	for word := range strings.FieldsSeq(keywords) {
		s.types[word] = true
	}
	for i := range s.tokens {
		if s.at(i) != "typedef" {
			continue
		}
		for at := i + 1; !slices.Contains([]string{";", ""}, s.at(at)); at = s.skip(at, forward) {
			s.types[s.at(at)] = isWord(s.at(at))
		}
	}
}

// at is the text of a token, or "" beyond either end.
func (s *source) at(i int) string {
	if i < 0 || i >= len(s.tokens) {
		return ""
	}
	return s.tokens[i].text
}

func (s *source) String() string {
	var text strings.Builder
	for _, t := range s.tokens {
		text.WriteString(t.space + t.text)
	}
	return text.String() + s.tail + "\n"
}

// oneALine is the file in a form in which a diagnostic's line is its token.
func (s *source) oneALine() string {
	var text strings.Builder
	for _, t := range s.tokens {
		text.WriteString(t.text + "\n")
	}
	return text.String()
}
