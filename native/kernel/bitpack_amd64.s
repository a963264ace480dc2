#include "go_asm.h"
#include "textflag.h"

// DI is the target, SI the source, CX the groups left, AX the layout, R8 the bytes of a group and R9 the
// byte where its upper half starts.
#define LAYOUT \
	MOVQ groupLayout_width(AX), R8; \
	MOVQ groupLayout_half(AX), R9

#define UNPACK_CONSTANTS \
	LAYOUT; \
	VMOVDQU      groupLayout_low(AX), Y8; \
	VMOVDQU      groupLayout_high(AX), Y9; \
	VMOVDQU      groupLayout_right(AX), Y10; \
	VMOVDQU      groupLayout_left(AX), Y11; \
	VPBROADCASTD groupLayout_mask(AX), Y12

#define LOAD_GROUP \
	VMOVDQU     (SI), X0; \
	VINSERTI128 $1, (SI)(R9*1), Y0, Y0; \
	ADDQ        R8, SI

// Values of up to 25 bits lie within four bytes.
#define UNPACK_NARROW \
	LOAD_GROUP; \
	VPSHUFB Y8, Y0, Y0; \
	VPSRLVD Y10, Y0, Y0; \
	VPAND   Y12, Y0, Y0

#define UNPACK_WIDE \
	LOAD_GROUP; \
	VPSHUFB Y9, Y0, Y1; \
	VPSHUFB Y8, Y0, Y0; \
	VPSLLVD Y11, Y1, Y1; \
	VPSRLVD Y10, Y0, Y0; \
	VPOR    Y1, Y0, Y0; \
	VPAND   Y12, Y0, Y0

#define STORE32(offset) \
	VPADDD  Y13, Y0, Y0; \
	VMOVDQU Y0, offset(DI)

#define STORE64 \
	VEXTRACTI128 $1, Y0, X1; \
	VPMOVZXDQ    X0, Y0; \
	VPMOVZXDQ    X1, Y1; \
	VPADDQ       Y13, Y0, Y0; \
	VPADDQ       Y13, Y1, Y1; \
	VMOVDQU      Y0, (DI); \
	VMOVDQU      Y1, 32(DI); \
	ADDQ         $64, DI

