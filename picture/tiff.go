package picture

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/huedex/huedex/picture/internal/metadata"
	"github.com/huedex/huedex/picture/internal/unfilter"
)

// The values of TIFF's Photometric field.
const (
	whiteIsZero = 0
	blackIsZero = 1
	tiffRGB     = 2
	tiffPalette = 3
	tiffInks    = 5
	tiffYCbCr   = 6
)

// tiffFile reads the first picture of a TIFF file row by row. Package tiff of
// x/image would hold all of it, and knows no CMYK, JPEG or separate planes.
type tiffFile struct {
	data   []byte
	dir    metadata.Directory
	layout *rowLayout
	height int
	// Blocks are strips or tiles. There are across×down of them in each plane.
	blockWidth, blockHeight int
	across, down, planes    int
	offsets, sizes          []int64
	compression             int64
	differenced             bool

	y int
	// open has a reader for each block that row y crosses.
	open                  []io.Reader
	plane, row, residuals []byte
}

func tiffSource(data []byte, side int) (*Source, error) {
	dir := metadata.First(data)
	f := &tiffFile{
		data: data, dir: dir, height: int(dir.Int(metadata.ImageLength, 0)),
		compression: dir.Int(metadata.Compression, uncompressed), differenced: dir.Int(metadata.Predictor, 1) == 2,
	}
	width := int(dir.Int(metadata.ImageWidth, 0))
	if width <= 0 || f.height <= 0 {
		return nil, errors.New("no size")
	}
	if err := f.readLayout(width); err != nil {
		return nil, err
	}
	if err := f.readBlocks(); err != nil {
		return nil, err
	}
	s := &Source{Width: width, Height: f.height, Exif: data, Profile: dir.Bytes(metadata.ICCProfile)}
	s.Memory = f.layout.memory() + int64(f.across)*int64(f.planes)*f.blockMemory()
	s.Decode = func(ctx context.Context) (p *Picture, err error) {
		f.open = make([]io.Reader, f.across*f.planes)
		f.row = make([]byte, f.layout.size(f.across*f.blockWidth))
		f.plane = f.row
		if f.planes > 1 {
			f.plane = make([]byte, len(f.row)/f.planes)
		}
		p, s.black, err = f.layout.reduce(ctx, f.height, side, f.next)
		return p, err
	}
	return s, nil
}

func (f *tiffFile) readLayout(width int) error {
	l := &rowLayout{
		width: width, colors: 1, channels: int(f.dir.Int(metadata.SamplesPerPixel, 1)),
		depth: int(f.dir.Int(metadata.BitsPerSample, 1)), littleEndian: f.dir.Order == binary.LittleEndian,
	}
	f.layout = l
	const unsigned = 1
	if f.dir.Int(metadata.SampleFormat, unsigned) != unsigned {
		return &UnsupportedError{Kind: "TIFF with signed or floating-point samples"}
	}
	photometric := f.dir.Int(metadata.Photometric, blackIsZero)
	switch {
	case photometric == tiffRGB || photometric == tiffYCbCr && f.compression == jpegCompression:
		l.colors = 3
	case photometric == tiffInks:
		l.colors = 4
	case photometric > tiffPalette:
		return &UnsupportedError{Kind: "TIFF in Lab or YCbCr"}
	}
	if l.channels < l.colors || l.channels > 32 {
		return errors.New("bad number of samples")
	}
	packed := slices.Contains([]int{1, 2, 4}, l.depth) && l.channels == 1 && !f.differenced
	if !packed && l.depth != 8 && (l.depth != 16 || photometric == tiffPalette) {
		return &UnsupportedError{Kind: fmt.Sprintf("%d-bit TIFF of this kind", l.depth)}
	}
	const associated, unassociated = 1, 2
	if extra := f.dir.Int(metadata.ExtraSamples, 0); l.channels > l.colors && l.colors < 4 {
		l.alpha, l.premultiplied = extra == associated || extra == unassociated, extra == associated
	}
	switch {
	case photometric == tiffPalette:
		return f.readPalette()
	case photometric == whiteIsZero:
		l.palette = grayPalette(l.depth)
		slices.Reverse(l.palette[:1<<min(l.depth, 8)])
	case packed:
		l.palette = grayPalette(l.depth)
	}
	return nil
}

