/* The __cross variables fill pages of their own, which the processes of a chip can share.
   An object that has one names this symbol, and so this file pads both sections to whole pages. */
	.section .swrun_cross, "aw", @progbits
	.balign 4096
	.section .swrun_cross_zeros, "aw", @nobits
	.balign 4096
	.globl swrun_cross_end
	.hidden swrun_cross_end
swrun_cross_end:

	.section .note.GNU-stack, "", @progbits
