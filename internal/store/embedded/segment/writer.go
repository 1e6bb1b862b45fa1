package segment

import (
	"cmp"
	"encoding/binary"
	"io"
	"math"
	"slices"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/wire"
	"github.com/huedex/huedex/method"
)

// Output is where a segment is written.
type Output interface {
	io.Writer
	// ReadBack lends all that was written, so that no column has to fit in the heap.
	ReadBack(read func(written []byte)) error
}

// Writer writes a segment: the records, then each column. It keeps its first error for Finish.
type Writer struct {
	out    Output
	layout *Layout
	err    error
	// section is the one being written. Its last block, if not yet whole, is in block.
	section   extent
	block     []byte
	checksums wire.Encoder
}

// NewWriter starts a segment with these encoded records, which are in order of id.
func NewWriter(out Output, name Name, encoded [][]byte) *Writer {
	count := len(encoded)
	w := &Writer{out: out, layout: &Layout{Name: name, Count: count}, block: make([]byte, 0, blockSize)}
	w.items(recordStarts, encoded)

	var columns [1 + attributeCount][]int64
	for i := range columns {
		columns[i] = make([]int64, count)
	}
	keys, hashes := make([]Digest, count), make([]Digest, count)
	dictionary := newDictionary(count)
	for row := range encoded {
		r := decodeRecord(&wire.Decoder{Rest: encoded[row]})
		columns[0][row] = int64(r.ID)
		for attribute, value := range attributesOf(&r) {
			columns[1+attribute][row] = value
		}
		keys[row] = KeyDigest(r.Folder, r.Key)
		hashes[row] = HashDigest(r.Hash)
		dictionary.addRecord(row, &r)
	}
	w.layout.FirstID, w.layout.LastID = store.ID(columns[0][0]), store.ID(columns[0][count-1])
	for i, values := range columns[:attributeCount] {
		w.numbers(ids+sectionID(i), values, slices.Min(values))
	}
	w.dates(columns[1+store.Taken])
	w.hashTable(keyStarts, keys)
	w.hashTable(hashStarts, hashes)
	w.dictionary(dictionary)
	return w
}

const unknownDate = math.MaxInt64

func attributesOf(r *store.Record) [attributeCount]int64 {
	values := [...]int64{
		store.Width:     int64(r.Width),
		store.Height:    int64(r.Height),
		store.Landscape: int64(cmp.Compare(r.Width, r.Height)),
		store.Bytes:     r.Bytes,
		store.Format:    int64(slices.Index(store.Formats, r.Format)),
		store.Taken:     unknownDate,
	}
	if !r.Taken.IsZero() {
		values[store.Taken] = r.Taken.Unix()
	}
	return values
}

func (w *Writer) dates(values []int64) {
	base := slices.Min(values) - 1
	for i, value := range values {
		if value == unknownDate {
			values[i] = base
		}
	}
	w.numbers(attributes+sectionID(store.Taken), values, base)
}

func (w *Writer) hashTable(id sectionID, digests []Digest) {
	starts, entries := hashTable(digests)
	w.numbers(id, starts, 0)
	w.numbers(id+1, entries, 0)
}

// Column adds a column, with a cell for each row: nil where there is no descriptor.
// It reports whether there was any, and so whether the column can be accelerated.
func (w *Writer) Column(serial int, cells [][]byte) bool {
	has := method.NewMask(len(cells))
	var filler []byte
	for row, cell := range slices.Backward(cells) {
		if cell != nil {
			has.Add(row)
			filler = cell
		}
	}
	if filler == nil {
		return false
	}
	c := ColumnLayout{Serial: serial, Width: len(filler), AcceleratorVersion: NoAccelerator}
	if has.Count(len(cells)) < len(cells) {
		var e wire.Encoder
		EncodeMask(&e, has)
		w.write(e)
	}
	c.hasExtent = w.endSection()
	w.alignColumn()
	// A row without a descriptor repeats another's, so that an accelerator is made of real ones only.
	for _, cell := range cells {
		if cell != nil {
			filler = cell
		}
		w.write(filler)
	}
	c.descriptorsExtent = w.endSection()
	w.alignColumn()
	c.acceleratorExtent = w.endSection()
	w.layout.Columns = append(w.layout.Columns, c)
	return w.err == nil
}

// Accelerate gives an accelerator to the column that was just added.
func (w *Writer) Accelerate(m method.Method) {
	c := &w.layout.Columns[len(w.layout.Columns)-1]
	err := w.out.ReadBack(func(written []byte) {
		length := c.descriptorsExtent.length
		w.write(m.Accelerate(written[c.descriptorsExtent.offset:][:length:length]))
	})
	w.err = cmp.Or(w.err, err)
	c.AcceleratorVersion = m.Column().AcceleratorVersion
	c.acceleratorExtent = w.endSection()
}

// Finish returns the layout of what was written.
func (w *Writer) Finish() (*Layout, error) { return w.layout, w.err }

func (w *Writer) items(id sectionID, items [][]byte) {
	starts := make([]int64, len(items)+1)
	for i, item := range items {
		starts[i+1] = starts[i] + int64(len(item))
	}
	w.numbers(id, starts, 0)
	for _, item := range items {
		w.write(item)
	}
	w.layout.extents[id+1] = w.endSection()
}

func (w *Writer) numbers(id sectionID, values []int64, base int64) {
	width := 1
	for span := uint64(slices.Max(values) - base); width < 8 && span>>(8*width) != 0; {
		width *= 2
	}
	packed := make([]byte, len(values)*width+8)
	for i, value := range values {
		binary.LittleEndian.PutUint64(packed[i*width:], uint64(value-base))
	}
	w.write(packed[:len(values)*width])
	extent := w.endSection()
	extent.width, extent.base = width, base
	w.layout.extents[id] = extent
}

func (w *Writer) write(data []byte) {
	for len(data) > 0 {
		n := min(len(data), blockSize-len(w.block))
		w.block = append(w.block, data[:n]...)
		data = data[n:]
		if len(w.block) == blockSize {
			w.endBlock()
		}
	}
}

func (w *Writer) endBlock() {
	w.checksums.Word(checksum(w.layout.Name, w.section.offset+w.section.length, w.block))
	w.emit(w.block)
	w.section.length += len(w.block)
	w.block = w.block[:0]
}

func (w *Writer) endSection() extent {
	if len(w.block) > 0 {
		w.endBlock()
	}
	ended := w.section
	ended.width = 1
	w.emit(make([]byte, -ended.length&7))
	w.emit(w.checksums)
	w.section = extent{offset: ended.end()}
	w.checksums = w.checksums[:0]
	return ended
}

func (w *Writer) alignColumn() {
	start := w.layout.alignColumn(w.section.offset)
	w.emit(make([]byte, start-w.section.offset))
	w.section.offset = start
}

func (w *Writer) emit(data []byte) {
	if w.err == nil {
		_, w.err = w.out.Write(data)
	}
}
