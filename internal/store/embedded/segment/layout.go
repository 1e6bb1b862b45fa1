package segment

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/wire"
	"github.com/huedex/huedex/method"
)

// Name identifies a segment. It is random, so that no two writers pick the same
// one, and a file of another segment fails every checksum.
type Name uint64

// File is the name of the segment's file.
func (n Name) File() string { return fmt.Sprintf("%016x.segment", uint64(n)) }

// ParseFile is the inverse of [Name.File].
func ParseFile(file string) (Name, bool) {
	number, err := strconv.ParseUint(strings.TrimSuffix(file, ".segment"), 16, 64)
	return Name(number), err == nil && Name(number).File() == file
}

type sectionID int

const (
	recordStarts sectionID = iota
	records
	ids
	// attributes is the first of one section for each store.Attribute.
	attributes
)

const (
	keyStarts = attributes + attributeCount + iota
	keyEntries
	hashStarts
	hashEntries
	termStarts
	terms
	postingStarts
	postings
	sectionCount
)

const attributeCount = sectionID(store.Taken) + 1

// NoAccelerator is the AcceleratorVersion of a column for which none was built.
const NoAccelerator = -1

// Layout says what a segment holds, and where.
type Layout struct {
	Name            Name
	Count           int
	FirstID, LastID store.ID
	Columns         []ColumnLayout
	extents         [sectionCount]extent
}

// ColumnLayout is the part of a layout for one column.
type ColumnLayout struct {
	// Serial is the catalog's number for the column.
	Serial             int
	Width              int
	AcceleratorVersion int

	hasExtent, descriptorsExtent, acceleratorExtent extent
}

// extent places a section. Only numbers have a base, or a width other than 1.
type extent struct {
	offset, length int
	width          int
	base           int64
}

func (e extent) blocks() int    { return (e.length + blockSize - 1) / blockSize }
func (e extent) checksums() int { return e.offset + (e.length+7)&^7 }
func (e extent) end() int       { return e.checksums() + 8*e.blocks() }

// alignColumn returns where descriptors or an accelerator start, after a section that ends at offset.
// A scan reads whole cache lines and pages, and a small segment is not worth their padding.
func (l *Layout) alignColumn(offset int) int {
	unit := min(max(1<<bits.Len(uint(l.Count))/2, 8), blockSize)
	return (offset + unit - 1) / unit * unit
}

// Size is the segment's length in bytes.
func (l *Layout) Size() int {
	if len(l.Columns) == 0 {
		return l.extents[sectionCount-1].end()
	}
	return l.Columns[len(l.Columns)-1].acceleratorExtent.end()
}

// RecordBytes is the size of the encoded records.
func (l *Layout) RecordBytes() int { return l.extents[records].length }

// Complete reports whether every row has a descriptor.
func (c *ColumnLayout) Complete() bool { return c.hasExtent.length == 0 }

// Span is the part of a file that a section takes, with its checksums.
type Span struct{ From, To int }

// Spans returns the column's sections: has, descriptors and accelerator.
func (c *ColumnLayout) Spans() (spans [3]Span) {
	for i, e := range [...]extent{c.hasExtent, c.descriptorsExtent, c.acceleratorExtent} {
		spans[i] = Span{e.offset, e.end()}
	}
	return spans
}

// Encode writes the layout for the catalog. Sections follow one another, so it has no offsets.
func (l *Layout) Encode() []byte {
	var e wire.Encoder
	e.Word(uint64(l.Name))
	e.Count(l.Count)
	e.Int(int64(l.FirstID))
	e.Int(int64(l.LastID))
	for _, extent := range l.extents {
		e.Count(extent.length)
		e.Count(extent.width)
		e.Int(extent.base)
	}
	e.Count(len(l.Columns))
	for _, c := range l.Columns {
		e.Count(c.Serial)
		e.Count(c.Width)
		e.Bool(c.Complete())
		e.Int(int64(c.AcceleratorVersion))
		e.Count(c.acceleratorExtent.length)
	}
	return e.Seal()
}

// DecodeLayout is the inverse of [Layout.Encode]. It reports whether the bytes are sound.
func DecodeLayout(sealed []byte) (*Layout, bool) {
	const maxLength = 1 << 40
	d := wire.Unseal(sealed)
	l := &Layout{Name: Name(d.Word()), Count: d.Count(), FirstID: store.ID(d.Int()), LastID: store.ID(d.Int())}
	d.Require(0 < l.Count && l.Count <= method.MaxSegmentRows)
	d.Require(0 < l.FirstID && l.FirstID <= l.LastID && int(l.LastID-l.FirstID) >= l.Count-1)
	end := 0
	next := func(length int) extent {
		e := extent{offset: end, length: length, width: 1}
		end = e.end()
		d.Require(end < maxLength)
		return e
	}
	for i := range l.extents {
		e := &l.extents[i]
		*e = next(d.Count())
		e.width, e.base = d.Count(), d.Int()
		d.Require(e.width == 1 || e.width == 2 || e.width == 4 || e.width == 8)
	}
	l.Columns = make([]ColumnLayout, d.Items())
	for i := range l.Columns {
		c := &l.Columns[i]
		c.Serial, c.Width = d.Count(), d.Count()
		d.Require(0 < c.Width && c.Width < maxLength)
		if complete := d.Bool(); complete {
			c.hasExtent = next(0)
		} else {
			c.hasExtent = next((l.Count + 63) / 64 * 8)
		}
		end = l.alignColumn(end)
		c.descriptorsExtent = next(l.Count * c.Width)
		end = l.alignColumn(end)
		c.AcceleratorVersion = int(d.Int())
		c.acceleratorExtent = next(d.Count())
	}
	return l, !d.Failed
}

// EncodeMask appends a mask's words.
func EncodeMask(e *wire.Encoder, mask method.Mask) {
	*e = slices.Grow(*e, 8*len(mask)+16)
	for _, word := range mask {
		e.Word(word)
	}
}

// DecodeMask reads the words of a mask of count rows.
func DecodeMask(d *wire.Decoder, count int) method.Mask {
	mask := method.NewMask(count)
	for i := range mask {
		mask[i] = d.Word()
	}
	mask[len(mask)-1] &= ^uint64(0) >> (len(mask)*64 - count)
	return mask
}
