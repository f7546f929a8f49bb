// The loops of kernel.go in AVX2 with FMA, and the product with weights in AVX-512 too.

#include "go_asm.h"
#include "textflag.h"

// ROW adds one number of a row, times the columns in Y12 and Y13, to the row's sums.
#define ROW(number, left, right) \
	VBROADCASTSS number, Y14;     \
	VFMADD231PS  Y12, Y14, left;  \
	VFMADD231PS  Y13, Y14, right

// SI and DI point into rows 0 and 3, and BX is the stride.
#define ROWS(at) \
	ROW(at(SI), Y0, Y1);       \
	ROW(at(SI)(BX*1), Y2, Y3); \
	ROW(at(SI)(BX*2), Y4, Y5); \
	ROW(at(DI), Y6, Y7);       \
	ROW(at(DI)(BX*1), Y8, Y9); \
	ROW(at(DI)(BX*2), Y10, Y11)

#define PAIRS(at) \
	VMOVDQU at(DX), Y13;   \
	VPSLLD  $16, Y13, Y12; \
	VPAND   Y15, Y13, Y13

#define CLEAR(left, right) \
	VXORPS left, left, left; \
	VXORPS right, right, right

#define ADD(left, right) \
	VADDPS (SI), left, left;     \
	VADDPS 32(SI), right, right; \
	ADDQ   BX, SI

#define STORE(left, right) \
	VMOVUPS left, (DI);    \
	VMOVUPS right, 32(DI); \
	ADDQ    BX, DI

#define EACH_ROW(do) do(Y0, Y1); do(Y2, Y3); do(Y4, Y5); do(Y6, Y7); do(Y8, Y9); do(Y10, Y11)

// START_TILE readies the rows of the tile in AX, with its depth in CX. Clearing a Y register clears its Z too.
#define START_TILE \
	MOVQ tile_in(AX), SI;       \
	MOVQ tile_inStride(AX), BX; \
	SHLQ $2, BX;                \
	LEAQ (SI)(BX*2), DI;        \
	ADDQ BX, DI;                \
	MOVQ tile_depth(AX), CX;    \
	EACH_ROW(CLEAR)

