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

	.section .note.GNU-stack, "", @progbits
