// Package docs tests the manual: its commands run, and its links lead somewhere.
package docs

import (
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

const root = ".."

// page is what a Markdown file promises.
type page struct {
	scripts, links, anchors []string
}

// pagePaths lists the pages at the top of the checkout, and all those of the manual.
func pagePaths(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(root, "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	err = filepath.WalkDir(filepath.Join(root, "docs"), func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func readPage(t *testing.T, path string) page {
	t.Helper()
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var p page
	var visit func(ast.Node)
	visit = func(node ast.Node) {
		switch n := node.(type) {
		case *ast.FencedCodeBlock:
			if string(n.Language(source)) == "sh" {
				p.scripts = append(p.scripts, string(n.Lines().Value(source)))
			}
		case *ast.Link:
			p.links = append(p.links, string(n.Destination))
		case *ast.Image:
			p.links = append(p.links, string(n.Destination))
		case *ast.Heading:
			p.anchors = append(p.anchors, anchor(string(n.Lines().Value(source))))
		}
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			visit(child)
		}
	}
	visit(goldmark.DefaultParser().Parse(text.NewReader(source)))
	return p
}

var punctuation = regexp.MustCompile(`[^\pL\pN _-]`)

// anchor names a heading as GitHub does.
func anchor(heading string) string {
	return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
}

func TestRelativeLinksLeadSomewhere(t *testing.T) {
	for _, path := range pagePaths(t) {
		for _, link := range readPage(t, path).links {
			to, err := url.Parse(link)
			if err != nil {
				t.Errorf("%s: %v", path, err)
				continue
			}
			if to.IsAbs() {
				continue
			}
			target := path
			if to.Path != "" {
				target = filepath.Join(filepath.Dir(path), to.Path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", path, link)
			} else if to.Fragment != "" && filepath.Ext(target) == ".md" && !slices.Contains(readPage(t, target).anchors, to.Fragment) {
				t.Errorf("%s links to %s, which has no such heading", path, link)
			}
		}
	}
}
