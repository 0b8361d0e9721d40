// For pmpi/entries.S. Neither macro changes an argument of the call.
	.macro jump function
	b \function
	.endm

	.macro store_address label, word
	adrp x16, \label
	add x16, x16, :lo12:\label
	adrp x17, \word
	str x16, [x17, :lo12:\word]
	.endm
