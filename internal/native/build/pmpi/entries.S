// Both names of every call in the installed mpi.h. They are weak, so that
// layer.c can take over the PMPI_ name, and a program's own profiler the other.
#include "macros.inc"

	.macro entry name
	.text
	.weak MPI_\name, PMPI_\name
	.type MPI_\name, @function
	.type PMPI_\name, @function
MPI_\name:
	jump PMPI_\name
PMPI_\name:
	store_address 1f, swrun_mpi_entry
	jump swrun_mpi_forward
	.data
	.balign 8
1:	.quad 0
	.asciz "PMPI_\name"
	.endm

#include "entries.inc"

	.section .note.GNU-stack, "", @progbits
