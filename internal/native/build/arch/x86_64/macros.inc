// For pmpi/entries.S. Neither macro changes an argument of the call.
	.macro jump function
	jmp \function@PLT
	.endm

	.macro store_address label, word
	lea \label(%rip), %rax
	mov %rax, \word(%rip)
	.endm
