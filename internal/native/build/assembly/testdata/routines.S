/* Routines for either core of either chip. */
#if !defined __sw_slave__
#define REAL(n) $f##n
#define VECTOR $f16
#define VECTOR_RESULT $f0
#elif __SWRUN_GENERATION__ == 1
#define REAL(n) $##n
#define VECTOR $16
#define VECTOR_RESULT $0
#else
#define REAL(n) $##n
#define VECTOR $48
#define VECTOR_RESULT $32
#endif

	.set noreorder
	.macro routine name
	.align 4
	.globl \name
	.ent \name
\name:
	.endm
FRAME = 32

	.text
routine weigh
	mov $16, $0
	.irp n, 17, 18, 19, 20, 21
	addl $0, $\n, $0
	.endr
	ldl $1, 0($sp);	ldw $2, 8($sp)	# the seventh and eighth
	s4addl $1, $0, $0
	s8addl $2, $0, $0
	ret $31, ($26), 1

routine mix
	fmov REAL(19), REAL(10)
.Lnext:	fldd REAL(11), 0($18)
	fmad REAL(17), REAL(11), REAL(10), REAL(10)
	addw $16, -1, $16
#ifdef __sw_slave__
	addw $18, 8, $18		// an address in LDM has 32 bits
#else
	addl $18, 8, $18
#endif
	bgt $16, .Lnext
	fmov REAL(10), REAL(16)
	br $31, sqrt

routine twice
	vaddd VECTOR, VECTOR, VECTOR_RESULT
	ret

routine relay
	ldih $gp, 0($27)	!gpdisp!1
	ldi $gp, 0($gp)		!gpdisp!1
	ldgp $gp, 0($27)
	ldi $sp, -FRAME($sp)
	stl $26, 0($sp)
	ldih $1, table($gp)	!gprelhigh
	ldi $1, table($1)	!gprellow
	ldl $1, 8($1)
	addl $16, $1, $16
	ldl $27, triple($gp)	!literal!2
	call $26, ($27), triple	!lituse_jsr!2
	mov $0, $16
	bsr $26, labs
	bsr $26, add_one
	ldl $26, 0($sp)
	ldi $sp, FRAME($sp)
	ret $31, ($26), 1

	.ent add_one
add_one:
	addl $0, 1, $0
	ret $31, ($26), 1

#ifdef __sw_slave__
routine read_ldm
	ldih $1, in_ldm+8($31)	!tprelhi
	ldl $0, in_ldm+8($1)	!tprello
	ret
#endif

	.section .rodata
	.ascii "a; b"
	.align 3
table:	.quad 11, 22