func (f *tiffFile) readPalette() error {
	colors := 1 << f.layout.depth
	levels := f.dir.Ints(metadata.ColorMap, 3*256)
	if len(levels) < 3*colors {
		return errors.New("bad palette")
	}
	f.layout.palette = new([256][4]uint8)
	for i, n := 0, len(levels)/3; i < colors; i++ {
		f.layout.palette[i] = [4]uint8{uint8(levels[i] >> 8), uint8(levels[n+i] >> 8), uint8(levels[2*n+i] >> 8), 255}
	}
	return nil
}

func (f *tiffFile) readBlocks() error {
	width := f.layout.width
	offsets, sizes := metadata.StripOffsets, metadata.StripByteCounts
	f.blockWidth, f.blockHeight = width, int(f.dir.Int(metadata.RowsPerStrip, 0))
	if f.blockHeight <= 0 || f.blockHeight > f.height {
		f.blockHeight = f.height
	}
	if f.dir.Has(metadata.TileWidth) {
		offsets, sizes = metadata.TileOffsets, metadata.TileByteCounts
		f.blockWidth, f.blockHeight = int(f.dir.Int(metadata.TileWidth, 0)), int(f.dir.Int(metadata.TileLength, 0))
		// The limit on pixels is checked against the picture, so its tiles may not dwarf it.
		if f.blockWidth < 8 || f.blockWidth > width+4096 || f.blockHeight < 1 || f.blockHeight > f.height+4096 ||
			f.blockWidth*f.layout.depth%8 != 0 {
			return errors.New("bad tile size")
		}
	}
	f.across, f.down, f.planes = (width+f.blockWidth-1)/f.blockWidth, (f.height+f.blockHeight-1)/f.blockHeight, 1
	if f.dir.Int(metadata.PlanarConfig, 1) == 2 {
		f.planes = f.layout.channels
	}
	const maxBlocks = 1 << 22
	f.offsets, f.sizes = f.dir.Ints(offsets, maxBlocks), f.dir.Ints(sizes, maxBlocks)
	if min(len(f.offsets), len(f.sizes))/f.planes/f.down < f.across {
		return errors.New("strips or tiles are missing")
	}
	return f.checkCompression()
}

// next returns the next row, converted.
func (f *tiffFile) next() (_ []uint8, err error) {
	l := f.layout
	sampleSize, blockSize := l.depth/8, len(f.plane)/f.across
	for plane := range f.planes {
		for column := range f.across {
			block := &f.open[plane*f.across+column]
			if f.y%f.blockHeight == 0 {
				if *block, err = f.openBlock((plane*f.down+f.y/f.blockHeight)*f.across+column, *block); err != nil {
					return nil, err
				}
			}
			part := f.plane[column*blockSize:][:blockSize]
			if err := readRow(*block, part); err != nil {
				return nil, err
			}
			if f.differenced {
				f.accumulate(part, l.size(1)/f.planes)
			}
		}
		if f.planes > 1 {
			for i, b := range f.plane {
				f.row[(i/sampleSize*f.planes+plane)*sampleSize+i%sampleSize] = b
			}
		}
	}
	f.y++
	return l.convert(f.row, l.width), nil
}

// accumulate undoes the predictor, for pixels of step bytes.
func (f *tiffFile) accumulate(row []byte, step int) {
	if f.layout.depth == 8 {
		f.residuals = append(f.residuals[:0], row...)
		unfilter.Row(unfilter.Sub, row, f.residuals, f.residuals, step)
		return
	}
	for order, i := f.dir.Order, step; i < len(row); i += 2 {
		order.PutUint16(row[i:], order.Uint16(row[i:])+order.Uint16(row[i-step:]))
	}
}
