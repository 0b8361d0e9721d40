package swrun_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/swrun/swrun/"

// parseModule returns the syntax trees of the module's Go files, by their paths.
func parseModule(t *testing.T, positions *token.FileSet) map[string]*ast.File {
	t.Helper()
	files := map[string]*ast.File{}
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
		case entry.IsDir() && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")):
			return filepath.SkipDir
		case filepath.Ext(name) == ".go":
			files[filepath.ToSlash(name)], err = parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// No stock linter refuses these and yet allows `if err := f(); err != nil`.
func TestHeadersOnlyDeclare(t *testing.T) {
	positions := token.NewFileSet()
	for _, file := range parseModule(t, positions) {
		for node := range ast.Preorder(file) {
			var first ast.Stmt
			switch s := node.(type) {
			case *ast.IfStmt:
				first = s.Init
			case *ast.SwitchStmt:
				first = s.Init
			case *ast.TypeSwitchStmt:
				first = s.Init
			case *ast.ForStmt:
				// A loop may also give its variable a first value.
				if start, ok := s.Init.(*ast.AssignStmt); !ok || start.Tok != token.ASSIGN {
					first = s.Init
				}
			}
			if assignment, ok := first.(*ast.AssignStmt); first != nil && (!ok || assignment.Tok != token.DEFINE) {
				t.Errorf("%s: this header hides a side effect; give it a line of its own",
					positions.Position(first.Pos()))
			}
		}
	}
}

// layers lists folders from the bottom up. A package may import its own layer and those below.
var layers = [][]string{
	{"sim", "internal/model"},
	{"internal/gofront", "mem"},
	{"athread", "server", "gomp", "internal/tasking", "internal/offload"},
	{"internal/run"},
	{"workload", "internal/native", "kernels", "replicate", "failstop"},
	{"internal/command", "cli", "cmd"},
}

// layerOf returns -1 for a package that is in no layer.
func layerOf(dir string) int {
	holds := func(folder string) bool { return strings.HasPrefix(dir+"/", folder+"/") }
	return slices.IndexFunc(layers, func(folders []string) bool { return slices.ContainsFunc(folders, holds) })
}

func TestImportsPointDown(t *testing.T) {
	commands := len(layers) - 1
	for name, file := range parseModule(t, token.NewFileSet()) {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		own := layerOf(path.Dir(name))
		for _, spec := range file.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			if ours && own >= 0 && layerOf(imported) > own {
				t.Errorf("%s imports %s, which is in a higher layer", name, imported)
			}
			public := !strings.HasPrefix(name, "internal/")
			if ours && public && own != commands && strings.HasPrefix(imported, "internal/command") {
				t.Errorf("%s imports %s, which users reach only through cli", name, imported)
			}
		}
	}
}
