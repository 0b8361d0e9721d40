// Package native is the front end for C, C++ and Fortran programs. This
// package holds the sources that are built against the user's GCC on first use.
package native

import "embed"

// Sources holds the GCC plugin and the glue that is linked into each program.
//
//go:embed plugin glue
var Sources embed.FS
