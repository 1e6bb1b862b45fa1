//go:build !purego

#include "textflag.h"

TEXT ·Prefetch(SB), NOSPLIT, $0-24
	MOVQ data_base+0(FP), AX
	MOVQ data_len+8(FP), CX
	ADDQ AX, CX
	ANDQ $-64, AX

line:
	PREFETCHT0 (AX)
	ADDQ       $0x40, AX
	CMPQ       AX, CX
	JB         line
	RET
