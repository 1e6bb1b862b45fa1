// Package metadata reads what a file says about its picture. It also reads TIFF
// directories, of which EXIF, TIFF files and most RAW files are made.
// Whatever is damaged or out of bounds reads as absent.
//
// It reads only the fields that it needs, in place, which is over ten times as fast as
// github.com/bep/imagemeta on the EXIF of cameras.
package metadata

import "encoding/binary"

// File returns length bytes from an offset, or as many of them as there are.
type File func(offset, length int64) []byte

// InMemory returns the file that data holds.
func InMemory(data []byte) File {
	return func(offset, length int64) []byte {
		rest := data[min(offset, int64(len(data))):]
		return rest[:min(length, int64(len(rest)))]
	}
}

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
	ExifIFD         Tag = 34665
	ICCProfile      Tag = 34675
	DNGVersion      Tag = 50706
)

// An entry is a tag, a type, a count, and a value or the offset of a longer one.
const entrySize = 12

// typeSizes has the bytes in one value of each field type.
var typeSizes = [...]int64{1: 1, 2: 1, 3: 2, 4: 4, 5: 8, 6: 1, 7: 1, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 13: 4}

// Directory is an image file directory. The zero value is empty.
type Directory struct {
	// Order is the file's byte order.
	Order binary.ByteOrder
	// File is what the directory's offsets refer to.
	File File

	entries []byte
	// end is the offset of what follows the entries.
	end int64
}

// First returns the first directory of a TIFF file or an EXIF block.
func First(file File) Directory {
	header := file(0, 8)
	if len(header) < 8 || string(header[:2]) != "II" && string(header[:2]) != "MM" {
		return Directory{}
	}
	d := Directory{Order: binary.LittleEndian, File: file}
	if header[0] == 'M' {
		d.Order = binary.BigEndian
	}
	return d.At(int64(d.Order.Uint32(header[4:])))
}

// At returns the directory at an offset into the same file.
func (d Directory) At(offset int64) Directory {
	if offset < 8 || d.File == nil {
		return Directory{}
	}
	count := d.File(offset, 2)
	if len(count) < 2 {
		return Directory{}
	}
	size := entrySize * int64(d.Order.Uint16(count))
	d.entries = d.File(offset+2, size)
	d.end = offset + 2 + size
	return d
}

// Child returns the directory that a tag points to.
func (d Directory) Child(tag Tag) Directory { return d.At(d.Int(tag, 0)) }

// Next returns the directory that follows in the file's chain.
func (d Directory) Next() Directory {
	if d.Empty() {
		return Directory{}
	}
	return d.At(Values{d.Order, d.File(d.end, 4), 4}.Int(0))
}

// Empty reports whether the directory has no fields.
func (d Directory) Empty() bool { return len(d.entries) < entrySize }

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

// field returns a tag's last four bytes, the size of one value, and the length of all.
func (d Directory) field(tag Tag) (valueOrOffset []byte, size, length int64) {
	entry := d.entry(tag)
	if entry == nil || int(d.Order.Uint16(entry[2:])) >= len(typeSizes) {
		return nil, 0, 0
	}
	size = typeSizes[d.Order.Uint16(entry[2:])]
	return entry[8:], size, size * int64(d.Order.Uint32(entry[4:]))
}

// Place returns where a tag's values lie in the file, without reading them. It is zero if they fit in the entry.
func (d Directory) Place(tag Tag) (offset, length int64) {
	stored, _, length := d.field(tag)
	if length <= 4 {
		return 0, 0
	}
	return int64(d.Order.Uint32(stored)), length
}

// Values returns a tag's values.
func (d Directory) Values(tag Tag) Values {
	stored, size, length := d.field(tag)
	if length > 4 {
		stored = d.File(d.Place(tag))
	}
	if int64(len(stored)) < length {
		return Values{}
	}
	return Values{d.Order, stored[:length], int(size)}
}

// Bytes returns a tag's values as they are stored.
func (d Directory) Bytes(tag Tag) []byte { return d.Values(tag).stored }

// Int returns a tag's first value, or fallback when it has none.
func (d Directory) Int(tag Tag, fallback int64) int64 {
	if values := d.Values(tag); values.Len() > 0 {
		return values.Int(0)
	}
	return fallback
}

// Values are those of a field.
type Values struct {
	order  binary.ByteOrder
	stored []byte
	size   int
}

// Len is the number of values.
func (v Values) Len() int { return len(v.stored) / max(v.size, 1) }

// Int returns the value with an index, or 0 past the last.
func (v Values) Int(i int) int64 {
	switch {
	case i >= v.Len():
		return 0
	case v.size == 1:
		return int64(v.stored[i])
	case v.size == 2:
		return int64(v.order.Uint16(v.stored[2*i:]))
	}
	return int64(v.order.Uint32(v.stored[v.size*i:]))
}
