// Package tiff reads TIFF files a row at a time. Package tiff of x/image would hold
// the whole picture, and knows no CMYK, JPEG or separate planes.
package tiff

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/huedex/huedex/picture/internal/format"
	"github.com/huedex/huedex/picture/internal/metadata"
	"github.com/huedex/huedex/picture/internal/shrink"
	"github.com/huedex/huedex/picture/internal/unfilter"
)

// Format is TIFF.
var Format = format.Format{
	Name:       "tiff",
	Title:      "TIFF",
	Extensions: ".tif .tiff",
	Matches:    format.Magic("II*\x00", "MM\x00*"),
	Open: func(data []byte, side int) (*format.Source, error) {
		return openPage(metadata.First(metadata.InMemory(data)), side)
	},
}

// The values of TIFF's Photometric field.
const (
	whiteIsZero = 0
	blackIsZero = 1
	rgb         = 2
	indexed     = 3
	inks        = 5
	yCbCr       = 6
)

// page is one picture of a file.
type page struct {
	dir    metadata.Directory
	layout *shrink.RowLayout
	height int
	// Blocks are strips or tiles. There are across×down of them in each plane.
	blockWidth, blockHeight int
	across, down, planes    int
	offsets, sizes          metadata.Values
	compression             int64
	// differenced is set when each sample is stored as its difference from the one to the left.
	differenced bool

	y int
	// open has a reader for each block that row y crosses.
	open                  []io.Reader
	plane, row, residuals []byte
}

func openPage(dir metadata.Directory, side int) (*format.Source, error) {
	p := &page{
		dir:         dir,
		height:      int(dir.Int(metadata.ImageLength, 0)),
		compression: dir.Int(metadata.Compression, uncompressed),
		differenced: dir.Int(metadata.Predictor, 1) == 2,
	}
	width := int(dir.Int(metadata.ImageWidth, 0))
	if width <= 0 || p.height <= 0 {
		return nil, errors.New("no size")
	}
	if err := p.readLayout(width); err != nil {
		return nil, err
	}
	if err := p.readBlocks(); err != nil {
		return nil, err
	}
	s := &format.Source{
		Width: width, Height: p.height,
		Memory:   p.layout.Memory() + int64(p.across)*int64(p.planes)*p.blockMemory(),
		Facts:    dir.Facts(),
		Encoding: format.Encoding{Lossless: p.compression != jpegCompression, Deep: p.layout.Depth > 8},
		Profile:  dir.Bytes(metadata.ICCProfile),
		Decode:   func(ctx context.Context) (*shrink.Planes, error) { return p.decode(ctx, side) },
	}
	if next := nextPage(dir); !next.Empty() {
		s.Next = func() (*format.Source, error) { return openPage(next, side) }
	}
	return s, nil
}

// nextPage passes over thumbnails, the levels of a pyramid, and masks. It is empty after the last page.
func nextPage(dir metadata.Directory) metadata.Directory {
	const reducedOrMask = 1 | 4
	const maxSkipped = 64 // The chain may be a loop.
	for range maxSkipped {
		dir = dir.Next()
		if dir.Int(metadata.NewSubfileType, 0)&reducedOrMask == 0 {
			break
		}
	}
	return dir
}

func (p *page) readLayout(width int) error {
	l := &shrink.RowLayout{
		Width:        width,
		Colors:       1,
		Channels:     int(p.dir.Int(metadata.SamplesPerPixel, 1)),
		Depth:        int(p.dir.Int(metadata.BitsPerSample, 1)),
		LittleEndian: p.dir.Order == binary.LittleEndian,
	}
	p.layout = l
	const unsigned = 1
	if p.dir.Int(metadata.SampleFormat, unsigned) != unsigned {
		return format.Unsupported("TIFF with signed or floating-point samples")
	}
	photometric := p.dir.Int(metadata.Photometric, blackIsZero)
	switch {
	case photometric == rgb || photometric == yCbCr:
		l.Colors = 3
	case photometric == inks:
		l.Colors = 4
	case photometric > indexed:
		return format.Unsupported("TIFF in Lab or another rare color space")
	}
	if l.Channels < l.Colors || l.Channels > 32 {
		return errors.New("bad number of samples")
	}
	packed := slices.Contains([]int{1, 2, 4}, l.Depth) && l.Channels == 1 && !p.differenced
	if !packed && l.Depth != 8 && (l.Depth != 16 || photometric == indexed) {
		return format.Unsupported(fmt.Sprintf("%d-bit TIFF of this kind", l.Depth))
	}
	const associated, unassociated = 1, 2
	if l.Channels > l.Colors && l.Colors < 4 {
		extra := p.dir.Int(metadata.ExtraSamples, 0)
		l.Alpha = extra == associated || extra == unassociated
		l.Premultiplied = extra == associated
	}
	switch {
	case photometric == indexed:
		return p.readPalette()
	case photometric == whiteIsZero:
		l.Palette = shrink.GrayPalette(l.Depth)
		slices.Reverse(l.Palette[:1<<min(l.Depth, 8)])
	case packed:
		l.Palette = shrink.GrayPalette(l.Depth)
	}
	return nil
}

