// Package build holds the sources that are built against the user's GCC on first use.
// The packages below it turn C, C++ and Fortran into programs that swrun can run.
package build

import "embed"

// Sources holds the GCC plugin, the glue that is linked into each program, and the layer for those that use MPI.
//
//go:embed arch/x86_64 arch/aarch64 plugin glue pmpi
var Sources embed.FS
