package chip

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// file is a chip file that is sound TOML.
type file struct {
	path  string
	tree  map[string]any
	lines map[string]int // where each dotted key first appears
}

func parse(path string, text []byte) (*file, error) {
	f := &file{path: path, lines: map[string]int{}}
	if err := toml.Unmarshal(text, &f.tree); err != nil {
		return nil, syntaxError(path, text, err)
	}
	var p unstable.Parser
	p.Reset(text)
	line, seen, section := 1, 0, ""
	for p.NextExpression() {
		expression := p.Expression()
		isHeader := expression.Kind != unstable.KeyValue
		key := section
		if isHeader {
			key = ""
		}
		for parts := expression.Key(); parts.Next(); {
			at := int(parts.Node().Raw.Offset)
			line, seen = line+bytes.Count(text[seen:at], []byte("\n")), at
			key = strings.TrimPrefix(key+"."+keyPart(string(parts.Node().Data)), ".")
			if f.lines[key] == 0 {
				f.lines[key] = line
			}
			if len(key) > maxKeyBytes {
				return nil, fmt.Errorf("%s:%d: a key has at most %d characters", path, line, maxKeyBytes)
			}
		}
		if isHeader {
			section = key
		}
	}
	return f, nil
}

const maxKeyBytes = 200

// keyPart keeps the quotes of a name with a dot in it, which TOML does not split.
func keyPart(name string) string {
	if strings.Contains(name, ".") {
		return "'" + name + "'"
	}
	return name
}

func syntaxError(path string, text []byte, err error) error {
	message := strings.TrimPrefix(err.Error(), "toml: ")
	where, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %s", path, message)
	}
	line, _ := where.Position()
	lines := bytes.Split(text, []byte("\n"))
	return fmt.Errorf("%s:%d: %s, in %.60q", path, line, message, bytes.TrimSpace(lines[min(line, len(lines))-1]))
}

// locate puts the file, and the last line that has a part in the mistake, before an error.
func (f *file) locate(err error) error {
	line := 0
	if refused, ok := errors.AsType[*refusal](err); ok {
		for _, key := range refused.keys {
			section, _, _ := strings.Cut(key, ".")
			line = max(line, f.lines[key], f.lines[section]) // an inline section has but one line
		}
	}
	if line == 0 {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	return fmt.Errorf("%s:%d: %w", f.path, line, err)
}
