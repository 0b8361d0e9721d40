package swrun

import (
	"embed"
	"io/fs"
)

// The linker leaves this out of every program that does not call Library.
//
//go:embed LICENSE go.mod go.sum api.go sim record/*.go mem/*.s
//go:embed internal/atomicfile/*.go internal/gocost/*.go internal/gocost/stubs internal/ledger/*.go
//go:embed internal/advice/*.go internal/fault/*.go internal/profile/*.go
//go:embed internal/replay/*.go internal/spell/*.go internal/timeline/*.go
var library embed.FS

// Library returns what package workload needs of this module besides [API], so
// that the Go lessons build with no checkout.
func Library() fs.FS { return library }
