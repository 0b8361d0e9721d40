package swrun

import (
	"embed"
	"io/fs"
)

// The linker leaves this out of every program that does not call Library.
//
//go:embed LICENSE go.mod go.sum api.go sim record/*.go
//go:embed cli/*.go internal/command/*.go internal/report/*.go internal/report/chart internal/report/web
//go:embed internal/analysis/port/source/*.go
//go:embed internal/model internal/support internal/gofront internal/run internal/resilience
//go:embed internal/analysis/advice/*.go internal/analysis/profile/*.go internal/analysis/timeline/*.go
//go:embed internal/analysis/sensitivity/*.go internal/analysis/verdict/*.go internal/fidelity/accuracy
var library embed.FS

// Library returns what package cli needs of this module besides [API], so
// that the Go lessons build with no checkout.
func Library() fs.FS { return library }
