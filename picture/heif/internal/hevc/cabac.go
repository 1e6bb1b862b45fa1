package hevc

import (
	"encoding/binary"
	"math/bits"
)

// cabac is the decoder of context-adaptive binary arithmetic coding (9.3.4.3). What it decodes are bins.
type cabac struct {
	data []byte
	next int
	// width is the standard's ivlCurrRange.
	// value is its ivlOffset, followed by so many spare bits that were read ahead.
	value, width uint64
	spare        uint
}

// maxBypassBins is the most that [cabac.bypass] reads at once. So many bits are always spare.
const maxBypassBins = 22

func (c *cabac) start(data []byte, at int) {
	*c = cabac{data: data, next: at, width: 510}
	c.refill()
	c.spare -= 9
	// Only a damaged stream starts outside the interval.
	c.value = min(c.value, c.width<<c.spare-1)
}

// refill reads zeros past the end.
func (c *cabac) refill() {
	var word [4]byte
	copy(word[:], c.data[min(c.next, len(c.data)):])
	c.value = c.value<<32 | uint64(binary.BigEndian.Uint32(word[:]))
	c.next += 4
	c.spare += 32
}

// position is the first byte of which no bit was used.
func (c *cabac) position() int { return c.next - int(c.spare/8) }

// bin decodes a bin with a context model, which it updates. Bins are unpredictable, so it does not branch on them.
func (c *cabac) bin(p *contextModel) int {
	state := &states[*p&127]
	lpsWidth := uint64(state.lpsWidths[c.width>>6&3])
	width := c.width - lpsWidth
	bound := width << (c.spare & 63)
	isLPS := uint64(int64(bound-c.value-1) >> 63)
	c.value -= bound & isLPS
	width ^= (width ^ lpsWidth) & isLPS
	bin := (uint64(*p) ^ isLPS) & 1
	*p = state.next[isLPS&1]
	shift := uint(bits.LeadingZeros64(width|1) - (64 - 9))
	c.width = width << (shift & 63)
	c.spare -= shift
	if c.spare < maxBypassBins {
		c.refill()
	}
	return int(bin)
}

// bypass decodes a number from bypass bins, which are as likely 0 as 1.
func (c *cabac) bypass(count int) int {
	c.spare -= uint(count)
	step := c.width << (c.spare & 63)
	n := c.value / step
	c.value -= n * step
	if c.spare < maxBypassBins {
		c.refill()
	}
	return int(n)
}

// bypassUnary counts bypass bins up to the first 0, or up to a limit.
func (c *cabac) bypassUnary(limit int) (ones int) {
	for ones < limit && c.bypass(1) == 1 {
		ones++
	}
	return ones
}

// terminates decodes the bin that ends the arithmetic code.
func (c *cabac) terminates() bool {
	c.width -= 2
	if c.value >= c.width<<c.spare {
		return true
	}
	if c.width < 256 {
		c.width *= 2
		c.spare--
	}
	if c.spare < maxBypassBins {
		c.refill()
	}
	return false
}

// contextModel is twice the index of a probability state, plus the most probable symbol (MPS).
type contextModel uint8

// state is what a context model stands for.
type state struct {
	// lpsWidths is the part of the range that the least probable symbol (LPS) has, for four sizes of the range.
	lpsWidths [4]uint8
	// next follows the MPS and the LPS.
	next [2]contextModel
}

var states = func() (all [128]state) {
	for p := range all {
		index, mps := p/2, p%2
		afterLPS := 2*int(statesAfterLPS[index]) + (mps ^ count(index == 0))
		all[p] = state{lpsWidths[index], [2]contextModel{
			contextModel(2*min(index+1, 62) + mps), contextModel(afterLPS),
		}}
	}
	return all
}()

// The standard's rangeTabLps and transIdxLps (9.3.4.3.2).
var (
	lpsWidths = [64][4]uint8{
		{128, 176, 208, 240}, {128, 167, 197, 227}, {128, 158, 187, 216}, {123, 150, 178, 205},
		{116, 142, 169, 195}, {111, 135, 160, 185}, {105, 128, 152, 175}, {100, 122, 144, 166},
		{95, 116, 137, 158}, {90, 110, 130, 150}, {85, 104, 123, 142}, {81, 99, 117, 135},
		{77, 94, 111, 128}, {73, 89, 105, 122}, {69, 85, 100, 116}, {66, 80, 95, 110},
		{62, 76, 90, 104}, {59, 72, 86, 99}, {56, 69, 81, 94}, {53, 65, 77, 89}, {51, 62, 73, 85}, {48, 59, 69, 80},
		{46, 56, 66, 76}, {43, 53, 63, 72}, {41, 50, 59, 69}, {39, 48, 56, 65}, {37, 45, 54, 62}, {35, 43, 51, 59},
		{33, 41, 48, 56}, {32, 39, 46, 53}, {30, 37, 43, 50}, {29, 35, 41, 48}, {27, 33, 39, 45}, {26, 31, 37, 43},
		{24, 30, 35, 41}, {23, 28, 33, 39}, {22, 27, 32, 37}, {21, 26, 30, 35}, {20, 24, 29, 33}, {19, 23, 27, 31},
		{18, 22, 26, 30}, {17, 21, 25, 28}, {16, 20, 23, 27}, {15, 19, 22, 25}, {14, 18, 21, 24}, {14, 17, 20, 23},
		{13, 16, 19, 22}, {12, 15, 18, 21}, {12, 14, 17, 20}, {11, 14, 16, 19}, {11, 13, 15, 18}, {10, 12, 15, 17},
		{10, 12, 14, 16}, {9, 11, 13, 15}, {9, 11, 12, 14}, {8, 10, 12, 14}, {8, 9, 11, 13}, {7, 9, 11, 12},
		{7, 9, 10, 12}, {7, 8, 10, 11}, {6, 8, 9, 11}, {6, 7, 9, 10}, {6, 7, 8, 9}, {2, 2, 2, 2},
	}
	statesAfterLPS = [64]uint8{
		0, 0, 1, 2, 2, 4, 4, 5, 6, 7, 8, 9, 9, 11, 11, 12, 13, 13, 15, 15, 16, 16,
		18, 18, 19, 19, 21, 21, 22, 22, 23, 24, 24, 25, 26, 26, 27, 27, 28, 29, 29, 30, 30, 30,
		31, 32, 32, 33, 33, 33, 34, 34, 35, 35, 35, 36, 36, 36, 37, 37, 37, 38, 38, 63,
	}
)
