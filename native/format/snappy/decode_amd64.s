#include "go_asm.h"
#include "textflag.h"

// COPY_FIELDS turns DX, a copy element, into its offset, and sets CX to its length.
#define COPY_FIELDS \
	MOVBLZX DX, CX; \
	SHRL    $8, DX; \
	ANDQ    tagTable_offsetMask(R11)(CX*8), DX; \
	ADDQ    tagTable_offsetBase(R11)(CX*8), DX; \
	MOVQ    tagTable_length(R11)(CX*8), CX

// MARGIN keeps a pair's elements, and what they write beyond the slack, inside the block.
#define MARGIN 20

// CHUNK is how many bytes of input are measured at a time.
#define CHUNK 1024

#define SPLAT(value, x, y) \
	MOVL         $value, AX; \
	VMOVD        AX, x; \
	VPBROADCASTB x, y

DATA lanes<>+0(SB)/8, $0x0706050403020100
DATA lanes<>+8(SB)/8, $0x0F0E0D0C0B0A0908
GLOBL lanes<>(SB), RODATA|NOPTR, $16

// func decodeCommon(dst, src []byte, d, s int, tags *tagTable) (nextD, nextS int)
//
// Branches on a tag's type cannot be predicted, and finding each tag from the last is a long chain. So a
// turn of the main loop takes a pair: a copy, with the short literal before it if there is one. Vectors first
// measure the pair that would start at every byte of a chunk, which cuts the chain to a load and an add.
//
//	SI, R9   next tag, end of the chunk            AX  the literal's length   BX   the copy's source
//	DI, R10  next output, end of dst less MARGIN   CX  the copy's length      R14  the copy's target
//	R8       start of dst                          DX  the copy's offset      R15  the size of the pair
//	R11      tags                                  R12 from a byte of the chunk to the size of its pair
TEXT ·decodeCommon(SB), 0, $1032-88
	MOVQ dst_base+0(FP), R8
	MOVQ dst_len+8(FP), R10
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), R9
	MOVQ d+48(FP), DI
	ADDQ SI, R9
	MOVQ R9, CHUNK(SP)
	LEAQ -MARGIN(R8)(R10*1), R10
	ADDQ R8, DI
	ADDQ s+56(FP), SI
	MOVQ tags+64(FP), R11
	VBROADCASTI128 lanes<>(SB), Y8
	SPLAT(1, X9, Y9)
	SPLAT(3, X10, Y10)
	SPLAT(16, X11, Y11)
	SPLAT(0x3F, X12, Y12)
	SPLAT(0x70, X13, Y13)
	VPXOR Y14, Y14, Y14

chunk:
	MOVQ    CHUNK(SP), R9
	SUBQ    $MARGIN, R9
	LEAQ    CHUNK(SI), AX
	CMPQ    AX, R9
	CMOVQLT AX, R9
	CMPQ    SI, R9
	JGE     nearEnd
	MOVQ    SP, R12
	SUBQ    SI, R12
	MOVQ    SI, AX

measure:
	VMOVDQU  (AX), Y0
	VPAND    Y10, Y0, Y1     // the types
	VPAND    16(AX), Y10, Y2 // the types of the 16 bytes after each half
	VPSRLW   $2, Y0, Y0
	VPAND    Y12, Y0, Y0
	VPADDB   Y9, Y0, Y0
	VPADDB   Y9, Y0, Y0
	VPCMPEQB Y14, Y1, Y3
	VPAND    Y3, Y0, Y0      // the size of the literal, or 0
	VPADDB   Y8, Y0, Y3      // where the copy is
	VPADDB   Y13, Y3, Y4
	VPSUBB   Y11, Y3, Y3
	VPSHUFB  Y4, Y1, Y1
	VPSHUFB  Y3, Y2, Y2
	VPOR     Y2, Y1, Y1      // the copy's type, which is the size of its offset
	VPADDB   Y9, Y0, Y0
	VPADDB   Y1, Y0, Y0
	VMOVDQU  Y0, (AX)(R12*1)
	ADDQ     $32, AX
	CMPQ     AX, R9
	JLT      measure
	JMP      next

	PCALIGN $64

