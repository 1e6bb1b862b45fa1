package jpeg

import "github.com/huedex/huedex/picture/internal/jpeg/kernel"

// readBlocks decodes a sequential scan, or the first DC scan of a progressive file.
func (d *decoder) readBlocks() error {
	if err := d.prepareReader(); err != nil {
		return err
	}
	d.ahead.plan(&d.entropy, d.reader.Slots, d.scan.members[0].size)
	for _, in := range d.entropy.intervals {
		for _, m := range d.scan.members {
			m.predictor = 0
		}
		d.reader.Pos, d.reader.End = in.Start, in.End
		c := cursor{d, in.first, in.end}
		for marks := range d.ahead.within(in.BitSpan) {
			c.follow(marks, d.ahead.walker.Period())
		}
		c.read(c.end-c.next, nil)
		for _, m := range d.scan.members {
			fill(m.present[in.first:c.next], 255)
		}
	}
	return nil
}

// prepareReader gives the reader a slot for each block of an MCU.
func (d *decoder) prepareReader() (err error) {
	s, r := &d.scan, &d.reader
	*r = kernel.BlockReader{
		Data: d.entropy.bits, Slots: r.Slots[:0], Coefficients: d.coefficients, DCScale: 1 << s.shift,
	}
	for _, m := range s.members {
		slot := kernel.BlockSlot{Layout: &m.layout, Predictor: &m.predictor, Step: m.blocks.h}
		if slot.DC, err = d.code(0, m.dcCode); err != nil {
			return err
		}
		if s.last > 0 {
			if slot.AC, err = d.code(1, m.acCode); err != nil {
				return err
			}
		}
		if err = d.start(m.component, m.blocks); err != nil {
			return err
		}
		for range m.blocks.h * m.blocks.v {
			r.Slots = append(r.Slots, slot)
		}
	}
	return nil
}

// cursor is the progress through an interval: the MCUs from next up to end are left.
type cursor struct {
	*decoder
	next, end int
}

// read decodes count MCUs. If the data ends first, so does the interval.
func (c *cursor) read(count int, marks []kernel.BlockMark) {
	for count > 0 {
		x, y := c.next%c.scan.across, c.next/c.scan.across
		c.scan.aim(c.reader.Slots, x, y)
		want := min(count, c.scan.across-x)
		got := c.reader.Read(want, marks)
		c.next += got
		count -= got
		if got < want {
			c.end = c.next
			return
		}
		if marks != nil {
			marks = marks[got*len(c.reader.Slots):]
		}
	}
}

// aim points the slots at the blocks of the MCU at (x, y).
func (s *scan) aim(slots []kernel.BlockSlot, x, y int) {
	for n := range s.members {
		m := &s.members[n]
		for j := range m.blocks.v {
			for i := range m.blocks.h {
				slots[0].At = m.at(x, y, i, j)
				slots = slots[1:]
			}
		}
	}
}

// follow decodes as far as a walker's marks go. The walker guessed its start, so
// its first marks are wrong, but a Huffman decoder soon falls into step. Once it
// marks the very bit where an MCU is known to start, and takes it for the start
// of an MCU, all its later marks are right. Until then, decoding goes without them.
func (c *cursor) follow(marks []kernel.BlockMark, period int) {
	blocks := len(c.reader.Slots)
	for i, tries := 0, 0; c.next < c.end; tries++ {
		for i < len(marks) && marks[i].Pos() < c.reader.Pos {
			i++
		}
		if i == len(marks) {
			return
		}
		if marks[i].Pos() == c.reader.Pos && i%period == 0 {
			count := min(c.end-c.next, (len(marks)-1-i)/blocks)
			c.read(count, marks[i:])
			c.reader.Pos = marks[i+count*blocks].Pos()
			return
		}
		c.read(min(c.end-c.next, 1+tries/2), nil)
	}
}

func fill(samples []uint8, value uint8) {
	if len(samples) > 0 {
		samples[0] = value
	}
	for n := 1; n < len(samples); n *= 2 {
		copy(samples[n:], samples[:n])
	}
}
