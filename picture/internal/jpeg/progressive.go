package jpeg

import (
	"math/bits"

	"github.com/huedex/huedex/picture/internal/jpeg/kernel"
)

// The later scans of a progressive file (T.81, annex G).

// refineDC adds one bit to each DC term.
func (d *decoder) refineDC() {
	s := &d.scan
	blocks := 0
	for _, m := range s.members {
		blocks += m.blocks.h * m.blocks.v
	}
	var slots [kernel.MaxBlockSlots]kernel.BlockSlot
	for _, in := range d.entropy.intervals {
		end := min(in.end, in.first+(in.End-in.Start)/blocks)
		for mcu := in.first; mcu < end; {
			x, y := mcu%s.across, mcu/s.across
			count := min(end-mcu, s.across-x)
			s.aim(slots[:], x, y)
			slot := 0
			for _, m := range s.members {
				for range m.blocks.h * m.blocks.v {
					terms := d.coefficients[slots[slot].At:][:(count-1)*m.blocks.h+1]
					pos := in.Start + (mcu-in.first)*blocks + slot
					orBits(terms, m.blocks.h, 1<<s.shift, d.entropy.bits, pos, blocks)
					slot++
				}
			}
			mcu += count
		}
	}
}

// orBits sets unit in every step-th term, where every stride-th bit of data says so.
func orBits(terms []int16, step int, unit int16, data []byte, pos, stride int) {
	perWindow := 56 / stride
	for i := 0; i < len(terms); pos += perWindow * stride {
		window := int64(kernel.BitWindow(data, pos))
		for end := min(len(terms), i+perWindow*step); i < end; i += step {
			terms[i] |= int16(window>>63) & unit
			window <<= stride & 63
		}
	}
}

// band decodes a scan of AC coefficients.
type band struct {
	code        *kernel.Huffman
	layout      *kernel.BlockLayout
	first, last int
	// unit is the value of the scan's lowest bit.
	unit int16
	// needed has a bit for each coefficient up to the last that the layout keeps.
	needed uint64

	data []byte
	pos  int
	// emptyBlocks is the standard's EOBRUN.
	emptyBlocks int
}

func (d *decoder) readBand() error {
	s := &d.scan
	m := &s.members[0]
	code, err := d.code(1, m.acCode)
	if err != nil {
		return err
	}
	if len(m.nonzero) == 0 {
		m.nonzero = zeroed(m.nonzero, s.across*s.down)
	}
	b := band{code: code, layout: &m.layout, first: s.first, last: s.last, unit: 1 << s.shift, data: d.entropy.bits}
	b.needed = ^uint64(0) >> (63 - m.layout.Last())
	for _, in := range d.entropy.intervals {
		b.pos = in.Start
		b.emptyBlocks = 0
		x, y := in.first%s.across, in.first/s.across
		for n := in.first; n < in.end && b.pos <= in.End; n++ {
			block := d.coefficients[m.at(x, y, 0, 0):]
			if s.refines {
				m.nonzero[n] = b.refine(block, m.nonzero[n])
			} else {
				m.nonzero[n] |= b.begin(block)
			}
			x++
			if x == s.across {
				x, y = 0, y+1
			}
		}
	}
	return nil
}

// begin reads the high bits of a block's band, and returns which coefficients are not zero.
func (b *band) begin(block []int16) (nonzero uint64) {
	if b.emptyBlocks > 0 {
		b.emptyBlocks--
		return 0
	}
	// What is not kept lands on the DC term, which is put back.
	dc := block[0]
	pos := b.pos
	ahead := kernel.BitWindow(b.data, pos)
	for k := b.first; k <= b.last; k++ {
		window := kernel.BitWindow(b.data, pos)
		length, run, size := b.code.Symbol(ahead)
		pos += length + size
		ahead = window << ((length + size) & 63)
		window <<= length
		if size == 0 && run != 15 {
			pos += run
			b.emptyBlocks = emptyRun(window, run) - 1
			break
		}
		k += run
		if size != 0 && k < 64 {
			nonzero |= 1 << (k & 63)
			block[b.layout.Offset(k)] = int16(kernel.Extend(window, size)) * b.unit
		}
	}
	b.pos = pos
	block[0] = dc
	return nonzero
}

func emptyRun(window uint64, size int) int { return 1<<size + int(leading(window, size)) }

// leading returns the first n bits of a window, for n below 64.
func leading(window uint64, n int) uint64 { return window >> 1 >> (^n & 63) }

// refine reads one more bit of a block's band. Which coefficients are not zero is
// all that the parsing depends on, so the values of those not kept are never needed.
func (b *band) refine(block []int16, nonzero uint64) uint64 {
	inBand := ^uint64(0) >> (63 - b.last) >> b.first << b.first
	// Each old coefficient has a correction bit, among the symbols that place new ones in the zeros.
	old, zeros := inBand&nonzero, inBand&^nonzero
	dc := block[0]
	pos, k := b.pos, b.first
	var corrections uint64
	for b.emptyBlocks == 0 && k <= b.last {
		window := kernel.BitWindow(b.data, pos)
		length, run, size := b.code.Symbol(window)
		pos += length + min(size, 1)
		window <<= length
		if size == 0 && run != 15 {
			pos += run
			b.emptyBlocks = emptyRun(window, run)
			break
		}
		zeros = withoutLowest(zeros, run)
		if zeros == 0 {
			break
		}
		target := bits.TrailingZeros64(zeros)
		passed := target - k - run
		corrections = b.appendBits(corrections, pos, passed)
		pos += passed
		k = target + 1
		zeros &= zeros - 1
		if size != 0 {
			nonzero |= 1 << (target & 63)
			block[b.layout.Offset(target)] = int16(kernel.Extend(window, 1)) * b.unit
		}
	}
	b.emptyBlocks = max(b.emptyBlocks-1, 0)
	passed := bits.OnesCount64(old >> k)
	corrections = b.appendBits(corrections, pos, passed) << (64 - bits.OnesCount64(old))
	for old &= b.needed; old != 0; old, corrections = old&(old-1), corrections<<1 {
		value := &block[b.layout.Offset(bits.TrailingZeros64(old))]
		*value += int16(int64(corrections)>>63) & (b.unit * (*value>>15 | 1))
	}
	b.pos = pos + passed
	block[0] = dc
	return nonzero
}

// withoutLowest clears the n lowest bits that are set. The usual n takes no branch.
func withoutLowest(set uint64, n int) uint64 {
	for ; n > 3; n-- {
		set &= set - 1
	}
	set &= set - uint64(n+3)>>2
	set &= set - uint64(n)>>1
	return set & (set - uint64(n+1)>>2)
}

// appendBits appends the n bits at pos to a number. There may be more of them than a window holds.
func (b *band) appendBits(number uint64, pos, n int) uint64 {
	window := kernel.BitWindow(b.data, pos) | uint64(b.data[pos>>3+8])>>(8-pos&7)
	return number<<(n&63) | leading(window, n)
}
