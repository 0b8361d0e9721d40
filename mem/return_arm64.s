#include "textflag.h"

// func returnAddress() uintptr
TEXT ·returnAddress(SB), NOSPLIT|NOFRAME, $0-8
	MOVD 8(R29), R0
	MOVD R0, ret+0(FP)
	RET

// func returnAddresses() (own, outer uintptr)
TEXT ·returnAddresses(SB), NOSPLIT|NOFRAME, $0-16
	MOVD 8(R29), R0
	MOVD R0, own+0(FP)
	MOVD (R29), R0
	MOVD 8(R0), R0
	MOVD R0, outer+8(FP)
	RET