TEXT ·unpack32AVX2(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ groups+16(FP), CX
	MOVQ layout+24(FP), AX
	MOVQ base+32(FP), BX
	VMOVQ BX, X13
	VPBROADCASTD X13, Y13
	UNPACK_CONSTANTS
	CMPQ R8, $25
	JA   wide
	CMPQ CX, $4
	JB   wide

narrow:
	UNPACK_NARROW
	STORE32(0)
	UNPACK_NARROW
	STORE32(32)
	UNPACK_NARROW
	STORE32(64)
	UNPACK_NARROW
	STORE32(96)
	ADDQ  $128, DI
	SUBQ  $4, CX
	CMPQ  CX, $4
	JAE   narrow
	TESTQ CX, CX
	JZ    done

wide:
	UNPACK_WIDE
	STORE32(0)
	ADDQ $32, DI
	DECQ CX
	JNZ  wide

done:
	VZEROUPPER
	RET

TEXT ·unpack64AVX2(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ groups+16(FP), CX
	MOVQ layout+24(FP), AX
	MOVQ base+32(FP), BX
	VMOVQ BX, X13
	VPBROADCASTQ X13, Y13
	UNPACK_CONSTANTS
	CMPQ R8, $25
	JA   wide

narrow:
	UNPACK_NARROW
	STORE64
	DECQ CX
	JNZ  narrow
	VZEROUPPER
	RET

wide:
	UNPACK_WIDE
	STORE64
	DECQ CX
	JNZ  wide
	VZEROUPPER
	RET

// UNPACK_WIDE on two groups at once. The count of groups is even.
TEXT ·unpack32AVX512(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ groups+16(FP), CX
	MOVQ layout+24(FP), AX
	MOVQ base+32(FP), BX
	LAYOUT
	VPBROADCASTD    BX, Z13
	VBROADCASTI64X4 groupLayout_low(AX), Z8
	VBROADCASTI64X4 groupLayout_high(AX), Z9
	VBROADCASTI64X4 groupLayout_right(AX), Z10
	VBROADCASTI64X4 groupLayout_left(AX), Z11
	VPBROADCASTD    groupLayout_mask(AX), Z12

loop:
	LOAD_GROUP
	VINSERTI32X4 $2, (SI), Z0, Z0
	VINSERTI32X4 $3, (SI)(R9*1), Z0, Z0
	ADDQ         R8, SI
	VPSHUFB      Z9, Z0, Z1
	VPSHUFB      Z8, Z0, Z0
	VPSLLVD      Z11, Z1, Z1
	VPSRLVD      Z10, Z0, Z0
	VPORD        Z1, Z0, Z0
	VPANDD       Z12, Z0, Z0
	VPADDD       Z13, Z0, Z0
	VMOVDQU32    Z0, (DI)
	ADDQ         $64, DI
	SUBQ         $2, CX
	JNZ          loop
	VZEROUPPER
	RET

#define PACK_CONSTANTS \
	LAYOUT; \
	VMOVQ        BX, X13; \
	VPBROADCASTD X13, Y13; \
	VPBROADCASTQ groupLayout_width(AX), Y8; \
	VMOVDQU      groupLayout_pairLeft(AX), Y9; \
	VMOVDQU      groupLayout_pairRight(AX), Y10; \
	VMOVDQU      groupLayout_shared(AX), X11; \
	VPXOR        Y12, Y12, Y12

// Joins the values of Y0 into pairs, and the pairs into halves.
#define PACK_GROUP \
	VPSUBD       Y13, Y0, Y0; \
	VPSRLQ       $32, Y0, Y1; \
	VPBLENDD     $0xAA, Y12, Y0, Y0; \
	VPSLLVQ      Y8, Y1, Y1; \
	VPOR         Y1, Y0, Y0; \
	VPSRLVQ      Y10, Y0, Y1; \
	VPSLLVQ      Y9, Y0, Y0; \
	VPUNPCKHQDQ  Y1, Y0, Y2; \
	VPBLENDD     $0xCC, Y12, Y0, Y0; \
	VPOR         Y2, Y0, Y0; \
	VEXTRACTI128 $1, Y0, X1; \
	VPSHUFB      X11, X0, X2; \
	VPOR         X2, X1, X1; \
	VMOVDQU      X0, (DI); \
	VMOVDQU      X1, (DI)(R9*1); \
	ADDQ         R8, DI

TEXT ·pack32AVX2(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ groups+16(FP), CX
	MOVQ layout+24(FP), AX
	MOVQ base+32(FP), BX
	PACK_CONSTANTS

loop:
	VMOVDQU (SI), Y0
	ADDQ    $32, SI
	PACK_GROUP
	DECQ    CX
	JNZ     loop
	VZEROUPPER
	RET

// The distances fit in 32 bits, so the low words of the values decide them.
TEXT ·pack64AVX2(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ groups+16(FP), CX
	MOVQ layout+24(FP), AX
	MOVQ base+32(FP), BX
	PACK_CONSTANTS

loop:
	VMOVDQU (SI), Y0
	VSHUFPS $0x88, 32(SI), Y0, Y0
	VPERMQ  $0xD8, Y0, Y0
	ADDQ    $64, SI
	PACK_GROUP
	DECQ    CX
	JNZ     loop
	VZEROUPPER
	RET

TEXT ·extremes32AVX2(SB), NOSPLIT, $0-24
	MOVQ    values+0(FP), SI
	MOVQ    groups+8(FP), CX
	MOVQ    lanes+16(FP), DI
	VMOVDQU (SI), Y0
	VMOVDQA Y0, Y1

loop:
	VPMINSD (SI), Y0, Y0
	VPMAXSD (SI), Y1, Y1
	ADDQ    $32, SI
	DECQ    CX
	JNZ     loop
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VZEROUPPER
	RET

#define EXTREMES64(offset, low, high) \
	VMOVDQU   offset(SI), Y4; \
	VPCMPGTQ  Y4, low, Y5; \
	VPCMPGTQ  high, Y4, Y6; \
	VBLENDVPD Y5, Y4, low, low; \
	VBLENDVPD Y6, Y4, high, high

TEXT ·extremes64AVX2(SB), NOSPLIT, $0-24
	MOVQ    values+0(FP), SI
	MOVQ    groups+8(FP), CX
	MOVQ    lanes+16(FP), DI
	VMOVDQU (SI), Y0
	VMOVDQA Y0, Y1
	VMOVDQA Y0, Y2
	VMOVDQA Y0, Y3

loop:
	EXTREMES64(0, Y0, Y2)
	EXTREMES64(32, Y1, Y3)
	ADDQ    $64, SI
	DECQ    CX
	JNZ     loop
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VMOVDQU Y2, 64(DI)
	VMOVDQU Y3, 96(DI)
	VZEROUPPER
	RET
