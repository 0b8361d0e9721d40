#include "textflag.h"

// func ReturnAddress() uintptr
TEXT ·ReturnAddress(SB), NOSPLIT|NOFRAME, $0-8
	MOVQ 8(BP), AX
	MOVQ AX, ret+0(FP)
	RET

// func returnAddresses() (own, outer uintptr)
TEXT ·returnAddresses(SB), NOSPLIT|NOFRAME, $0-16
	MOVQ 8(BP), AX
	MOVQ AX, own+0(FP)
	MOVQ (BP), AX
	MOVQ 8(AX), AX
	MOVQ AX, outer+8(FP)
	RET

// func stackHash() uint64
TEXT ·stackHash(SB), NOSPLIT|NOFRAME, $0-8
	XORL AX, AX
	MOVQ BP, CX

frame:
	ROLQ  $19, AX
	LEAQ  (AX)(AX*4), AX
	ADDQ  8(CX), AX
	MOVQ  (CX), CX
	TESTQ CX, CX
	JNZ   frame
	MOVQ  AX, ret+0(FP)
	RET
