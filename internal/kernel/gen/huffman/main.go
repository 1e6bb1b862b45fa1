// Command huffman writes the kernels of JPEG's entropy coding. They follow the
// plain Go versions, and take field offsets from go_asm.h.
package main

import (
	"bytes"
	"flag"
	"log"
	"os"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/huedex/huedex/internal/kernel/gen/asm"
)

// These repeat the constants of package kernel.
const (
	shortCodeBits = 10
	dcStepBits    = 8
	acStepBits    = 10
	endOfBlock    = 64
	walkLanes     = 6
	walkIndexBits = 12
	lanePosShift  = 11
	laneMarkShift = lanePosShift + 32
)

func main() {
	asm.Generate(func() { readBlocks(false) }, func() { readBlocks(true) }, walkBlocks)
	if err := includeOffsets(flag.Lookup("out").Value.String()); err != nil {
		log.Fatal(err)
	}
}

// includeOffsets adds the header that avo has no call for.
func includeOffsets(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, bytes.Replace(text, []byte("#include"), []byte("#include \"go_asm.h\"\n#include"), 1), 0o666)
}

// field addresses a field of the structure that base points to, as in "Huffman_short".
func field(base reg.Register, name string) Mem { return Mem{Symbol: Symbol{Name: name}, Base: base} }

func fetch(from Op) reg.GPVirtual {
	r := GP64()
	MOVQ(from, r)
	return r
}

// leading returns the first bits of a window.
func leading(window reg.Register, bits int) reg.GPVirtual {
	r := fetch(window)
	SHRQ(U8(64-bits), r)
	return r
}

// lookUp sets entry to symbol<<8 | length, as Huffman.Symbol finds it.
func lookUp(code, window reg.Register, entry reg.GPVirtual, found string) {
	MOVQ(window, entry)
	SHRQ(U8(64-shortCodeBits), entry)
	MOVWLZX(field(code, "Huffman_short").Idx(entry, 2), entry.As32())
	TESTL(entry.As32(), entry.As32())
	JNZ(LabelRef(found))
	MOVQ(window, entry)
	SHRQ(U8(48), entry)
	SUBL(field(code, "Huffman_firstLong"), entry.As32())
	CMPL(entry.As32(), field(code, "Huffman_lastLong"))
	CMOVLHI(field(code, "Huffman_lastLong"), entry.As32())
	MOVWLZX(field(code, "Huffman_long").Idx(entry, 2), entry.As32())
	Label(found)
}
