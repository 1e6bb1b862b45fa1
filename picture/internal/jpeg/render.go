package jpeg

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/huedex/huedex/picture/internal/shrink"
)

// rendering is a component's state while its coefficients become pixels.
type rendering struct {
	coefficients []int16
	// averager is the component's own reducer, or that of an earlier one with the same area.
	averager *shrink.Reducer
	partial  bool
	// picker is nil unless the result gets unaveraged planes.
	picker *shrink.Picker
	// strip holds the samples of the row of blocks numbered stripRow, and mask has 255 where the file has them.
	strip, mask []uint8
	stripRow    int
	// averaged and coverage are a row of the result, and how much of each pixel is there.
	averaged, coverage []float32
}

const errNoPixels = FormatError("the file ends before its pixels")

// A CMYK file stores 255 less the ink. YCCK inverts three of these again, and codes them as if they were RGB.
var (
	fromGray     = shrink.Matrix{{1}, {1}, {1}}
	fromInverted = shrink.Matrix{{-1, 0, 0, 255}, {0, -1, 0, 255}, {0, 0, -1, 255}}
	conversions  = [...]*shrink.Matrix{
		modelGray: &fromGray, modelYCbCr: &shrink.FullRange, modelRGB: &shrink.Identity,
		modelCMYK: &fromInverted, modelYCCK: &shrink.FullRange,
	}
)

// render averages each component to the result's size, and only then converts the colors.
func (d *decoder) render(planes [][]uint8, width, height int) (alpha []uint8, err error) {
	if !d.all(func(c *component) bool { return c.started && slices.Contains(c.present, 255) }) {
		return nil, errNoPixels
	}
	components := d.components[:len(d.file.components)]
	for i := range components {
		d.prepareRendering(i, width, height)
		if components[i].partial && alpha == nil {
			alpha = slices.Repeat([]uint8{255}, width*height)
		}
	}
	var sources [maxComponents]func(y int) []uint8
	for i := range components {
		sources[i] = components[i].picker.Watch(components[i].sampleRow)
	}
	for y := range height {
		var rows [4][]float32
		for i := range components {
			c := &components[i]
			c.averaged = c.averager.Plane(c.averaged, y, sources[i])
			rows[i] = c.averaged
			if c.partial {
				c.discountMissing(alpha[y*width:][:width], y)
			}
		}
		if len(components) == 1 {
			rows[1], rows[2] = rows[0], rows[0]
		}
		conversions[d.file.model].Store(planes, y, &rows)
		if black := rows[3]; black != nil {
			for x := range black {
				black[x] = 255 - black[x]
			}
			shrink.Store(planes[3], y, black)
		}
	}
	return alpha, nil
}

func (d *decoder) prepareRendering(i, width, height int) {
	c := &d.components[i]
	c.coefficients = d.coefficients[c.origin:]
	c.partial = bytes.IndexByte(c.present, 0) >= 0
	c.stripRow = -1
	c.strip, c.mask = zeroed(c.strip, c.layout.Len()), zeroed(c.mask, c.layout.Len()/c.size)
	area := d.file.area(c.sampling, c.size)
	for j := range i {
		if earlier := &d.components[j]; d.file.area(earlier.sampling, earlier.size) == area {
			c.averager = earlier.averager
			return
		}
	}
	c.averager = &c.reducer
	c.reducer.Reset(area, width, height)
}

// sampleRow returns a row of the component at its decoded size, with zeros for what is missing.
func (c *component) sampleRow(y int) []uint8 {
	width := len(c.mask)
	if blockRow := y >> bits.TrailingZeros(uint(c.size)); blockRow != c.stripRow {
		c.stripRow = blockRow
		c.layout.InverseDCT(c.strip, c.coefficients[blockRow*c.layout.Len():], &c.scales)
		if c.partial {
			mask := c.maskRow(y)
			for row := range slices.Chunk(c.strip, width) {
				for x := range row {
					row[x] &= mask[x]
				}
			}
		}
	}
	return c.strip[y&(c.size-1)*width:]
}

func (c *component) maskRow(y int) []uint8 {
	g := c.grid
	for x, present := range c.present[y/c.size/g.v*g.across:][:g.across] {
		fill(c.mask[x*g.h*c.size:][:g.h*c.size], present)
	}
	return c.mask
}

// discountMissing makes the averaged row the mean of only what is there, and lowers alpha to match.
func (c *component) discountMissing(alpha []uint8, y int) {
	c.coverage = c.averager.Plane(c.coverage, y, c.maskRow)
	shrink.Unpremultiply(c.coverage, c.averaged)
	for x, share := range c.coverage {
		alpha[x] = min(alpha[x], uint8(share+0.5))
	}
}
