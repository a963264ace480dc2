#include "textflag.h"

// Both forms add up groups of eight biased values, wrapping around, and their upper halves.

// func sumHalvesAVX2(values *int64, groups int, lanes *[2][8]uint64)
TEXT ·sumHalvesAVX2(SB), NOSPLIT, $0-24
	MOVQ     values+0(FP), SI
	MOVQ     groups+8(FP), CX
	MOVQ     lanes+16(FP), DI
	VPCMPEQQ Y7, Y7, Y7
	VPSLLQ   $63, Y7, Y7
	VPXOR    Y0, Y0, Y0
	VPXOR    Y1, Y1, Y1
	VPXOR    Y2, Y2, Y2
	VPXOR    Y3, Y3, Y3

loop:
	VPXOR  (SI), Y7, Y4
	VPXOR  32(SI), Y7, Y5
	VPADDQ Y4, Y0, Y0
	VPADDQ Y5, Y1, Y1
	VPSRLQ $32, Y4, Y4
	VPSRLQ $32, Y5, Y5
	VPADDQ Y4, Y2, Y2
	VPADDQ Y5, Y3, Y3
	ADDQ   $64, SI
	DECQ   CX
	JNZ    loop

	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VMOVDQU Y2, 64(DI)
	VMOVDQU Y3, 96(DI)
	VZEROUPPER
	RET

// func sumHalvesAVX512(values *int64, groups int, lanes *[2][8]uint64)
TEXT ·sumHalvesAVX512(SB), NOSPLIT, $0-24
	MOVQ         values+0(FP), SI
	MOVQ         groups+8(FP), CX
	MOVQ         lanes+16(FP), DI
	MOVQ         $0x8000000000000000, AX
	VPBROADCASTQ AX, Z7
	VPXORQ       Z0, Z0, Z0
	VPXORQ       Z2, Z2, Z2

loop:
	VPXORQ (SI), Z7, Z4
	VPADDQ Z4, Z0, Z0
	VPSRLQ $32, Z4, Z4
	VPADDQ Z4, Z2, Z2
	ADDQ   $64, SI
	DECQ   CX
	JNZ    loop

	VMOVDQU64 Z0, (DI)
	VMOVDQU64 Z2, 64(DI)
	VZEROUPPER
	RET
