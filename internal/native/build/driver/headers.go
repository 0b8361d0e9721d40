package driver

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// The compiler says which files it read, but not which it looked for in vain. A header that
// appears later changes the program too: it may hide another, or answer a __has_include.

var headerName = regexp.MustCompile(`["<']([\w./+ -]+)[">']`)

// headerSearch looks for the headers that files name, wherever the compiler might.
type headerSearch struct {
	dir     string
	folders []string
	tried   map[string]bool
}

func newHeaderSearch(dir string, sources []string) headerSearch {
	folders := append(mapped(sources, filepath.Dir), ".", "/usr/local/include", "/usr/include")
	for _, variable := range []string{"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"} {
		folders = append(folders, filepath.SplitList(os.Getenv(variable))...)
	}
	return headerSearch{dir, folders, map[string]bool{}}
}

// found lists those that exist, of the headers that a file names and no earlier one did.
func (s headerSearch) found(path string, content []byte) string {
	var existing strings.Builder
	folders := append([]string{filepath.Dir(path)}, s.folders...)
	for line := range bytes.Lines(content) {
		if !bytes.ContainsAny(line, `"<'`) || !mayNameHeader(bytes.ToLower(line)) {
			continue
		}
		for _, name := range firstGroups(headerName, string(line)) {
			for _, folder := range folders {
				if header := resolve(folder, name); s.isNewlyFound(header) {
					existing.WriteString(header + "\n")
				}
			}
		}
	}
	return existing.String()
}

func mayNameHeader(line []byte) bool {
	return bytes.Contains(line, []byte("include")) || bytes.Contains(line, []byte("define"))
}

func (s headerSearch) isNewlyFound(header string) bool {
	if s.tried[header] {
		return false
	}
	s.tried[header] = true
	_, err := os.Stat(resolve(s.dir, header))
	return err == nil
}
