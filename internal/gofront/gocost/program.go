package gocost

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"sync"

	"github.com/swrun/swrun/internal/model/library"
	"github.com/swrun/swrun/internal/model/pipeline"
)

// Program is the priced source of a workload. It is safe for concurrent use.
type Program struct {
	source fs.FS
	names  []string // of its Go files
	main   analysis
	tests  func() analysis
}

// Site is what one execution of a marker pays for. Its blocks must not be changed.
type Site struct {
	// Once is the straight-line code of the Go block that holds the marker. It is
	// empty if that is the body of a Run or SIMD loop, which has paid already.
	Once pipeline.Block
	// Shares is the number of markers that run each time that block does. Each pays an equal part.
	Shares int
	// Repeats says that the block is the body of a loop, to be priced at its steady rate.
	Repeats bool
	// Body is one trip of a Run or SIMD loop, with its loop control.
	Body pipeline.Block
	// OnceText and BodyText are what each of the two prints.
	OnceText, BodyText library.Text
}

// Load prices the kernels of source, which may be nil. The error lists everything
// that it refuses. Kernels in test files wait until a Site falls in one.
func Load(source fs.FS) (*Program, error) {
	p := &Program{source: source}
	if source == nil {
		return p, nil
	}
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && path.Ext(name) == ".go" {
			p.names = append(p.names, name)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("reading the workload's source: %w", err)
	}
	p.main = analyse(source, slices.DeleteFunc(slices.Clone(p.names), isTest))
	if p.main.err != nil {
		return nil, p.main.err
	}
	p.tests = sync.OnceValue(func() analysis { return analyse(source, p.names) })
	return p, nil
}

// Site returns the cost of the marker "Run", "SIMD", "Count", "Get" or "Set" that
// is called at a file and line, as runtime.CallersFrames gives them.
func (p *Program) Site(file string, line int, marker string) (Site, error) {
	name := p.find(file)
	if name == "" {
		return Site{}, fmt.Errorf("%s:%d: %s is called from a file that is not in the workload's source\n"+
			"\tfix: declare `//go:embed *.go` above `var source embed.FS`, "+
			"add a pattern such as sub/*.go for each subfolder, and set Workload.Source to it",
			path.Base(file), line, marker)
	}
	a := p.analysisOf(name)
	if err := a.refused[siteKey{file: name, line: line}]; err != nil {
		return Site{}, err
	}
	if site, ok := a.sites[siteKey{name, line, marker}]; ok {
		return site, nil
	}
	if a.sites == nil && a.err != nil {
		return Site{}, a.err
	}
	return Site{}, fmt.Errorf("%s:%d: the workload's source has no call of %s here that can be priced\n"+
		"\tfix: embed the very files that are compiled, "+
		"and call %[3]s directly on a value whose type they declare or import from the API",
		name, line, marker)
}

// Wait says whether a call stands in a loop that only another core can end.
func (p *Program) Wait(file string, line int) Wait {
	name := p.find(file)
	return p.analysisOf(name).waiting[siteKey{file: name, line: line}]
}

// Reenters reports whether a loop may make a call over and over, with no metered work in between.
func (p *Program) Reenters(file string, line int) bool {
	name := p.find(file)
	return p.analysisOf(name).reentering[siteKey{file: name, line: line}]
}

// Kept lists what the code of a marker does with slices of earlier loops.
func (p *Program) Kept(file string, line int) []Kept {
	name := p.find(file)
	return p.analysisOf(name).kept[siteKey{file: name, line: line}]
}

func (p *Program) analysisOf(name string) analysis {
	if isTest(name) {
		return p.tests()
	}
	return p.main
}

// Name returns a file's path inside the source, or its base name if it is not there.
func (p *Program) Name(file string) string { return cmp.Or(p.find(file), path.Base(file)) }

// find returns the longest name in the source that ends file.
func (p *Program) find(file string) string {
	best := ""
	for _, name := range p.names {
		if len(name) > len(best) && hasPathSuffix(file, name) {
			best = name
		}
	}
	return best
}
