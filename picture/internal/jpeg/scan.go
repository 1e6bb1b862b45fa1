package jpeg

import (
	"slices"

	"github.com/huedex/huedex/picture/internal/jpeg/kernel"
)

// scan is a scan's header, and what follows from it.
type scan struct {
	members []member
	// first and last are the zigzag indexes of the band that the scan codes.
	first, last int
	// refines says that earlier scans gave the higher bits; shift is the lowest bit that this one gives.
	refines bool
	shift   int
	// across and down count the MCUs.
	across, down int
}

// member is a component's part in a scan.
type member struct {
	*component
	blocks         grid
	dcCode, acCode byte
}

// at returns the place among the coefficients of block (i, j) of the MCU at (x, y).
func (m *member) at(x, y, i, j int) int {
	return m.origin + (y*m.blocks.v+j)*m.layout.Len() + x*m.blocks.h + i
}

const errScanHeader = FormatError("bad scan header")

func (d *decoder) readScanHeader(body []byte) error {
	if len(body) < 1 || body[0] < 1 || body[0] > maxComponents || len(body) < 4+2*int(body[0]) {
		return errScanHeader
	}
	count := int(body[0])
	s := &d.scan
	*s = scan{members: s.members[:0], last: 63}
	blocks := 0
	for field := range slices.Chunk(body[1:1+2*count], 2) {
		c := d.componentFor(field[0])
		if c == nil {
			return errScanHeader
		}
		g := d.file.interleaved(c.sampling)
		if count == 1 {
			g = d.file.alone(c.sampling)
		}
		s.members = append(s.members, member{c, g, field[1] >> 4, field[1] & 15})
		s.across, s.down = g.across, g.down
		blocks += g.h * g.v
	}
	if d.file.progressive {
		band := body[1+2*count:]
		s.first, s.last = int(band[0]), int(band[1])
		s.refines = band[2]>>4 != 0
		s.shift = int(band[2] & 15)
		isDC := s.first == 0 && s.last == 0
		isAC := s.first > 0 && s.first <= s.last && s.last <= 63 && count == 1
		if !isDC && !isAC || s.shift > 13 {
			return errScanHeader
		}
	}
	if blocks > kernel.MaxBlockSlots {
		return errScanHeader
	}
	return nil
}

// componentFor returns the first component with an id that is not yet in the scan.
// Some encoders give all the same id.
func (d *decoder) componentFor(id byte) *component {
	for i := range d.file.components {
		c := &d.components[i]
		if c.id == id && !slices.ContainsFunc(d.scan.members, func(m member) bool { return m.component == c }) {
			return c
		}
	}
	return nil
}

// readScan decodes a scan if it bears on the result. Otherwise it leaves
// the data to be passed over as stray bytes.
func (d *decoder) readScan(header []byte, rest *segments) error {
	if err := d.readScanHeader(header); err != nil {
		return err
	}
	s := &d.scan
	opens := s.first == 0 && !s.refines
	for _, m := range s.members {
		if m.started == opens || s.first > 0 && m.size == 1 {
			return nil
		}
	}
	if err := d.entropy.read(rest, s.across*s.down, d.restartInterval); err != nil {
		return err
	}
	if s.first > 0 {
		return d.readBand()
	}
	for _, m := range s.members {
		m.exact = s.shift == 0
	}
	if opens {
		return d.readBlocks()
	}
	d.refineDC()
	return nil
}
