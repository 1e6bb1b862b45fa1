// Package hevc decodes one picture of HEVC that is predicted from no other, as all in HEIC are.
// The numbers in comments are sections of ITU-T H.265.
//
// A picture is a grid of coding trees, of up to 64×64 pixels. A tree splits into coding units, which
// say how they are predicted from their neighbors, and those split into blocks, which add a residual
// to the prediction. QP, the quantization parameter, says how coarse that is. Two filters then run
// over the whole picture: deblocking, and sample adaptive offsets.
//
// These words stand for the standard's:
//
//	tree, block          coding tree unit (CTU), transform block
//	sequence, parameters sequence and picture parameter set (SPS, PPS)
//	unit of a stream     NAL unit
//	rim                  the reference samples of intra prediction
//	flat, mean           DC
//	raw bit              bypass bin
//	coded                cbf_luma, cbf_cb and cbf_cr
//	group of 4×4         sub-block
//	lossless             cu_transquant_bypass_flag
//	untransformed        lossless, or transform_skip_flag
//	differential         implicit RDPCM
//	luma's share         cross-component prediction
//	wavefronts           entropy_coding_sync_enabled_flag
//	offsets              SAO
package hevc

import (
	"bytes"
	"context"
	"errors"
	"image"
	"iter"
	"slices"
	"sync"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/picture/heif/internal/bitstream"
	"github.com/huedex/huedex/picture/internal/format"
)

// The kinds of units in a stream (table 7-1). Those up to lastSlice hold slices.
const (
	firstRandomAccess  = 16
	refreshWithLeading = 19
	refresh            = 20
	lastSlice          = 21
	sequenceUnit       = 33
	parametersUnit     = 34
)

// Plane is one component of a picture.
type Plane struct {
	Samples []uint16
	Stride  int
}

// toBytesPlain drops the lowest bits of samples, which leaves eight.
func toBytesPlain(dst []uint8, samples []uint16, extraBits int32) {
	for i := range dst {
		dst[i] = uint8(samples[i] >> (extraBits & 15))
	}
}

// tree is what is kept of a coding tree.
type tree struct {
	slice *slice
	// number is its place in the order of coding, and column counts from the left of its tile.
	number, tile, column int
	startsTile           bool
	offsets              [3]offsets
}

// cell is what is kept of 4×4 pixels, for their neighbors and the filters.
type cell struct {
	// region is 0 until the cell is decoded; see [decoder.isAvailable].
	region        int32
	unitLog, mode uint8
	qp            int8
	flags         uint8
}

// The flags of a cell.
const (
	leftEdge = 1 << iota
	topEdge
	unfiltered
)

