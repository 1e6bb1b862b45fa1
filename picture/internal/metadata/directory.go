// Package metadata reads TIFF directories in place, and the few EXIF facts that we
// need. Whatever is damaged or out of bounds reads as absent.
package metadata

import "encoding/binary"

// Tag numbers a field of a directory.
type Tag uint16

// The tags of TIFF 6.0 and its extensions that we read.
const (
	NewSubfileType  Tag = 254
	ImageWidth      Tag = 256
	ImageLength     Tag = 257
	BitsPerSample   Tag = 258
	Compression     Tag = 259
	Photometric     Tag = 262
	FillOrder       Tag = 266
	Make            Tag = 271
	StripOffsets    Tag = 273
	SamplesPerPixel Tag = 277
	RowsPerStrip    Tag = 278
	StripByteCounts Tag = 279
	PlanarConfig    Tag = 284
	T4Options       Tag = 292
	Predictor       Tag = 317
	ColorMap        Tag = 320
	TileWidth       Tag = 322
	TileLength      Tag = 323
	TileOffsets     Tag = 324
	TileByteCounts  Tag = 325
	SubIFDs         Tag = 330
	ExtraSamples    Tag = 338
	SampleFormat    Tag = 339
	JPEGTables      Tag = 347
	ICCProfile      Tag = 34675
	DNGVersion      Tag = 50706
)

// An entry is a tag, a type, a count, and a value or the offset of a longer one.
const entrySize = 12

// typeSizes has the bytes in one value of each field type.
var typeSizes = [...]uint64{1: 1, 2: 1, 3: 2, 4: 4, 5: 8, 6: 1, 7: 1, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 13: 4}

// Directory is an image file directory. The zero value is empty.
type Directory struct {
	// Order is the file's byte order.
	Order         binary.ByteOrder
	file, entries []byte
}

// First returns the first directory of a TIFF file or an EXIF block.
func First(file []byte) Directory {
	if len(file) < 8 {
		return Directory{}
	}
	d := Directory{file: file}
	switch string(file[:2]) {
	case "II":
		d.Order = binary.LittleEndian
	case "MM":
		d.Order = binary.BigEndian
	default:
		return Directory{}
	}
	return d.At(int64(d.Order.Uint32(file[4:])))
}

// At returns the directory at an offset into the same file.
func (d Directory) At(offset int64) Directory {
	if offset < 8 || offset+2 > int64(len(d.file)) {
		return Directory{}
	}
	entries := d.file[offset+2:]
	d.entries = entries[:min(len(entries), entrySize*int(d.Order.Uint16(d.file[offset:])))]
	return d
}

func (d Directory) entry(tag Tag) []byte {
	for rest := d.entries; len(rest) >= entrySize; rest = rest[entrySize:] {
		if Tag(d.Order.Uint16(rest)) == tag {
			return rest[:entrySize]
		}
	}
	return nil
}

// Has reports whether the directory lists a tag.
func (d Directory) Has(tag Tag) bool { return d.entry(tag) != nil }

// field returns a tag's values and the size of each.
func (d Directory) field(tag Tag) (values []byte, size int) {
	entry := d.entry(tag)
	if entry == nil {
		return nil, 0
	}
	kind := int(d.Order.Uint16(entry[2:]))
	if kind >= len(typeSizes) {
		return nil, 0
	}
	length := typeSizes[kind] * uint64(d.Order.Uint32(entry[4:]))
	if length <= 4 {
		return entry[8 : 8+length], int(typeSizes[kind])
	}
	start := uint64(d.Order.Uint32(entry[8:]))
	if start+length > uint64(len(d.file)) {
		return nil, 0
	}
	return d.file[start : start+length], int(typeSizes[kind])
}

// Bytes returns a tag's values as they are stored.
func (d Directory) Bytes(tag Tag) []byte {
	values, _ := d.field(tag)
	return values
}

// Int returns a tag's first value, or fallback when it has none.
func (d Directory) Int(tag Tag, fallback int64) int64 {
	values, size := d.field(tag)
	if len(values) == 0 {
		return fallback
	}
	return d.integer(values, size)
}

// Ints returns at most limit of a tag's values.
func (d Directory) Ints(tag Tag, limit int) (ints []int64) {
	for values, size := d.field(tag); len(values) > 0 && len(ints) < limit; values = values[size:] {
		ints = append(ints, d.integer(values, size))
	}
	return ints
}

func (d Directory) integer(value []byte, size int) int64 {
	switch size {
	case 1:
		return int64(value[0])
	case 2:
		return int64(d.Order.Uint16(value))
	}
	return int64(d.Order.Uint32(value))
}
