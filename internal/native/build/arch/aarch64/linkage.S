/* The entry of a program that is started directly; see launcher.c. */
	.section .interp, "a"
	.string "/lib/ld-linux-aarch64.so.1"

	.text
	.globl swrun_launch
	.type swrun_launch, @function
swrun_launch:
	mov x0, sp
	bl swrun_hand_over

/* Loads the static chain and jumps, from the slot a page further on; see thunks.c. */
	.section .rodata
	.balign 8
	.globl swrun_thunk_template
	.hidden swrun_thunk_template
swrun_thunk_template:
1:	ldr x18, 1b + 4096
	ldr x17, 1b + 4096 + 8
	br x17
	.org 1b + 32

	.section .note.GNU-stack, "", @progbits
