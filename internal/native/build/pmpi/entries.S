// Both names of every call in the installed mpi.h, for x86-64. They are weak, so that
// layer.c can take over the PMPI_ name, and a program's own profiler the other.
	.macro entry name
	.text
	.weak MPI_\name, PMPI_\name
	.type MPI_\name, @function
	.type PMPI_\name, @function
MPI_\name:
	jmp PMPI_\name@PLT
PMPI_\name:
	lea 1f(%rip), %rax
	mov %rax, swrun_mpi_entry(%rip)
	jmp swrun_mpi_forward
	.data
	.balign 8
1:	.quad 0
	.asciz "PMPI_\name"
	.endm

#include "entries.inc"

	.section .note.GNU-stack, "", @progbits