pair:
	MOVBLZX (SI)(R12*1), R15
	MOVBLZX (SI), AX
	VMOVDQU 1(SI), X1
	VMOVDQU X1, (DI)
	MOVQ    tagTable_pairedSize(R11)(AX*8), DX
	MOVL    (SI)(DX*1), DX
	MOVQ    tagTable_pairedLength(R11)(AX*8), AX
	COPY_FIELDS
	LEAQ    (DI)(AX*1), R14
	MOVQ    R14, BX
	SUBQ    DX, BX
	CMPQ    BX, R8
	JLT     single
	CMPL    DX, $8
	JEQ     wordPeriod

copy:
	CMPL    DX, CX
	JLT     overlapping
	CMPL    CX, $16
	JGT     long
	VMOVDQU (BX), X0
	VMOVDQU X0, (R14)

advance:
	ADDQ R15, SI
	LEAQ (R14)(CX*1), DI

next:
	CMPQ DI, R10
	JGE  nearEnd
	CMPQ SI, R9
	JLT  pair
	JMP  chunk

nearEnd:
	CMPQ SI, CHUNK(SP)
	JGE  done
	LEAQ MARGIN(R10), AX
	CMPQ DI, AX
	JGE  done

single:
	MOVL  (SI), DX
	MOVQ  DI, R14
	MOVL  DX, AX
	ANDL  $3, AX
	JEQ   literal
	LEAQ  1(AX), R15
	COPY_FIELDS
	MOVQ  DI, BX
	SUBQ  DX, BX
	CMPQ  BX, R8
	JGE   copy

done:
	SUBQ R8, DI
	SUBQ src_base+24(FP), SI
	MOVQ DI, nextD+72(FP)
	MOVQ SI, nextS+80(FP)
	VZEROUPPER
	RET

literal:
	MOVBLZX DX, CX
	MOVQ    tagTable_length(R11)(CX*8), CX
	LEAQ    1(SI), BX
	LEAQ    1(CX), R15
	CMPL    CX, $const_maxShortLiteral
	JGT     done

long:
	VMOVDQU (BX), Y0
	VMOVDQU 32(BX), Y1
	VMOVDQU Y0, (R14)
	VMOVDQU Y1, 32(R14)
	JMP     advance

	// Sorted 64-bit values copy from the word before. A load of that would have to wait for the two stores
	// that made it, so it is put together in a register, and the last word is stored whole for the next turn.
wordPeriod:
	LEAQ         -8(DI), R13
	CMPQ         R13, R8
	JLT          copy
	CMPL         AX, $8
	JGE          copy
	MOVQ         (R13), R13
	MOVQ         1(SI), BX
	MOVL         CX, DX
	LEAL         (AX*8), CX
	SHRQ         CX, BX, R13
	VMOVQ        R13, X0
	VPBROADCASTQ X0, Y0
	VMOVDQU      Y0, (R14)
	VMOVDQU      Y0, 32(R14)
	LEAL         (DX*8), CX
	RORQ         CX, R13
	ADDQ         R15, SI
	LEAQ         (R14)(DX*1), DI
	MOVQ         R13, -8(DI)
	JMP          next

overlapping:
	XORL  AX, AX
	CMPL  DX, $8
	JGE   words
	TESTL DX, DX
	JNE   bytes

	// An offset of zero is an error, which decodeRare finds once any literal before it is passed.
	TESTB $3, (SI)
	JEQ   single
	JMP   done

bytes:
	MOVB (BX)(AX*1), R13
	MOVB R13, (R14)(AX*1)
	INCL AX
	CMPL AX, CX
	JLT  bytes
	JMP  advance

words:
	MOVQ (BX)(AX*1), R13
	MOVQ R13, (R14)(AX*1)
	ADDL $8, AX
	CMPL AX, CX
	JLT  words
	JMP  advance
