package jpegreduce

import (
	"math/bits"

	"github.com/huedex/huedex/internal/kernel"
)

// The later scans of a progressive file (T.81, annex G).

func bitAt(data []byte, pos int) int16 { return int16(data[pos>>3] >> (7 - pos&7) & 1) }

// refineDC adds one bit to each DC term.
func (d *decoder) refineDC() {
	s, data := &d.scan, d.entropy.bits
	blocks := 0
	for _, m := range s.members {
		blocks += m.blocks.h * m.blocks.v
	}
	var slots [kernel.MaxBlockSlots]kernel.BlockSlot
	for _, in := range d.entropy.intervals {
		end := min(in.end, in.first+(in.End-in.Start)/blocks)
		for mcu := in.first; mcu < end; {
			x, y := mcu%s.across, mcu/s.across
			count, slot := min(end-mcu, s.across-x), 0
			s.aim(slots[:], x, y)
			for _, m := range s.members {
				for range m.blocks.h * m.blocks.v {
					orBits(d.coefficients[slots[slot].At:][:(count-1)*m.blocks.h+1], m.blocks.h, 1<<s.shift, data, in.Start+(mcu-in.first)*blocks+slot, blocks)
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
	// kept has a bit for each coefficient that the layout keeps.
	kept uint64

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
	for k := range 64 {
		b.kept |= uint64(min(m.layout.Offset(k), 1)) << k
	}
	for _, in := range d.entropy.intervals {
		b.pos, b.emptyBlocks = in.Start, 0
		x, y := in.first%s.across, in.first/s.across
		for n := in.first; n < in.end && b.pos <= in.End; n++ {
			if block := d.coefficients[m.at(x, y, 0, 0):]; s.refines {
				m.nonzero[n] = b.refine(block, m.nonzero[n])
			} else {
				m.nonzero[n] |= b.begin(block)
			}
			if x++; x == s.across {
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
	for k := b.first; k <= b.last; k++ {
		window := kernel.BitWindow(b.data, b.pos)
		length, run, size := b.code.Symbol(window)
		b.pos, window = b.pos+length+size, window<<length
		if size == 0 && run != 15 {
			b.emptyBlocks = b.readEmptyRun(window, run) - 1
			break
		}
		if k += run; size != 0 && k < 64 {
			nonzero |= 1 << k
			if offset := b.layout.Offset(k); offset != 0 {
				block[offset] = int16(kernel.Extend(window, size)) * b.unit
			}
		}
	}
	return nonzero
}

func (b *band) readEmptyRun(window uint64, size int) int {
	b.pos += size
	return 1<<size + int(window>>(64-size))
}

// refine reads one more bit of a block's band. Which coefficients are not zero is
// all that the parsing depends on, so the values of those not kept are never needed.
func (b *band) refine(block []int16, nonzero uint64) uint64 {
	left := ^uint64(0) >> (63 - b.last) >> b.first << b.first
	for b.emptyBlocks == 0 && left != 0 {
		window := kernel.BitWindow(b.data, b.pos)
		length, run, size := b.code.Symbol(window)
		b.pos, window = b.pos+length+min(size, 1), window<<length
		if size == 0 && run != 15 {
			b.emptyBlocks = b.readEmptyRun(window, run)
			break
		}
		zeros := left &^ nonzero
		for range run {
			zeros &= zeros - 1
		}
		// With no zero left, the target is 0 and the rest of the band is passed.
		target := zeros & -zeros
		b.correct(block, nonzero&left&(target-1))
		left &^= target | (target - 1)
		if size != 0 {
			nonzero |= target
			if target&b.kept != 0 {
				block[b.layout.Offset(bits.TrailingZeros64(target))] = int16(kernel.Extend(window, 1)) * b.unit
			}
		}
	}
	if b.emptyBlocks > 0 {
		b.emptyBlocks--
		b.correct(block, nonzero&left)
	}
	return nonzero
}

// correct reads a bit for each of the given coefficients, which adds to its magnitude.
func (b *band) correct(block []int16, passed uint64) {
	for kept := passed & b.kept; kept != 0; kept &= kept - 1 {
		k := bits.TrailingZeros64(kept)
		value := &block[b.layout.Offset(k)]
		*value += bitAt(b.data, b.pos+bits.OnesCount64(passed&(1<<k-1))) * b.unit * (*value>>15 | 1)
	}
	b.pos += bits.OnesCount64(passed)
}
