#include "go_asm.h"
#include "textflag.h"

// VPMADDUBSW wants one side unsigned, so a's signs move to b. No value is -128, so no pair of products overflows.

// func dotAVX2(a, b *int8, n int) int32
TEXT ·dotAVX2(SB), NOSPLIT, $0-28
	MOVQ     a+0(FP), SI
	MOVQ     b+8(FP), DI
	MOVQ     n+16(FP), CX
	XORQ     AX, AX
	VPXOR    Y0, Y0, Y0
	VPCMPEQW Y1, Y1, Y1
	VPSRLW   $15, Y1, Y1 // sixteen ones

next:
	PREFETCHT0 2048(DI)(AX*1) // a scan reads on from b, and the processor does not look past a page
	VMOVDQU    (SI)(AX*1), Y2
	VMOVDQU    (DI)(AX*1), Y3
	VPSIGNB    Y2, Y3, Y3
	VPABSB     Y2, Y2
	VPMADDUBSW Y3, Y2, Y2
	VPMADDWD   Y1, Y2, Y2
	VPADDD     Y2, Y0, Y0
	ADDQ       $32, AX
	CMPQ       AX, CX
	JLT        next

	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPSHUFD      $0x4E, X0, X1
	VPADDD       X1, X0, X0
	VPSHUFD      $0xB1, X0, X1
	VPADDD       X1, X0, X0
	VMOVD        X0, AX
	VZEROUPPER
	MOVL         AX, ret+24(FP)
	RET

// COUNT adds to DX the differences in the word at an offset.
#define COUNT(at) \
	MOVQ    at(DI), R8 \
	XORQ    at(SI), R8 \
	ANDQ    at(BX), R8 \
	POPCNTQ R8, R8     \
	ADDQ    R8, DX

// func fewestDifferencesPOPCNT(b, mask, tokens *Bits, n int) int
TEXT ·fewestDifferencesPOPCNT(SB), NOSPLIT, $0-40
	MOVQ b+0(FP), SI
	MOVQ mask+8(FP), BX
	MOVQ tokens+16(FP), DI
	MOVQ n+24(FP), CX
	MOVQ $const_BitsWidth, AX

token:
	XORL    DX, DX
	COUNT(0)
	COUNT(8)
	COUNT(16)
	COUNT(24)
	COUNT(32)
	COUNT(40)
	CMPQ    DX, AX
	CMOVQLT DX, AX
	ADDQ    $const_bitsSize, DI
	DECQ    CX
	JNZ     token

	MOVQ AX, ret+32(FP)
	RET
