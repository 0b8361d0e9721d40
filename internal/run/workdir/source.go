package workdir

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

const module = "github.com/swrun/swrun/"

// Effects is the most that a run may do outside its process.
type Effects int

// The effects, of which each includes those before it.
const (
	None    Effects = iota
	Streams         // it may use standard input, output and error
	Any
)

// EffectsOf finds what a function could do. That is anything,
// unless source holds it and all of its package that it uses.
func EffectsOf(function any, source fs.FS) Effects {
	code := runtime.FuncForPC(reflect.ValueOf(function).Pointer())
	switch {
	case code == nil || strings.HasPrefix(code.Name(), module+"kernels/"):
		return None
	case source == nil:
		return Any
	}
	home, _ := code.FileLine(code.Entry())
	holdsFunction, writes, declared, used := false, false, map[string]bool{}, map[string]bool{}
	effects := None
	err := fs.WalkDir(source, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" {
			return err
		}
		text, err := fs.ReadFile(source, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, 0)
		if err != nil {
			return err
		}
		holdsFunction = holdsFunction || path.Base(name) == path.Base(home)
		writes = writes || importsWriter(file)
		if usesStreams(file) {
			effects = Streams
		}
		noteNames(file, declared, used)
		return nil
	})
	for name := range used {
		writes = writes || !declared[name] && types.Universe.Lookup(name) == nil
	}
	if err != nil || writes || !holdsFunction {
		return Any
	}
	return effects
}

var streamName = regexp.MustCompile(`^(Std(in|out|err)|(Print|Scan)(f|ln)?|print(ln)?)$`)

func usesStreams(file *ast.File) bool {
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.Ident:
			if streamName.MatchString(node.Name) {
				return true
			}
		case *ast.ImportSpec:
			if strings.HasPrefix(importPath(node), "log") {
				return true
			}
		}
	}
	return false
}

// noteNames uses the parser's own resolution, which is enough to find names from other files.
func noteNames(file *ast.File, declared, used map[string]bool) {
	for name := range file.Scope.Objects {
		declared[name] = true
	}
	for _, imported := range file.Imports {
		declared[localName(imported)] = true
	}
	for _, name := range file.Unresolved {
		used[name.Name] = true
	}
}

func importPath(imported *ast.ImportSpec) string { return strings.Trim(imported.Path.Value, "\"`") }

func localName(imported *ast.ImportSpec) string {
	if imported.Name != nil {
		return imported.Name.Name
	}
	return path.Base(strings.TrimSuffix(importPath(imported), "/v2"))
}

func importsWriter(file *ast.File) bool {
	return slices.ContainsFunc(file.Imports, func(imported *ast.ImportSpec) bool {
		if importPath(imported) == "os" {
			return writesWithOS(file, localName(imported))
		}
		return !isHarmless(importPath(imported))
	})
}

func isHarmless(imported string) bool {
	family, _, _ := strings.Cut(imported, "/")
	standard := strings.Fields(`bufio bytes cmp compress container context crypto embed encoding errors flag fmt go
		hash image io iter log maps math path reflect regexp runtime slices sort strconv strings sync testing text time
		unicode unsafe`)
	exceptions := []string{"crypto/tls", "io/ioutil", "log/syslog"}
	return slices.Contains(standard, family) && !slices.Contains(exceptions, imported) ||
		strings.HasPrefix(imported, module) || strings.HasPrefix(imported, "gonum.org/v1/gonum/")
}

func writesWithOS(file *ast.File, name string) bool {
	reading := strings.Fields(`Args DirFS ErrNotExist Exit File Getenv IsNotExist LookupEnv Open ReadDir ReadFile Stat
		Stderr Stdin Stdout`)
	for node := range ast.Preorder(file) {
		if s, ok := node.(*ast.SelectorExpr); ok {
			if from, ok := s.X.(*ast.Ident); ok && from.Name == name && !slices.Contains(reading, s.Sel.Name) {
				return true
			}
		}
	}
	return false
}
