#include "textflag.h"

// func decodeCommon(dst, src []byte, d, s int) (nextD, nextS int)
//
// Literals and copies alternate unpredictably, so both take one path: find the source with a conditional
// move, and copy 16 bytes whatever the length.
//
//	SI, R9   next tag, end of src      AX  tag       DX   offset
//	DI, R10  next output, end of dst   CX  length    BX   source of the bytes
//	R8       start of dst              R11 tags      R12  the tag after this one
TEXT ·decodeCommon(SB), NOSPLIT, $0-80
	MOVQ dst_base+0(FP), R8
	MOVQ dst_len+8(FP), R10
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), R9
	MOVQ d+48(FP), DI
	ADDQ R8, R10
	ADDQ R8, DI
	ADDQ SI, R9
	ADDQ s+56(FP), SI
	LEAQ ·tags(SB), R11

	PCALIGN $64

element:
	MOVBLZX (SI), AX
	MOVWLZX 1(SI), DX
	MOVL    (R11)(AX*4), CX
	ANDL    1024(R11)(AX*4), DX
	ADDL    2048(R11)(AX*4), DX
	MOVQ    DI, BX
	SUBQ    DX, BX
	CMPQ    BX, R8
	JLT     done
	MOVL    AX, R12
	SHRL    $2, R12
	LEAQ    1(SI), R13
	ANDL    $3, AX
	LEAQ    1(R13)(R12*1), R12
	LEAQ    (R13)(AX*1), AX
	CMOVQNE AX, R12
	CMOVQEQ R13, BX
	CMPL    DX, CX
	JLT     overlapping
	CMPL    CX, $16
	JGT     long
	VMOVDQU (BX), X0
	VMOVDQU X0, (DI)

advance:
	MOVQ R12, SI
	ADDQ CX, DI
	CMPQ SI, R9
	JCC  done
	CMPQ DI, R10
	JCS  element

done:
	SUBQ R8, DI
	SUBQ src_base+24(FP), SI
	MOVQ DI, nextD+64(FP)
	MOVQ SI, nextS+72(FP)
	VZEROUPPER
	RET

long:
	CMPL    CX, $64
	JGT     done
	VMOVDQU (BX), Y0
	VMOVDQU 32(BX), Y1
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	JMP     advance

overlapping:
	CMPL  CX, $64
	JGT   done
	CMPL  DX, $8
	JNE   otherPeriod
	VPBROADCASTQ (BX), Y0
	VMOVDQU Y0, (DI)
	VMOVDQU Y0, 32(DI)
	JMP   advance

otherPeriod:
	XORL  AX, AX
	CMPL  DX, $8
	JGT   words
	TESTL DX, DX
	JEQ   done

bytes:
	MOVB (BX)(AX*1), R13
	MOVB R13, (DI)(AX*1)
	INCL AX
	CMPL AX, CX
	JLT  bytes
	JMP  advance

words:
	MOVQ (BX)(AX*1), R13
	MOVQ R13, (DI)(AX*1)
	ADDL $8, AX
	CMPL AX, CX
	JLT  words
	JMP  advance
