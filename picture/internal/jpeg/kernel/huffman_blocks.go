package kernel

// BlockLayout places the low size×size frequencies of a row of blocks. Each
// frequency has a line of its own, with one element for each block, so that the
// inverse DCT works on many blocks at once.
type BlockLayout struct {
	// offsets is by zigzag index, with room for steps that overshoot. Frequencies
	// that are not kept go to offset 0, where the DC term is written last.
	offsets      [192]int32
	last         int
	size, stride int
}

// zigzag holds 8×row + column for each of a block's coefficients, in the order of coding.
var zigzag = [64]uint8{
	0, 1, 8, 16, 9, 2, 3, 10, 17, 24, 32, 25, 18, 11, 4, 5,
	12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6, 7, 14, 21, 28,
	35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51,
	58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63,
}

// Reset lays out a row of blocks that will become size×size samples each. The size is 1, 2, 4 or 8.
func (l *BlockLayout) Reset(size, blocks int) {
	// An odd number of octets keeps the lines from competing for the same cache sets.
	*l = BlockLayout{size: size, stride: (blocks+7)&^7 | 8}
	for k, at := range zigzag {
		if row, column := int(at/8), int(at%8); row < size && column < size {
			l.offsets[k], l.last = int32((row*size+column)*l.stride), k
		}
	}
}

// Len is the number of coefficients in a row of blocks, and of the samples that they give.
func (l *BlockLayout) Len() int { return l.size * l.size * l.stride }

// Last is the zigzag index of the last coefficient that is kept.
func (l *BlockLayout) Last() int { return l.last }

// Offset is how far AC coefficient k lies from its block's DC term, or 0 if it is not kept.
func (l *BlockLayout) Offset(k int) int { return int(l.offsets[k]) }

// BlockSlot is one of the blocks that make up each MCU of a scan.
type BlockSlot struct {
	// AC is nil in a scan of DC terms.
	DC, AC *Huffman
	Layout *BlockLayout
	// Predictor is the component's latest DC term.
	Predictor *int32
	// At is where the next DC term goes. It moves by Step for each MCU.
	At, Step int
}

// BlockReader decodes a sequential scan, or the first DC scan of a progressive file.
type BlockReader struct {
	Data []byte
	// Pos is the next bit. End lies at least [HuffmanPadding] bytes before the end of Data.
	Pos, End int
	Slots    []BlockSlot
	// Coefficients starts as zeros.
	Coefficients []int16
	// DCScale multiplies the DC terms.
	DCScale int32
}

// Read decodes up to count MCUs, and returns how many lay wholly before End.
// Given a mark for each block, it reads a block only as far as its layout needs,
// and leaves Pos for the caller to set.
func (r *BlockReader) Read(count int, marks []BlockMark) int {
	if count <= 0 || len(r.Slots) == 0 {
		return 0
	}
	r.check(count)
	if marks != nil {
		_ = marks[count*len(r.Slots)-1]
	}
	return readBlocks(r, count, marks)
}

// check readies the codes, and makes the bounds checks that assembly does not.
func (r *BlockReader) check(count int) {
	_, _ = r.Data[r.End>>3], r.Data[r.End>>3+HuffmanPadding-1]
	for i := range r.Slots {
		slot := &r.Slots[i]
		slot.DC.prepareSteps(dcStepBits)
		if slot.AC != nil {
			slot.AC.prepareSteps(acStepBits)
		}
		lastBlock := slot.At + (count-1)*slot.Step
		_, _ = r.Coefficients[slot.At], r.Coefficients[lastBlock+slot.Layout.Len()-slot.Layout.stride]
	}
}

func readBlocksPlain(r *BlockReader, count int, marks []BlockMark) (whole int) {
	for mcu := range count {
		for i := range r.Slots {
			slot, last := &r.Slots[i], 63
			if marks != nil {
				r.Pos, marks = marks[0].Pos(), marks[1:]
				last = slot.Layout.last
			}
			if r.Pos > r.End {
				return mcu
			}
			window := BitWindow(r.Data, r.Pos)
			step := &slot.DC.steps[window>>(64-dcStepBits)]
			bits, difference := int(step.bits), step.lastValue(window)
			if bits == 0 {
				length, _, size := slot.DC.Symbol(window)
				bits, difference = length+size, int16(Extend(window<<length, size))
			}
			r.Pos += bits
			*slot.Predictor += int32(difference) * r.DCScale
			if slot.AC != nil && last > 0 {
				r.Pos = slot.readAC(r.Coefficients[slot.At:], r.Data, r.Pos, last)
			}
			r.Coefficients[slot.At] = int16(*slot.Predictor)
			slot.At += slot.Step
		}
		if r.Pos > r.End {
			return mcu
		}
	}
	return count
}

// readAC decodes a block's AC terms up to zigzag index last, and returns the position after them.
func (s *BlockSlot) readAC(block []int16, data []byte, pos, last int) int {
	code, offsets := s.AC, &s.Layout.offsets
	// The next index comes from the old window, so that it does not wait for the new one.
	ahead := BitWindow(data, pos)
	for k := 1; k <= last; {
		window, step := BitWindow(data, pos), &code.steps[ahead>>(64-acStepBits)]
		bits, advance, value := int(step.bits), int(step.advance), step.lastValue(window)
		if first := k + int(step.firstRun); first < 63 {
			block[offsets[first]] = step.firstValue
		} else {
			// There is no step, or its first symbol may end the block.
			length, run, size := code.Symbol(window)
			bits, advance, value = length+size, acAdvance(run, size), int16(Extend(window<<length, size))
		}
		pos, k, ahead = pos+bits, k+advance, window<<(bits&63)
		block[offsets[k-1]] = value
	}
	return pos
}
