// Package swrun carries the source of the packages that kernels are written
// against, so that a workload can be type-checked and priced with no Go toolchain.
package swrun

import (
	"embed"
	"io/fs"
)

//go:embed mem/*.go athread/*.go server/*.go gomp/*.go failstop/*.go replicate/*.go workload/*.go
//go:embed internal/offload/*/*.go internal/tasking/*.go
//go:embed sim/chip/chip.go sim/dma/span.go internal/run/options.go
var api embed.FS

// API returns the source of the public packages, and of the types and constants
// that they hand on, each in its own folder.
func API() fs.FS { return api }
