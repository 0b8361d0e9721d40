// Package docs tests the manual: its commands run, its Go compiles, and its links lead somewhere.
package docs

import (
	"bytes"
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

const (
	root          = ".."
	chineseReadme = "README.zh-CN.md"
)

// page is what a Markdown file promises.
type page struct {
	scripts, links, anchors []string
	snippets                []snippet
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
			code := string(n.Lines().Value(source))
			switch string(n.Language(source)) {
			case "sh":
				p.scripts = append(p.scripts, code)
			case "go":
				line := bytes.Count(source[:n.Info.Segment.Start], []byte("\n")) + 2
				p.snippets = append(p.snippets, snippet{code: code, context: commentBefore(n, source), line: line})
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

// commentBefore gives the text of the HTML comment that stands right before a block, if there is one.
func commentBefore(block ast.Node, source []byte) string {
	html, ok := block.PreviousSibling().(*ast.HTMLBlock)
	if !ok || html.HTMLBlockType != ast.HTMLBlockType2 {
		return ""
	}
	comment := string(html.Lines().Value(source))
	if html.HasClosure() {
		comment += string(html.ClosureLine.Value(source))
	}
	return strings.NewReplacer("<!--", "", "-->", "").Replace(comment)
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
			_, err = os.Stat(target)
			if err != nil {
				t.Errorf("%s links to %s, which does not exist", path, link)
				continue
			}
			toHeading := to.Fragment != "" && filepath.Ext(target) == ".md"
			if toHeading && !slices.Contains(readPage(t, target).anchors, to.Fragment) {
				t.Errorf("%s links to %s, which has no such heading", path, link)
			}
		}
	}
}

func TestIndexListsEveryPage(t *testing.T) {
	links := readPage(t, "README.md").links
	for _, path := range pagePaths(t) {
		link, inManual := strings.CutPrefix(filepath.ToSlash(path), root+"/docs/")
		if inManual && link != "README.md" && !slices.Contains(links, link) {
			t.Errorf("docs/README.md does not link to %s", link)
		}
	}
}

func TestTheChineseReadmeHasTheSameCommandsAndFigures(t *testing.T) {
	comments := regexp.MustCompile(`(?m) *#.*`)
	// The parts that are not prose: blocks, and code in a line.
	code := regexp.MustCompile("(?s)```.*?```|`[^`]+`")
	commands := func(name string) []string {
		text, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		firstScreen := strings.Join(strings.SplitN(string(text), "\n## ", 3)[:2], "")
		return slices.Sorted(slices.Values(code.FindAllString(comments.ReplaceAllString(firstScreen, ""), -1)))
	}
	if english, chinese := commands("README.md"), commands(chineseReadme); !slices.Equal(english, chinese) {
		t.Errorf("the README has\n%q\nand its translation\n%q", english, chinese)
	}
}