// decoder is the state of one picture. It is pooled for its buffers.
type decoder struct {
	*Sequence
	sequences     map[int]*Sequence
	parameterSets map[int]*parameters
	// wanted is the layout that the caller has allowed memory for.
	wanted Layout

	planes [3]Plane
	// cells have a border: one cell on the top and the left, and a whole tree on the other sides.
	cells      []cell
	cellStride int
	// trees are in reading order, with so many across. order lists them as they are coded, up to next.
	trees        []tree
	order        []int
	across, next int

	slice *slice
	// region counts the slices and tiles.
	region                  int32
	cabac                   cabac
	contexts, contextsAbove contexts
	// damaged is set by a value that no encoder may write.
	damaged bool
	unit
	quantizer
	residuals
	// spare is a copy of the plane that offsets are added to.
	spare []uint16
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// ReadSequence returns the first sequence parameter set among the units of a stream.
func ReadSequence(units iter.Seq[[]byte]) (*Sequence, error) {
	for unit := range units {
		if kindOf(unit) == sequenceUnit {
			return readSequence(bodyOf(unit))
		}
	}
	return nil, errors.New("no sequence parameter set")
}

// kindOf returns -1 for a unit of a further layer, such as a second view.
func kindOf(unit []byte) int {
	if len(unit) < 2 || unit[0]&1 != 0 || unit[1]>>3 != 0 {
		return -1
	}
	return int(unit[0] >> 1 & 63)
}

// bodyOf removes the bytes that keep a unit from looking like the start of another.
func bodyOf(unit []byte) *bitstream.Reader {
	return &bitstream.Reader{Data: bytes.ReplaceAll(unit[2:], []byte{0, 0, 3}, []byte{0, 0})}
}

// Memory is how many bytes [Decode] needs, beside a copy of the stream.
func (l *Layout) Memory() int64 {
	// A pixel has up to three samples and a spare one, and its part of a cell and a tree.
	const bytesPerPixel, border = 10, 128
	return bytesPerPixel * int64(l.Coded.X+border) * int64(l.Coded.Y+border)
}

// Decode calls use with the planes of the first picture in a stream, which must have the given layout.
// They are valid only during the call. Without filter, the edges of blocks may show from close by.
func Decode(ctx context.Context, units iter.Seq[[]byte], layout Layout, filter bool, use func(planes []Plane)) error {
	const maxPooled = 64 << 20
	d := decoders.Get().(*decoder)
	err := d.read(ctx, units, layout)
	if err == nil {
		if filter {
			d.deblock()
			d.addOffsets()
		}
		use(d.planes[:d.Components])
	}
	if layout.Memory() <= maxPooled {
		decoders.Put(d)
	}
	return err
}

func (d *decoder) read(ctx context.Context, units iter.Seq[[]byte], layout Layout) error {
	d.sequences = map[int]*Sequence{}
	d.parameterSets = map[int]*parameters{}
	d.wanted = layout
	d.next = 0
	for unit := range units {
		if err := d.readUnit(ctx, unit); err != nil || d.isWhole() {
			return err
		}
	}
	return format.ErrCutShort
}

func (d *decoder) isWhole() bool { return d.next > 0 && d.next == len(d.order) }

func (d *decoder) readUnit(ctx context.Context, unit []byte) error {
	const maxID = 63
	switch kind := kindOf(unit); {
	case kind == sequenceUnit:
		s, err := readSequence(bodyOf(unit))
		if err != nil {
			return err
		}
		d.sequences[s.id&maxID] = s
	case kind == parametersUnit:
		p, err := readParameters(bodyOf(unit))
		if err != nil {
			return err
		}
		d.parameterSets[p.id&maxID] = p
	case kind >= 0 && kind <= lastSlice:
		return d.readSegment(ctx, kind, bodyOf(unit))
	}
	return ctx.Err()
}

// start makes room for the picture, and lays out its tiles (6.5.1).
func (d *decoder) start(p *parameters) error {
	d.Sequence = d.sequences[p.sequence]
	if d.Sequence == nil || d.Layout != d.wanted {
		return errors.New("a tile is not coded as the first one is")
	}
	d.damaged = false
	d.region = 0
	for c := range d.Components {
		size := d.sizeOf(c)
		d.planes[c] = Plane{lists.Resized(d.planes[c].Samples, size.X*size.Y), size.X}
	}
	const border = 1 + 64/4 + 1
	d.cellStride = d.Coded.X/4 + border
	d.cells = lists.Resized(d.cells, d.cellStride*(d.Coded.Y/4+border))
	clear(d.cells)

	d.across = (d.Coded.X-1)>>d.treeLog + 1
	down := (d.Coded.Y-1)>>d.treeLog + 1
	d.trees = lists.Resized(d.trees, d.across*down)
	d.order = slices.Grow(d.order[:0], len(d.trees))
	columns, rows := p.columns.edges(d.across), p.rows.edges(down)
	for tile := range p.columns.count * p.rows.count {
		i, j := tile%p.columns.count, tile/p.columns.count
		for y := rows[j]; y < rows[j+1]; y++ {
			for x := columns[i]; x < columns[i+1]; x++ {
				address := y*d.across + x
				d.trees[address] = tree{
					number: len(d.order), tile: tile, column: x - columns[i], startsTile: x == columns[i] && y == rows[j],
				}
				d.order = append(d.order, address)
			}
		}
	}
	return nil
}

// sizeOf is the size of a component's plane.
func (l *Layout) sizeOf(component int) image.Point {
	shift := l.Shift(component)
	return image.Pt(l.Coded.X>>shift.X, l.Coded.Y>>shift.Y)
}

func (d *decoder) cellIndex(x, y int) int { return (y>>2+1)*d.cellStride + x>>2 + 1 }
func (d *decoder) cellAt(x, y int) *cell  { return &d.cells[d.cellIndex(x, y)] }

func (d *decoder) treeAt(x, y int) *tree { return &d.trees[y>>d.treeLog*d.across+x>>d.treeLog] }

// isAvailable reports whether a pixel is already decoded, as part of the current slice and tile (6.4.1).
func (d *decoder) isAvailable(x, y int) bool { return d.cellAt(x, y).region == d.region }

// canFilterBetween reports whether a filter may reach from one tree into another. The later one decides.
func canFilterBetween(a, b *tree) bool {
	later := a.slice
	if b.number > a.number {
		later = b.slice
	}
	return (a.slice == b.slice || later.crossesSlices) && (a.tile == b.tile || later.crossesTiles)
}

func clamp[T int | int32](x, low, high T) T { return min(max(x, low), high) }

func abs[T int | int32](x T) T { return max(x, -x) }

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
