# Two loops of the same instructions, which differ only in their order.
	.macro loop name, first, second, third, fourth
	.globl \name
\name:	vldd $1, 0($16)
1:	\first
	\second
	\third
	\fourth
	subl $17, 1, $17
	bne $17, 1b
	vstd $4, 0($16)
	vstd $5, 32($16)
	ret
	.endm
	.macro load_a; vldd $2, 0($16); .endm
	.macro load_b; vldd $3, 32($16); .endm
	.macro use_a; vmuld $2, $1, $4; .endm
	.macro use_b; vmuld $3, $1, $5; .endm
	loop waiting, load_a, use_a, load_b, use_b
	loop overlapped, load_a, load_b, use_a, use_b

	.globl chained
chained:
	vmad $1, $2, $3, $3
	subl $16, 1, $16
	bne $16, chained
	ret

	.globl store
store:	mov 1, $1
	stl $1, 0($16)	# the race
	ret

	.globl misaligned
misaligned:
	nop
	vldd $1, 8($16)	# the fault
	vstd $1, 32($16)
	ret
