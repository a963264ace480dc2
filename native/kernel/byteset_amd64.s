#include "textflag.h"

DATA  byteSetBits<>+0(SB)/8, $0x8040201008040201
DATA  byteSetBits<>+8(SB)/8, $0x0f0f0f0f0f0f0f0f
DATA  byteSetBits<>+16(SB)/8, $0x8080808080808080
GLOBL byteSetBits<>(SB), RODATA|NOPTR, $24

#define LOAD_CONSTANTS \
	VPBROADCASTQ byteSetBits<>+0(SB), Y10; \
	VPBROADCASTQ byteSetBits<>+8(SB), Y11; \
	VPBROADCASTQ byteSetBits<>+16(SB), Y12

// SPLIT loads 32 bytes, as they are, with their top bits flipped, and as the bit that each has in its element.
#define SPLIT(source, plain, flipped, bit) \
	VMOVDQU source, plain;       \
	VPXOR   Y12, plain, flipped; \
	VPSRLW  $4, plain, bit;      \
	VPAND   Y11, bit, bit;       \
	VPSHUFB bit, Y10, bit

#define LOAD_BLOCK \
	SPLIT((SI)(AX*1), Y0, Y1, Y2); \
	SPLIT(32(SI)(AX*1), Y3, Y4, Y5)

// HALF gives out a bit for each of 32 bytes that is in the set whose halves are Y6 and Y7. A shuffle gives zero for
// an index whose top bit is set, so each byte reads just one half.
#define HALF(plain, flipped, bit, out) \
	VPSHUFB   plain, Y6, Y8;   \
	VPSHUFB   flipped, Y7, Y9; \
	VPOR      Y9, Y8, Y8;      \
	VPAND     bit, Y8, Y8;     \
	VPCMPEQB  bit, Y8, Y8;     \
	VPMOVMSKB Y8, out

// MEMBERS is HALF for the block and a set.
#define MEMBERS(low, high, out) \
	VBROADCASTI128 low, Y6;  \
	VBROADCASTI128 high, Y7; \
	HALF(Y0, Y1, Y2, out);   \
	HALF(Y3, Y4, Y5, R8);    \
	SHLQ           $32, R8;  \
	ORQ            R8, out

// func seekAVX2(set *ByteSet, text *byte, at, end int, flip uint64) (blockEnd int, members uint64)
TEXT ·seekAVX2(SB), NOSPLIT, $0-56
	MOVQ set+0(FP), DI
	MOVQ text+8(FP), SI
	MOVQ at+16(FP), AX
	MOVQ end+24(FP), CX
	MOVQ flip+32(FP), DX
	LOAD_CONSTANTS

loop:
	LOAD_BLOCK
	MEMBERS((DI), 16(DI), BX)
	ADDQ $64, AX
	CMPQ BX, DX
	JNE  done
	CMPQ AX, CX
	JLT  loop

done:
	MOVQ AX, blockEnd+40(FP)
	MOVQ BX, members+48(FP)
	VZEROUPPER
	RET

// A block of 64 bytes has 62 whole triples.
//
// func findTripleAVX2(sets *[3]ByteSet, text *byte, at, end int) (blockEnd int, members uint64)
TEXT ·findTripleAVX2(SB), NOSPLIT, $0-48
	MOVQ sets+0(FP), DI
	MOVQ text+8(FP), SI
	MOVQ at+16(FP), AX
	MOVQ end+24(FP), CX
	LOAD_CONSTANTS

loop:
	LOAD_BLOCK
	MEMBERS((DI), 16(DI), BX)
	MEMBERS(32(DI), 48(DI), DX)
	MEMBERS(64(DI), 80(DI), R9)
	ADDQ $62, AX
	SHLQ $2, BX
	SHLQ $1, DX
	ANDQ DX, BX
	ANDQ R9, BX
	JNZ  done
	CMPQ AX, CX
	JLT  loop

done:
	MOVQ AX, blockEnd+32(FP)
	MOVQ BX, members+40(FP)
	VZEROUPPER
	RET
