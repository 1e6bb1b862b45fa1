package hevc

import (
	"encoding/binary"
	"math/bits"
)

// cabac is the arithmetic decoder (9.3.4.3).
type cabac struct {
	data []byte
	next int
	// value is the standard's offset into the interval, followed by so many spare bits that were read ahead.
	value, interval uint64
	spare           uint
}

// maxRawBits is the most that [cabac.raw] reads at once. So many bits are always spare.
const maxRawBits = 22

func (c *cabac) start(data []byte, at int) {
	*c = cabac{data: data, next: at, interval: 510}
	c.refill()
	c.spare -= 9
	// Only a damaged stream starts outside the interval.
	c.value = min(c.value, c.interval<<c.spare-1)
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

// bit decodes a bit with a probability, which it updates. Bits are unpredictable, so it does not branch on them.
func (c *cabac) bit(p *probability) int {
	state := &states[*p&127]
	unlikely := uint64(state.unlikelyWidths[c.interval>>6&3])
	interval := c.interval - unlikely
	bound := interval << (c.spare & 63)
	isUnlikely := uint64(int64(bound-c.value-1) >> 63)
	c.value -= bound & isUnlikely
	interval ^= (interval ^ unlikely) & isUnlikely
	bit := (uint64(*p) ^ isUnlikely) & 1
	*p = state.next[isUnlikely&1]
	shift := uint(bits.LeadingZeros64(interval|1) - (64 - 9))
	c.interval = interval << (shift & 63)
	c.spare -= shift
	if c.spare < maxRawBits {
		c.refill()
	}
	return int(bit)
}

// raw decodes a number whose bits are as likely 0 as 1. The standard calls them bypass bins.
func (c *cabac) raw(count int) int {
	c.spare -= uint(count)
	step := c.interval << (c.spare & 63)
	n := c.value / step
	c.value -= n * step
	if c.spare < maxRawBits {
		c.refill()
	}
	return int(n)
}

// rawOnes counts raw bits up to the first 0, or up to a limit.
func (c *cabac) rawOnes(limit int) (ones int) {
	for ones < limit && c.raw(1) == 1 {
		ones++
	}
	return ones
}

// terminates decodes the bit that ends the arithmetic code.
func (c *cabac) terminates() bool {
	c.interval -= 2
	if c.value >= c.interval<<c.spare {
		return true
	}
	if c.interval < 256 {
		c.interval *= 2
		c.spare--
	}
	if c.spare < maxRawBits {
		c.refill()
	}
	return false
}

// probability is twice the standard's state, plus the likelier bit.
type probability uint8

// state is what a probability stands for.
type state struct {
	// unlikelyWidths is the unlikely bit's part of the interval, for four sizes of that.
	unlikelyWidths [4]uint8
	// next follows the likely and the unlikely bit.
	next [2]probability
}

var states = func() (all [128]state) {
	for p := range all {
		level, likely := p/2, p%2
		afterUnlikely := 2*int(levelsAfterUnlikely[level]) + (likely ^ count(level == 0))
		all[p] = state{unlikelyWidths[level], [2]probability{
			probability(2*min(level+1, 62) + likely), probability(afterUnlikely),
		}}
	}
	return all
}()

// Tables 9-52 and 9-53.
var (
	unlikelyWidths = [64][4]uint8{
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
	levelsAfterUnlikely = [64]uint8{
		0, 0, 1, 2, 2, 4, 4, 5, 6, 7, 8, 9, 9, 11, 11, 12, 13, 13, 15, 15, 16, 16,
		18, 18, 19, 19, 21, 21, 22, 22, 23, 24, 24, 25, 26, 26, 27, 27, 28, 29, 29, 30, 30, 30,
		31, 32, 32, 33, 33, 33, 34, 34, 35, 35, 35, 36, 36, 36, 37, 37, 37, 38, 38, 63,
	}
)
