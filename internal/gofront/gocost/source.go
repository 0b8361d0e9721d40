package gocost

import (
	"embed"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/swrun/swrun"
)

// stubs declares what kernels may use of the standard library.
//
//go:embed stubs
var stubs embed.FS

// sourcePackage is the files of one folder that have one package name.
type sourcePackage struct {
	folder, name string
	files        []*ast.File
	checked      *types.Package
}

// checker gives types to a workload's source with no Go toolchain at hand. It
// knows the source itself, the API and a few stubs. Whatever comes from other
// packages has an invalid type, which matters only if a kernel uses it.
type checker struct {
	files    *token.FileSet
	info     *types.Info
	packages []*sourcePackage
	imported map[string]*types.Package
}

// check parses the named files of source, and finds their types.
func check(files *token.FileSet, source fs.FS, names []string) ([]*ast.File, *types.Info, error) {
	c := &checker{files: files, imported: map[string]*types.Package{}, info: &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
		Instances:  map[*ast.Ident]types.Instance{},
	}}
	parsed, err := c.parse(source, names)
	if err != nil {
		return nil, nil, err
	}
	for i, file := range parsed {
		p := c.packageFor(path.Dir(names[i]), file.Name.Name)
		p.files = append(p.files, file)
	}
	for _, p := range c.packages {
		c.checkSource(p)
	}
	return parsed, c.info, nil
}

func (c *checker) parse(source fs.FS, names []string) ([]*ast.File, error) {
	var parsed []*ast.File
	for _, name := range names {
		text, err := fs.ReadFile(source, name)
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(c.files, name, text, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		parsed = append(parsed, file)
	}
	return parsed, nil
}

func (c *checker) packageFor(folder, name string) *sourcePackage {
	for _, p := range c.packages {
		if p.folder == folder && p.name == name {
			return p
		}
	}
	c.packages = append(c.packages, &sourcePackage{folder: folder, name: name})
	return c.packages[len(c.packages)-1]
}

func (c *checker) checkSource(p *sourcePackage) *types.Package {
	if p.checked == nil {
		p.checked = types.NewPackage("./"+p.folder, p.name)
		c.checkFiles(p.checked, p.files, c.info)
	}
	return p.checked
}

// checkFiles ignores errors: the compiler has accepted this code, so they only
// come from packages that are not known. With no info it skips function bodies.
func (c *checker) checkFiles(p *types.Package, files []*ast.File, info *types.Info) {
	config := &types.Config{Importer: c, IgnoreFuncBodies: info == nil, Error: func(error) {}}
	_ = types.NewChecker(config, c.files, p, info).Files(files)
}

// Import implements types.Importer.
func (c *checker) Import(importPath string) (*types.Package, error) {
	if p := c.imported[importPath]; p != nil {
		return p, nil
	}
	files, err := c.declarations(importPath)
	if err != nil {
		return nil, err
	}
	if len(files) > 0 {
		c.imported[importPath] = types.NewPackage(importPath, files[0].Name.Name)
		c.checkFiles(c.imported[importPath], files, nil)
		return c.imported[importPath], nil
	}
	if p := c.findSource(importPath); p != nil {
		return c.checkSource(p), nil
	}
	return nil, fmt.Errorf("package %s is not embedded", importPath)
}

// declarations parses a package of the API or a stub, if importPath names one.
func (c *checker) declarations(importPath string) ([]*ast.File, error) {
	var from fs.FS = stubs
	pattern := "stubs/" + importPath + ".go.txt"
	if folder, ok := strings.CutPrefix(importPath, module); ok {
		from, pattern = swrun.API(), folder+"/*.go"
	}
	names, err := fs.Glob(from, pattern)
	if err != nil {
		return nil, err
	}
	return c.parse(from, slices.DeleteFunc(names, isTest))
}

// findSource matches the longest folder that ends an import path. The top
// folder has no name of its own, so it goes by its package's.
func (c *checker) findSource(importPath string) *sourcePackage {
	var best *sourcePackage
	for _, p := range c.packages {
		matches := hasPathSuffix(importPath, p.folder) || p.folder == "." && path.Base(importPath) == p.name
		importable := p.name != "main" && !strings.HasSuffix(p.name, "_test")
		if matches && importable && (best == nil || len(p.folder) > len(best.folder)) {
			best = p
		}
	}
	return best
}

func hasPathSuffix(name, suffix string) bool {
	return name == suffix || strings.HasSuffix(name, "/"+suffix)
}

func isTest(name string) bool { return strings.HasSuffix(name, "_test.go") }
