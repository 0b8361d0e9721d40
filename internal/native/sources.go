// Package native is the front end for C, C++ and Fortran programs. This
// package holds the sources that are built against the user's GCC on first use.
package native

import "embed"

// Sources holds the GCC plugin, the glue that is linked into each program, and the layer for those that use MPI.
//
//go:embed plugin glue pmpi
var Sources embed.FS
