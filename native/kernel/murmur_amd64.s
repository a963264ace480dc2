#include "textflag.h"

#define CONSTANT(value, x, wide) \
	MOVL         $value, AX; \
	VMOVD        AX, x; \
	VPBROADCASTD x, wide

#define CONSTANTS(length, a, b, c, d, e, f) \
	CONSTANT(0xcc9e2d51, X8, a); \
	CONSTANT(0x1b873593, X9, b); \
	CONSTANT(0xe6546b64, X10, c); \
	CONSTANT(0x85ebca6b, X11, d); \
	CONSTANT(0xc2b2ae35, X12, e); \
	CONSTANT(length, X13, f)

// The hashes are in register 0, and register 3 is scratch.

#define ROTATE256(by, r) \
	VPSLLD $by, r, Y3; \
	VPSRLD $(32-by), r, r; \
	VPOR   Y3, r, r

#define MIX256(words) \
	VPMULLD Y8, words, words; \
	ROTATE256(15, words); \
	VPMULLD Y9, words, words; \
	VPXOR   words, Y0, Y0; \
	ROTATE256(13, Y0); \
	VPSLLD  $2, Y0, Y3; \
	VPADDD  Y10, Y0, Y0; \
	VPADDD  Y3, Y0, Y0

#define FINISH256 \
	VPXOR   Y13, Y0, Y0; \
	VPSRLD  $16, Y0, Y3; \
	VPXOR   Y3, Y0, Y0; \
	VPMULLD Y11, Y0, Y0; \
	VPSRLD  $13, Y0, Y3; \
	VPXOR   Y3, Y0, Y0; \
	VPMULLD Y12, Y0, Y0; \
	VPSRLD  $16, Y0, Y3; \
	VPXOR   Y3, Y0, Y0; \
	VMOVDQU Y0, (DI); \
	ADDQ    $32, DI

#define MIX512(words) \
	VPMULLD Z8, words, words; \
	VPROLD  $15, words, words; \
	VPMULLD Z9, words, words; \
	VPXORD  words, Z0, Z0; \
	VPROLD  $13, Z0, Z0; \
	VPSLLD  $2, Z0, Z3; \
	VPADDD  Z10, Z0, Z0; \
	VPADDD  Z3, Z0, Z0

#define FINISH512 \
	VPXORD  Z13, Z0, Z0; \
	VPSRLD  $16, Z0, Z3; \
	VPXORD  Z3, Z0, Z0; \
	VPMULLD Z11, Z0, Z0; \
	VPSRLD  $13, Z0, Z3; \
	VPXORD  Z3, Z0, Z0; \
	VPMULLD Z12, Z0, Z0; \
	VPSRLD  $16, Z0, Z3; \
	VPXORD  Z3, Z0, Z0; \
	VMOVDQU32 Z0, (DI); \
	ADDQ    $64, DI

TEXT ·murmur32AVX2(SB), NOSPLIT, $0-24
	MOVQ hashes+0(FP), DI
	MOVQ values+8(FP), SI
	MOVQ n+16(FP), CX
	CONSTANTS(4, Y8, Y9, Y10, Y11, Y12, Y13)

loop:
	VMOVDQU (DI), Y0
	VMOVDQU (SI), Y1
	ADDQ    $32, SI
	MIX256(Y1)
	FINISH256
	SUBQ $8, CX
	JNZ  loop
	VZEROUPPER
	RET

TEXT ·murmur64AVX2(SB), NOSPLIT, $0-24
	MOVQ hashes+0(FP), DI
	MOVQ values+8(FP), SI
	MOVQ n+16(FP), CX
	CONSTANTS(8, Y8, Y9, Y10, Y11, Y12, Y13)

loop:
	VMOVDQU (DI), Y0
	VMOVDQU (SI), Y2
	VSHUFPS $0x88, 32(SI), Y2, Y1
	VSHUFPS $0xDD, 32(SI), Y2, Y2
	VPERMQ  $0xD8, Y1, Y1
	VPERMQ  $0xD8, Y2, Y2
	ADDQ    $64, SI
	MIX256(Y1)
	MIX256(Y2)
	FINISH256
	SUBQ $8, CX
	JNZ  loop
	VZEROUPPER
	RET

TEXT ·murmur32AVX512(SB), NOSPLIT, $0-24
	MOVQ hashes+0(FP), DI
	MOVQ values+8(FP), SI
	MOVQ n+16(FP), CX
	CONSTANTS(4, Z8, Z9, Z10, Z11, Z12, Z13)

loop:
	VMOVDQU32 (DI), Z0
	VMOVDQU32 (SI), Z1
	ADDQ      $64, SI
	MIX512(Z1)
	FINISH512
	SUBQ $16, CX
	JNZ  loop
	VZEROUPPER
	RET

TEXT ·murmur64AVX512(SB), NOSPLIT, $0-24
	MOVQ hashes+0(FP), DI
	MOVQ values+8(FP), SI
	MOVQ n+16(FP), CX
	CONSTANTS(8, Z8, Z9, Z10, Z11, Z12, Z13)

loop:
	VMOVDQU32    (DI), Z0
	VMOVDQU64    (SI), Z4
	VMOVDQU64    64(SI), Z5
	VPMOVQD      Z4, Y1
	VPMOVQD      Z5, Y3
	VINSERTI64X4 $1, Y3, Z1, Z1
	VPSRLQ       $32, Z4, Z4
	VPSRLQ       $32, Z5, Z5
	VPMOVQD      Z4, Y2
	VPMOVQD      Z5, Y3
	VINSERTI64X4 $1, Y3, Z2, Z2
	ADDQ         $128, SI
	MIX512(Z1)
	MIX512(Z2)
	FINISH512
	SUBQ $16, CX
	JNZ  loop
	VZEROUPPER
	RET
