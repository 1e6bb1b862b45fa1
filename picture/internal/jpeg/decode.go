// Package jpeg decodes 8-bit Huffman JPEG straight to a small size. Each
// component keeps only the frequencies that the result needs, which for a photo
// is one number a block, and the rest of the data is passed over.
//
// Like browsers, it shows what it can of a damaged file.
//
// The terms are those of ITU-T T.81. A block is 8×8 samples of one component. Its DC term
// is its mean, and its AC terms the detail. An MCU is the blocks that are coded together.
package jpeg

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/huedex/huedex/picture/internal/format"
	"github.com/huedex/huedex/picture/internal/jpeg/kernel"
	"github.com/huedex/huedex/picture/internal/shrink"
)

const (
	// maxScans bounds the time that a file can take. Encoders write about ten.
	maxScans = 256
	// maxPooled keeps one huge file from holding its memory for the rest of a run.
	maxPooled = 64 << 20
)

// decoder is the state of one decoding. It is pooled for its buffers and tables.
type decoder struct {
	file       *File
	components [maxComponents]component
	// coefficients holds those that are kept, for all components.
	coefficients []int16

	quantizers quantizers
	// definitions and codes are by class (DC, AC) and number. Codes outlast a
	// file, since the next one often has the same.
	definitions     [2][4]string
	codes           [2][4]*kernel.Huffman
	restartInterval int

	scan    scan
	entropy entropyData
	reader  kernel.BlockReader
	ahead   lookahead
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// component is a component's share of a decoder.
type component struct {
	sampling
	// size is the side of a block once decoded: 1, 2, 4 or 8 samples.
	size   int
	layout kernel.BlockLayout
	// origin is where the component starts among the coefficients.
	origin    int
	scales    [64]float32
	predictor int32
	// started says that DC terms were read, and exact that their last bit was.
	started, exact bool
	// present has 255 for each MCU of the first scan that the file holds, and grid says what an MCU was.
	present []uint8
	grid    grid
	// nonzero has a bit for each AC coefficient of each block in a progressive file.
	nonzero []uint64

	reducer shrink.Reducer
	rendering
}

// grid is how a scan divides a component into MCUs of h×v blocks.
type grid struct{ across, down, h, v int }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// interleaved is a component's grid in a scan that it shares with others.
func (f *File) interleaved(c sampling) grid {
	return grid{ceilDiv(f.Width, 8*f.maxH), ceilDiv(f.Height, 8*f.maxV), c.h, c.v}
}

// alone is a component's grid in a scan of its own.
func (f *File) alone(c sampling) grid {
	return grid{ceilDiv(f.Width*c.h, 8*f.maxH), ceilDiv(f.Height*c.v, 8*f.maxV), 1, 1}
}

// area is the picture's extent in a component whose blocks have the given size.
func (f *File) area(c sampling, size int) shrink.Area {
	return shrink.Area{
		Right:  float64(f.Width*c.h*size) / float64(8*f.maxH),
		Bottom: float64(f.Height*c.v*size) / float64(8*f.maxV),
	}
}

// blockSize is the smallest at which a component has as many samples as the
// result has pixels. Half a pixel is allowed for the rounding of the result's sides.
func (f *File) blockSize(c sampling, width, height int) int {
	if width == f.Width && height == f.Height {
		return 8
	}
	for size := 1; size < 8; size *= 2 {
		if area := f.area(c, size); area.Right+0.5 >= float64(width) && area.Bottom+0.5 >= float64(height) {
			return size
		}
	}
	return 8
}

// Memory estimates, from above, the bytes that decoding to width×height takes, with the result.
func (f *File) Memory(width, height int) int64 {
	if f.picksFor(width, height) {
		width, height = shrink.Fit(f.Width, f.Height, detailSide)
	}
	const tables = 3 << 20
	// A row of blocks is held as samples, as weights for averaging, and as sums.
	total := tables + 2*int64(len(f.afterSOI)) + 5*int64(width)*int64(height) + 256*int64(f.Width)
	if g := f.interleaved(sampling{}); f.restarts {
		// At worst each MCU is an interval, in a list that grows by copying.
		total += 2 * int64(unsafe.Sizeof(interval{})) * int64(min(g.across*g.down, len(f.afterSOI)/2))
	}
	for _, c := range f.components {
		g := f.interleaved(c)
		size := int64(f.blockSize(c, width, height))
		perBlock := 2*size*size + 1
		if f.progressive && size > 1 {
			perBlock += 8
		}
		total += int64(g.across*g.h+16) * int64(g.down*g.v) * perBlock
	}
	return total
}

// Decode area-averages the picture to at most side pixels on its long side.
// What the file lacks is transparent.
func (f *File) Decode(ctx context.Context, side int) (*shrink.Planes, error) {
	width, height := shrink.Fit(f.Width, f.Height, side)
	p := f.newPlanes(width, height)
	d := decoders.Get().(*decoder)
	d.reset(f, width, height)
	err := d.readSegments(ctx)
	picks := f.picksFor(width, height)
	if err == nil {
		if picks && d.hasDetail(p) {
			d.startPicking(p)
		}
		p.A, err = d.render([][]uint8{p.R, p.G, p.B, p.Black}, width, height)
		d.finishPicking(p)
	}
	if largerSide := shrink.LargerSide(ctx); largerSide > 0 && err == nil {
		p.Larger, err = d.renderAgain(largerSide)
	}
	if err == nil && picks && p.A == nil && looksDrawn(p) {
		err = d.pickFromDetail(ctx, p)
	}
	d.file = nil
	if f.Memory(width, height) <= maxPooled {
		decoders.Put(d)
	}
	return p, err
}

func (f *File) newPlanes(width, height int) *shrink.Planes {
	p := shrink.New(width, height, false)
	if len(f.components) == 4 {
		p.Black = make([]uint8, width*height)
	}
	return p
}

// renderAgain returns the picture at another size, or nil if the decoded samples are too
// coarse for that. Luma may fall a little short, and chroma may have half its samples.
func (d *decoder) renderAgain(side int) (p *shrink.Planes, err error) {
	width, height := shrink.Fit(d.file.Width, d.file.Height, side)
	for i := range d.file.components {
		c := &d.components[i]
		needed := 0.95 * float64(width)
		if i > 0 && d.file.model == modelYCbCr {
			needed /= 2
		}
		if d.file.area(c.sampling, c.size).Right < needed {
			return nil, nil
		}
	}
	p = d.file.newPlanes(width, height)
	p.A, err = d.render([][]uint8{p.R, p.G, p.B, p.Black}, width, height)
	return p, err
}

func (d *decoder) reset(f *File, width, height int) {
	d.file = f
	d.definitions = standardCodes
	d.quantizers = quantizers{}
	d.restartInterval = 0
	total := 0
	for i, declared := range f.components {
		c := &d.components[i]
		c.sampling = declared
		c.size = f.blockSize(declared, width, height)
		c.origin = total
		c.started, c.exact = false, false
		c.nonzero = c.nonzero[:0]
		g := f.interleaved(declared)
		c.layout.Reset(c.size, g.across*g.h)
		total += g.down * g.v * c.layout.Len()
	}
	d.coefficients = zeroed(d.coefficients, total)
}

// zeroed returns n zeros, in the old slice's memory if that is enough.
func zeroed[T any](old []T, n int) []T {
	if cap(old) < n {
		return make([]T, n)
	}
	clear(old[:n])
	return old[:n]
}

// readSegments decodes scans until the coefficients are whole or the file ends.
func (d *decoder) readSegments(ctx context.Context) error {
	rest := d.file.afterSOI
	for scans := 0; !d.whole(); {
		err := ctx.Err()
		if err != nil {
			return err
		}
		switch marker, body := rest.next(); marker {
		case markerEOI:
			return nil
		case markerDQT:
			err = d.quantizers.read(body)
		case markerDHT:
			err = d.readCodes(body)
		case markerDRI:
			if len(body) >= 2 {
				d.restartInterval = int(binary.BigEndian.Uint16(body))
			}
		case markerSOS:
			scans++
			if scans > maxScans {
				return format.Unsupported(fmt.Sprintf("JPEG with more than %d scans", maxScans))
			}
			err = d.readScan(body, &rest)
		}
		if err != nil {
			if d.all(func(c *component) bool { return c.started }) {
				break // what follows would only have added detail
			}
			return err
		}
	}
	return nil
}

func (d *decoder) all(holds func(*component) bool) bool {
	for i := range d.file.components {
		if !holds(&d.components[i]) {
			return false
		}
	}
	return true
}

// whole reports whether no further scan can change the result.
func (d *decoder) whole() bool {
	return d.all(func(c *component) bool { return c.exact && (c.size == 1 || !d.file.progressive) })
}

// quantizers are the quantization tables by their number, each in zigzag order.
type quantizers [4][64]uint16

func (q *quantizers) read(body []byte) error {
	for len(body) > 0 {
		width, number := 1+int(body[0]>>4), body[0]&15
		if width > 2 || number > 3 || len(body) < 1+64*width {
			return FormatError("bad quantization table")
		}
		for k := range q[number] {
			q[number][k] = uint16(body[1+k])
			if width == 2 {
				q[number][k] = binary.BigEndian.Uint16(body[1+2*k:])
			}
		}
		body = body[1+64*width:]
	}
	return nil
}

const errHuffman = FormatError("bad or missing Huffman table")

func (d *decoder) readCodes(body []byte) error {
	for len(body) > 16 {
		class, number := body[0]>>4, body[0]&15
		length := 16
		for _, count := range body[1:17] {
			length += int(count)
		}
		if class > 1 || number > 3 || len(body) < 1+length {
			return errHuffman
		}
		if definition := body[1 : 1+length]; d.definitions[class][number] != string(definition) {
			d.definitions[class][number] = string(definition)
		}
		body = body[1+length:]
	}
	return nil
}

// code returns a Huffman code as it is now defined. Its tables are built only here, when a scan needs them.
func (d *decoder) code(class int, number byte) (*kernel.Huffman, error) {
	if number > 3 {
		return nil, errHuffman
	}
	if d.codes[class][number] == nil {
		d.codes[class][number] = new(kernel.Huffman)
	}
	code := d.codes[class][number]
	if !code.Define(d.definitions[class][number]) {
		return nil, errHuffman
	}
	return code, nil
}

// start readies a component for its first scan, which fixes its quantization table.
func (d *decoder) start(c *component, g grid) error {
	quantizer := &d.quantizers[c.quantizer]
	if slices.Max(quantizer[:]) == 0 {
		return FormatError("missing quantization table")
	}
	c.started = true
	c.grid = g
	c.scales = c.layout.DCTScales(quantizer)
	c.present = zeroed(c.present, g.across*g.down)
	return nil
}
