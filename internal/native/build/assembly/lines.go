package assembly

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// statement is a label, a directive or an instruction.
type statement struct {
	file string
	line int
	text string
}

func (s statement) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", s.file, s.line, fmt.Sprintf(format, args...))
}

// parts gives its first word, and the rest.
func (s statement) parts() (word, rest string) {
	word = firstWord.FindString(s.text)
	return word, strings.TrimSpace(s.text[len(word):])
}

func (s statement) label() (name string, ok bool) { return strings.CutSuffix(s.text, ":") }

var (
	lineMarker = regexp.MustCompile(`^# (\d+) "(.*)"[ \d]*$`)
	// token is a string, a comment, or what ends a statement.
	token     = regexp.MustCompile(`"(?:\\.|[^"\\\n])*"|(?s:/\*.*?\*/)|(?:#|//).*|[;\n]`)
	label     = regexp.MustCompile(`^([\w.$\\@()]+)\s*:`)
	firstWord = regexp.MustCompile(`^[\w.]*`)
	name      = regexp.MustCompile(`[\w.$]+`)
)

// split cuts a file into statements, without its comments.
func split(file, text string) []statement {
	var statements []statement
	var pending strings.Builder
	line, from := 1, 0
	text = strings.TrimPrefix(text, "\ufeff") + "\n"
	for _, at := range token.FindAllStringIndex(text, -1) {
		found := text[at[0]:at[1]]
		pending.WriteString(text[from:at[0]])
		from = at[1]
		switch marker := lineMarker.FindStringSubmatch(found); {
		case found[0] == '"':
			pending.WriteString(found)
		case found == ";", found == "\n":
			statements = append(statements, withLabelsApart(statement{file, line, pending.String()})...)
			pending.Reset()
		case marker != nil && (at[0] == 0 || text[at[0]-1] == '\n'):
			next, _ := strconv.Atoi(marker[1])
			file, line = marker[2], next-1
		default:
			pending.WriteByte(' ')
		}
		line += strings.Count(found, "\n")
	}
	return statements
}

func withLabelsApart(s statement) (statements []statement) {
	for {
		s.text = strings.TrimSpace(s.text)
		found := label.FindStringSubmatch(s.text)
		if found == nil {
			break
		}
		statements = append(statements, statement{s.file, s.line, found[1] + ":"})
		s.text = s.text[len(found[0]):]
	}
	if s.text != "" {
		statements = append(statements, s)
	}
	return statements
}
