// Package kernel has the hot loops of JPEG decoding: Huffman codes and the inverse DCT.
package kernel

import "encoding/binary"

// The kernels of JPEG's entropy coding (ITU-T T.81, annex F). They read data from
// which byte stuffing has been removed, and count positions in bits.

const (
	// HuffmanPadding is how many bytes of any value must follow the data, since
	// the kernels check their position only now and then.
	HuffmanPadding = 2*walkRunBits/8 + 8
	// MaxHuffmanBytes keeps a position within the 32 bits that a [BlockMark] has for it.
	MaxHuffmanBytes = 500 << 20
	// MaxBlockSlots is the standard's limit on the blocks of an MCU.
	MaxBlockSlots = 10

	shortCodeBits = 10
	dcStepBits    = 8
	acStepBits    = 10
	// maxSymbolBits is the longest code and the longest value.
	maxSymbolBits = 16 + 15
	// endOfBlock is an advance that passes the last coefficient from anywhere.
	endOfBlock = 64
)

// BitWindow returns at least 57 bits from a position on, the first one highest.
func BitWindow(data []byte, pos int) uint64 {
	return binary.BigEndian.Uint64(data[pos>>3:]) << (pos & 7)
}

// Extend is the standard's EXTEND, of the first size bits of a window.
func Extend(window uint64, size int) int {
	value := int(window >> 1 >> ((63 - size) & 63))
	return value + (1-1<<(size&63))&int(int64(^window)>>63)
}

// Huffman is a code, as tables that the leading bits of a window index.
type Huffman struct {
	// short and long hold symbol<<8 | length. Where short has zero, long has the
	// answer, at the window's first 16 bits less firstLong, or else at lastLong.
	short               [1 << shortCodeBits]uint16
	long                [256<<(15-shortCodeBits) + 1]uint16
	firstLong, lastLong uint32

	steps      [1 << acStepBits]coefficientStep
	stepBits   int
	definition string
}

// Define sets the code from 16 counts and the symbols that they count, and
// reports whether these make a code. Repeating a definition costs nothing.
func (h *Huffman) Define(definition string) bool {
	if len(definition) < 16 || len(definition) > 16+256 {
		return false
	}
	if definition == h.definition {
		return true
	}
	h.definition = ""
	clear(h.short[:])
	// code is the next free code, extended to 16 bits.
	code, symbols := 0, definition[16:]
	for length := 1; length <= 16; length++ {
		count, span := int(definition[length-1]), 1<<(16-length)
		if count > len(symbols) || code+count*span > 1<<16 {
			return false
		}
		for i := range count {
			entry := uint16(symbols[i])<<8 | uint16(length)
			if length <= shortCodeBits {
				fillCodes(h.short[code>>(16-shortCodeBits):][:span>>(16-shortCodeBits)], entry)
			} else {
				fillCodes(h.long[code-int(h.firstLong):][:span], entry)
			}
			code += span
		}
		symbols = symbols[count:]
		if length == shortCodeBits {
			h.firstLong = uint32(code)
		}
	}
	// Bits that are no code read as the symbol 0, so that decoding goes on as in libjpeg.
	h.lastLong = uint32(code) - h.firstLong
	h.long[h.lastLong] = 16
	h.definition = definition
	h.stepBits = 0
	return true
}

func fillCodes(entries []uint16, entry uint16) {
	for i := range entries {
		entries[i] = entry
	}
}

// Symbol decodes the code that a window starts with. An AC symbol is a run of
// zeros and the size of the value after them; a DC symbol is only a size.
func (h *Huffman) Symbol(window uint64) (length, run, size int) {
	entry := h.short[window>>(64-shortCodeBits)]
	if entry == 0 {
		entry = h.long[min(uint32(window>>48)-h.firstLong, h.lastLong)]
	}
	return int(entry & 31), int(entry >> 12), int(entry >> 8 & 15)
}

// acAdvance is how many coefficients an AC symbol of a sequential scan stands for.
func acAdvance(run, size int) int {
	if size == 0 && run != 15 {
		return endOfBlock
	}
	return run + 1
}

// coefficientStep decodes one or two symbols, with their values, in one lookup.
// The last value may reach past the bits of the index: once its sign is known,
// it is the step's bits, read as a number, plus a constant.
type coefficientStep struct {
	// bits is 0, and firstRun is endOfBlock, if the index holds too little for a step.
	bits, shift       uint8
	firstRun, advance uint8
	firstValue, bias  int16
}

func (s *coefficientStep) lastValue(window uint64) int16 {
	return int16(window>>(s.shift&63)) + s.bias
}

// prepareSteps builds the steps on first use. Progressive AC scans never need them.
func (h *Huffman) prepareSteps(indexBits int) {
	if h.stepBits != indexBits {
		h.buildSteps(indexBits)
	}
}

func (h *Huffman) buildSteps(indexBits int) {
	h.stepBits = indexBits
	// First comes a step for each single symbol, with how many bits of the index decide it.
	var singles [1 << acStepBits]coefficientStep
	var decisive [1 << acStepBits]uint8
	for index := 0; index < 1<<indexBits; {
		window := uint64(index) << (64 - indexBits)
		length, run, size := h.Symbol(window)
		step, needed := coefficientStep{firstRun: endOfBlock}, length+min(size, 1)
		if needed <= indexBits {
			bits := uint8(length + size)
			step = coefficientStep{bits: bits, shift: 64 - bits, advance: uint8(acAdvance(run, size))}
			step.bias = int16(Extend(window<<length, size)) - step.lastValue(window)
		}
		for end := index + 1<<max(0, indexBits-needed); index < end; index++ {
			singles[index], decisive[index] = step, uint8(needed)
		}
	}
	h.steps = singles
	if indexBits == dcStepBits {
		return
	}
	for index := range singles {
		first := &singles[index]
		next := index << (first.bits & 31) % len(singles)
		if first.bits == 0 || first.advance == endOfBlock || first.bits+decisive[next] > acStepBits {
			continue
		}
		second, pair := &singles[next], &h.steps[index]
		leading := int16(index >> ((acStepBits - first.bits) & 31))
		pair.bits, pair.shift = first.bits+second.bits, second.shift-first.bits
		pair.firstRun, pair.advance = first.advance-1, first.advance+second.advance
		pair.firstValue, pair.bias = leading+first.bias, second.bias-leading<<second.bits
	}
}
