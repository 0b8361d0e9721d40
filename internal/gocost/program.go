// Package gocost derives the arithmetic cost of Go kernels from their source.
package gocost

import (
	"io/fs"
	"path"

	"github.com/swrun/swrun/sim/pipeline"
)

// Program is the priced source of a workload.
type Program struct{}

// Site is what one execution of a marker pays for.
type Site struct {
	Once    pipeline.Block
	Shares  int
	Repeats bool
	Body    pipeline.Block
}

// Load prices the kernels of source. It does not analyse them yet.
func Load(fs.FS) (*Program, error) { return &Program{}, nil }

// Site returns the cost of a marker. Every block is empty as yet.
func (p *Program) Site(string, int, string) (Site, error) { return Site{Shares: 1}, nil }

// Name returns the name by which reports call a file.
func (p *Program) Name(file string) string { return path.Base(file) }