// func multiplyVectors(t *tile)
TEXT ·multiplyVectors(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	START_TILE

	MOVQ  tile_pairs(AX), DX
	TESTQ DX, DX
	JZ    floats
	MOVQ  tile_ahead(AX), R8
	ADDQ  DX, R8
	VPCMPEQD Y15, Y15, Y15
	VPSLLD   $16, Y15, Y15

	PCALIGN $32
nextPairs:
	PREFETCHT1 (R8) // never faults
	PAIRS(0)
	ROWS(0)
	PAIRS(32)
	ROWS(4)
	PAIRS(64)
	ROWS(8)
	PAIRS(96)
	ROWS(12)
	ADDQ $32, R8
	ADDQ $128, DX
	ADDQ $16, SI
	ADDQ $16, DI
	SUBQ $4, CX
	JG   nextPairs
	JMP  summed

floats:
	MOVQ tile_floats(AX), DX
	MOVQ tile_floatStride(AX), R8

	PCALIGN $32
nextFloats:
	VMOVUPS (DX), Y12
	VMOVUPS 32(DX), Y13
	ROWS(0)
	LEAQ (DX)(R8*4), DX
	ADDQ $4, SI
	ADDQ $4, DI
	DECQ CX
	JG   nextFloats

summed:
	MOVQ tile_out(AX), DI
	MOVQ tile_outStride(AX), BX
	SHLQ $2, BX
	CMPB tile_add(AX), $0
	JE   store
	MOVQ DI, SI
	EACH_ROW(ADD)

store:
	EACH_ROW(STORE)
	VZEROUPPER
	RET

#define WIDE_ROW(number, low, high) \
	VBROADCASTSS number, Z14;   \
	VFMADD231PS  Z12, Z14, low; \
	VFMADD231PS  Z13, Z14, high

// Z12 gets the first 8 columns of both panels, and Z13 the last 8. R9 is the size of a panel.
#define WIDE_ROWS(pairs, at) \
	VMOVDQU      pairs(DX), Y13;                \
	VINSERTI64X4 $1, pairs(DX)(R9*1), Z13, Z13; \
	VPSLLD       $16, Z13, Z12;                 \
	VPANDD       Z15, Z13, Z13;                 \
	WIDE_ROW(at(SI), Z0, Z1);                   \
	WIDE_ROW(at(SI)(BX*1), Z2, Z3);             \
	WIDE_ROW(at(SI)(BX*2), Z4, Z5);             \
	WIDE_ROW(at(DI), Z6, Z7);                   \
	WIDE_ROW(at(DI)(BX*1), Z8, Z9);             \
	WIDE_ROW(at(DI)(BX*2), Z10, Z11)

// WIDE_STORE puts the columns in order, and adds to them where K1 is set.
#define WIDE_STORE(low, high) \
	VSHUFF64X2 $0x44, high, low, Z12; \
	VSHUFF64X2 $0xee, high, low, Z13; \
	VADDPS     (DI), Z12, K1, Z12;    \
	VADDPS     64(DI), Z13, K1, Z13;  \
	VMOVUPS    Z12, (DI);             \
	VMOVUPS    Z13, 64(DI);           \
	ADDQ       BX, DI

// func multiplyTwoPanels(t *tile)
TEXT ·multiplyTwoPanels(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	START_TILE

	MOVQ         tile_pairs(AX), DX
	MOVQ         tile_ahead(AX), R8
	ADDQ         DX, R8
	IMUL3Q       $32, CX, R9
	MOVL         $0xffff0000, R10
	VPBROADCASTD R10, Z15

	PCALIGN $32
next:
	PREFETCHT1 (R8)
	WIDE_ROWS(0, 0)
	WIDE_ROWS(32, 4)
	WIDE_ROWS(64, 8)
	WIDE_ROWS(96, 12)
	ADDQ $64, R8
	ADDQ $128, DX
	ADDQ $16, SI
	ADDQ $16, DI
	SUBQ $4, CX
	JG   next

	MOVQ    tile_out(AX), DI
	MOVQ    tile_outStride(AX), BX
	SHLQ    $2, BX
	MOVBLZX tile_add(AX), R10
	NEGL    R10
	KMOVW   R10, K1
	WIDE_STORE(Z0, Z1)
	WIDE_STORE(Z2, Z3)
	WIDE_STORE(Z4, Z5)
	WIDE_STORE(Z6, Z7)
	WIDE_STORE(Z8, Z9)
	WIDE_STORE(Z10, Z11)
	VZEROUPPER
	RET

#define EXP_CONSTANTS \
	VBROADCASTSS ·expConstants+0(SB), Y6;   \
	VBROADCASTSS ·expConstants+4(SB), Y7;   \
	VBROADCASTSS ·expConstants+8(SB), Y8;   \
	VBROADCASTSS ·expConstants+12(SB), Y9;  \
	VBROADCASTSS ·expConstants+16(SB), Y10; \
	VBROADCASTSS ·expConstants+20(SB), Y11; \
	VBROADCASTSS ·expConstants+24(SB), Y12; \
	VBROADCASTSS ·expConstants+28(SB), Y13; \
	VBROADCASTSS ·expConstants+32(SB), Y14; \
	VBROADCASTSS ·expConstants+36(SB), Y15

// EXP sets Y0 to e^Y0, by way of n in Y1 and 2^f in Y2.
#define EXP \
	VMAXPS      Y0, Y6, Y0;  \
	VMINPS      Y0, Y7, Y0;  \
	VMOVAPS     Y9, Y1;      \
	VFMADD231PS Y8, Y0, Y1;  \
	VSUBPS      Y9, Y1, Y2;  \
	VFMSUB213PS Y2, Y8, Y0;  \
	VMOVAPS     Y10, Y2;     \
	VFMADD213PS Y11, Y0, Y2; \
	VFMADD213PS Y12, Y0, Y2; \
	VFMADD213PS Y13, Y0, Y2; \
	VFMADD213PS Y14, Y0, Y2; \
	VFMADD213PS Y15, Y0, Y2; \
	VPSLLD      $23, Y1, Y1; \
	VPADDD      Y1, Y2, Y0

// ACROSS leaves in every lane of v the result of op over all of them.
#define ACROSS(op, v) \
	VPERM2F128 $1, v, v, Y0; \
	op         Y0, v, v;     \
	VPERMILPS  $0x4e, v, Y0; \
	op         Y0, v, v;     \
	VPERMILPS  $0xb1, v, Y0; \
	op         Y0, v, v

#define NEXT(label) \
	ADDQ $const_lanes, AX; \
	CMPQ AX, CX;           \
	JL   label

// func softmaxVectors(scores []float32)
TEXT ·softmaxVectors(SB), NOSPLIT, $0-24
	MOVQ scores_base+0(FP), SI
	MOVQ scores_len+8(FP), CX
	EXP_CONSTANTS
	VMOVUPS (SI), Y3
	XORQ    AX, AX

top:
	VMAXPS (SI)(AX*4), Y3, Y3
	NEXT(top)
	ACROSS(VMAXPS, Y3)
	VXORPS Y4, Y4, Y4
	XORQ   AX, AX

sum:
	VMOVUPS (SI)(AX*4), Y0
	VSUBPS  Y3, Y0, Y0
	EXP
	VMOVUPS Y0, (SI)(AX*4)
	VADDPS  Y0, Y4, Y4
	NEXT(sum)
	ACROSS(VADDPS, Y4)
	VDIVPS Y4, Y15, Y4
	XORQ   AX, AX

share:
	VMULPS  (SI)(AX*4), Y4, Y0
	VMOVUPS Y0, (SI)(AX*4)
	NEXT(share)
	VZEROUPPER
	RET

// func gateVectors(out, in, gates []float32)
TEXT ·gateVectors(SB), NOSPLIT, $0-72
	MOVQ out_base+0(FP), DI
	MOVQ in_base+24(FP), SI
	MOVQ in_len+32(FP), CX
	MOVQ gates_base+48(FP), DX
	EXP_CONSTANTS
	VXORPS Y4, Y4, Y4
	XORQ   AX, AX

next:
	VMOVUPS (SI)(AX*4), Y3
	VSUBPS  Y3, Y4, Y0
	EXP
	VADDPS  Y15, Y0, Y0
	VMULPS  (DX)(AX*4), Y3, Y3
	VDIVPS  Y0, Y3, Y0
	VMOVUPS Y0, (DI)(AX*4)
	NEXT(next)
	VZEROUPPER
	RET
