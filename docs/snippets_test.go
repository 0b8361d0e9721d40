package docs

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A go block that is not valid at the top of a file follows an HTML comment, which readers do not see.
// The comment holds the code around the block, and the word SNIPPET where the block goes:
//
//	<!-- func _(t *gomp.Thread) { SNIPPET } -->
//
// The packages in importable need no import.
const placeholder = "SNIPPET"

const module = "github.com/swrun/swrun/"

var importable = []string{
	"embed", "fmt", "math", "testing",
	module + "athread", module + "cli", module + "failstop", module + "gomp", module + "mem",
	module + "record", module + "replicate", module + "server", module + "workload",
}

// snippet is a go block of a page.
type snippet struct {
	code, context string
	line          int
}

// Each block becomes a package that exists only in an overlay, so one build checks them all.
func TestGoSnippetsCompile(t *testing.T) {
	checkout, err := filepath.Abs(root)
	if err != nil {
		t.Fatal(err)
	}
	scratch := t.TempDir()
	files := map[string]string{}
	var packages []string
	for _, page := range pagePaths(t) {
		for _, s := range readPage(t, page).snippets {
			name := fmt.Sprint("snippet", len(packages))
			file := filepath.Join(scratch, name+".go")
			writeFile(t, file, []byte(s.source(filepath.Base(page))))
			files[filepath.Join(checkout, "docs", name, "snippet.go")] = file
			packages = append(packages, "./"+name)
		}
	}
	if len(packages) == 0 {
		t.Fatal("found no go block in the manual")
	}
	overlay, err := json.Marshal(map[string]any{"Replace": files})
	if err != nil {
		t.Fatal(err)
	}
	overlayPath := filepath.Join(scratch, "overlay.json")
	writeFile(t, overlayPath, overlay)
	arguments := append([]string{"build", "-buildvcs=false", "-overlay", overlayPath}, packages...)
	out, err := exec.Command("go", arguments...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

// source makes a Go file of the block. The compiler's errors give the lines of the page.
func (s snippet) source(page string) string {
	body := fmt.Sprintf("\n//line %s:%d\n%s", page, s.line, s.code)
	if strings.HasPrefix(s.code, "package ") {
		return body
	}
	if s.context != "" {
		body = strings.Replace(s.context, placeholder, body, 1)
	}
	header := "package snippet\n"
	for _, name := range importable {
		use := regexp.MustCompile(`\b` + path.Base(name) + `\.[A-Z]`)
		if use.MatchString(body) {
			header += fmt.Sprintf("import %q\n", name)
		}
	}
	return header + body
}

func writeFile(t *testing.T, name string, data []byte) {
	t.Helper()
	err := os.WriteFile(name, data, 0o644)
	if err != nil {
		t.Fatal(err)
	}
}
