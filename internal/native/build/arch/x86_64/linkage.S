/* The entry of a program that is started directly; see launcher.c. */
	.section .interp, "a"
	.string "/lib64/ld-linux-x86-64.so.2"

	.text
	.globl swrun_launch
	.type swrun_launch, @function
swrun_launch:
	mov %rsp, %rdi
	and $-16, %rsp
	call swrun_hand_over

/* Loads the static chain and jumps, from the slot a page further on; see thunks.c. */
	.section .rodata
	.globl swrun_thunk_template
	.hidden swrun_thunk_template
swrun_thunk_template:
1:	mov 1b + 4096(%rip), %r10
	jmp *1b + 4096 + 8(%rip)
	.org 1b + 32, 0xcc

	.section .note.GNU-stack, "", @progbits
