#include "textflag.h"

// DI is the target, DX the positions written, SI the indices and CX the groups left. Each lane of Y8 has
// the position where the group starts.
#define START \
	XORL         DX, DX; \
	LEAQ         ·setBits(SB), R8; \
	VPXOR        Y8, Y8, Y8; \
	MOVL         $8, BX; \
	VMOVD        BX, X9; \
	VPBROADCASTD X9, Y9

// Appends the positions of the lanes of Y0 whose sign is set.
#define APPEND_GROUP \
	VMOVMSKPS Y0, BX; \
	VPMOVZXBD (R8)(BX*8), Y0; \
	VPADDD    Y8, Y0, Y0; \
	VMOVDQU   Y0, (DI)(DX*4); \
	POPCNTL   BX, BX; \
	ADDQ      BX, DX; \
	VPADDD    Y9, Y8, Y8; \
	ADDQ      $32, SI

TEXT ·markedByBitsAVX2(SB), NOSPLIT, $0-40
	MOVQ     dst+0(FP), DI
	MOVQ     indices+8(FP), SI
	MOVQ     groups+16(FP), CX
	MOVQ     marks+24(FP), AX
	START
	VMOVDQU  (AX), Y10
	VPCMPEQD Y11, Y11, Y11
	VPSRLD   $27, Y11, Y11

loop:
	VMOVDQU (SI), Y1
	VPSRLD  $5, Y1, Y0
	VPERMD  Y10, Y0, Y0
	VPANDN  Y11, Y1, Y1
	VPSLLVD Y1, Y0, Y0
	APPEND_GROUP
	DECQ    CX
	JNZ     loop
	MOVQ    DX, n+32(FP)
	VZEROUPPER
	RET

TEXT ·markedByGatherAVX2(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ indices+8(FP), SI
	MOVQ groups+16(FP), CX
	MOVQ marks+24(FP), AX
	START

loop:
	VMOVDQU    (SI), Y1
	VPCMPEQD   Y2, Y2, Y2
	VPXOR      Y0, Y0, Y0
	VPGATHERDD Y2, (AX)(Y1*1), Y0
	VPSLLD     $31, Y0, Y0
	APPEND_GROUP
	DECQ       CX
	JNZ        loop
	MOVQ       DX, n+32(FP)
	VZEROUPPER
	RET