// readPalette reads the color map: all the reds, then the greens, then the blues.
func (p *page) readPalette() error {
	levels := p.dir.Values(metadata.ColorMap)
	colors := min(levels.Len()/3, 256)
	if colors < 1<<p.layout.Depth {
		return errors.New("bad palette")
	}
	p.layout.Palette = new([256][4]uint8)
	level := func(i int) uint8 { return uint8(levels.Int(i) >> 8) }
	for i := range colors {
		p.layout.Palette[i] = [4]uint8{level(i), level(colors + i), level(2*colors + i), 255}
	}
	return nil
}

func (p *page) readBlocks() error {
	width := p.layout.Width
	p.offsets = p.dir.Values(metadata.StripOffsets)
	p.sizes = p.dir.Values(metadata.StripByteCounts)
	p.blockWidth, p.blockHeight = width, int(p.dir.Int(metadata.RowsPerStrip, 0))
	if p.blockHeight <= 0 || p.blockHeight > p.height {
		p.blockHeight = p.height
	}
	if p.dir.Has(metadata.TileWidth) {
		p.offsets = p.dir.Values(metadata.TileOffsets)
		p.sizes = p.dir.Values(metadata.TileByteCounts)
		p.blockWidth = int(p.dir.Int(metadata.TileWidth, 0))
		p.blockHeight = int(p.dir.Int(metadata.TileLength, 0))
		// The limit on pixels is checked against the picture, so its tiles may not dwarf it.
		oversized := p.blockWidth > width+4096 || p.blockHeight > p.height+4096
		if oversized || p.blockWidth < 8 || p.blockHeight < 1 || p.blockWidth*p.layout.Depth%8 != 0 {
			return errors.New("bad tile size")
		}
	}
	p.across = (width + p.blockWidth - 1) / p.blockWidth
	p.down = (p.height + p.blockHeight - 1) / p.blockHeight
	p.planes = 1
	if p.dir.Int(metadata.PlanarConfig, 1) == 2 {
		p.planes = p.layout.Channels
	}
	if min(p.offsets.Len(), p.sizes.Len())/p.planes/p.down < p.across {
		return errors.New("strips or tiles are missing")
	}
	if err := p.checkCompression(); err != nil {
		return err
	}
	if p.dir.Int(metadata.Photometric, 0) == yCbCr && (p.compression != jpegCompression || p.planes > 1) {
		return format.Unsupported("TIFF in YCbCr outside JPEG")
	}
	return nil
}

func (p *page) decode(ctx context.Context, side int) (*shrink.Planes, error) {
	p.open = make([]io.Reader, p.across*p.planes)
	p.row = make([]byte, p.layout.Size(p.across*p.blockWidth))
	p.plane = p.row
	if p.planes > 1 {
		p.plane = make([]byte, len(p.row)/p.planes)
	}
	return p.layout.Reduce(ctx, p.height, side, func() ([]uint8, error) { return p.nextRow(ctx) })
}

// nextRow returns the next row, converted.
func (p *page) nextRow(ctx context.Context) (_ []uint8, err error) {
	l := p.layout
	sampleSize := l.Depth / 8
	blockSize := len(p.plane) / p.across
	for plane := range p.planes {
		for column := range p.across {
			block := &p.open[plane*p.across+column]
			if p.y%p.blockHeight == 0 {
				index := (plane*p.down+p.y/p.blockHeight)*p.across + column
				if *block, err = p.openBlock(ctx, index, *block); err != nil {
					return nil, err
				}
			}
			part := p.plane[column*blockSize:][:blockSize]
			if err := cmp.Or(format.ReadFull(*block, part), ctx.Err()); err != nil {
				return nil, err
			}
			if p.differenced {
				p.accumulate(part, l.Size(1)/p.planes)
			}
		}
		if p.planes > 1 {
			for i, b := range p.plane {
				p.row[(i/sampleSize*p.planes+plane)*sampleSize+i%sampleSize] = b
			}
		}
	}
	p.y++
	return l.Convert(p.row, l.Width), nil
}

// accumulate undoes the predictor, for pixels of step bytes.
func (p *page) accumulate(row []byte, step int) {
	if p.layout.Depth == 8 {
		p.residuals = append(p.residuals[:0], row...)
		unfilter.Row(unfilter.Sub, row, p.residuals, p.residuals, step)
		return
	}
	order := p.dir.Order
	for i := step; i < len(row); i += 2 {
		order.PutUint16(row[i:], order.Uint16(row[i:])+order.Uint16(row[i-step:]))
	}
}
