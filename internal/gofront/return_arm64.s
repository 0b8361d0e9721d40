#include "textflag.h"

// func ReturnAddress() uintptr
TEXT ·ReturnAddress(SB), NOSPLIT|NOFRAME, $0-8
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

// func stackHash() uint64
TEXT ·stackHash(SB), NOSPLIT|NOFRAME, $0-8
	MOVD ZR, R0
	MOVD R29, R1

frame:
	ROR  $45, R0
	ADD  R0<<2, R0
	MOVD 8(R1), R2
	ADD  R2, R0
	MOVD (R1), R1
	CBNZ R1, frame
	MOVD R0, ret+0(FP)
	RET
