#include "textflag.h"

// func returnAddress() uintptr
TEXT ·returnAddress(SB), NOSPLIT|NOFRAME, $0-8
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
