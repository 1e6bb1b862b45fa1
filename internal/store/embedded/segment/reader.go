// Package segment reads and writes an immutable run of pictures, in order of id.
//
// A segment is a series of sections, with no header. The catalog keeps its [Layout],
// which says where each one is. Words are little-endian.
//
//	section     data, zeros up to a multiple of 8, and a word for each 4,096 bytes of
//	            data: their XXH3-64, xor the segment's name, xor their offset in the file
//	numbers     a section of unsigned integers 1, 2, 4 or 8 bytes wide, each to be added
//	            to a base; the layout has the width and the base
//	starts      numbers that cut the next section into items, with one more for the end
//
// The sections come in this order:
//
//	record starts, records    see [EncodeRecord]
//	ids                       numbers, ascending
//	width, height, landscape, bytes, format, taken
//	                          numbers; the base of taken stands for an unknown date
//	key starts, key entries   a hash table of rows, by folder and key
//	hash starts, hash entries the same, by content hash
//	term starts, terms        the directories, tag values and words, sorted; see [dirTerm],
//	                          [tagTerm] and [wordTerm]
//	posting starts, postings  numbers: for each term, the rows that have it, ascending
//
// Then, for each column in which some row has a descriptor:
//
//	has           a bit for each row, in words; empty if every row has a descriptor
//	descriptors   end to end; a row that has none repeats another's
//	accelerator   whatever the method made of the descriptors
//
// Zeros come before the last two, so that each starts at a multiple of the largest
// power of two that does not exceed the count of rows, kept between 8 and 4,096.
//
// A hash table has count/4+1 buckets. The high 32 bits of a digest, times that, over
// 2^32, pick the bucket. An entry is a number: the digest's low 15 bits, then 17 of the row.
//
// A block is verified when it is first read. Every read must run under [Guard].
package segment

import (
	"slices"
	"sort"
	"sync"

	"github.com/huedex/huedex/internal/store"
	"github.com/huedex/huedex/internal/store/embedded/wire"
	"github.com/huedex/huedex/method"
)

// Reader reads one segment. It is safe for concurrent use.
type Reader struct {
	*Layout
	sections [sectionCount]section
	columns  []Column

	mutex   sync.Mutex
	matches map[store.Filter]method.Mask
}

// Column is the descriptors of one column.
type Column struct {
	*ColumnLayout
	count                         int
	has, descriptors, accelerator section
}

// NewReader reads a segment's bytes, of which any may be wrong or absent.
func NewReader(layout *Layout, data []byte) *Reader {
	r := &Reader{Layout: layout, columns: make([]Column, len(layout.Columns))}
	file := &file{name: layout.Name, data: data}
	for i := range r.sections {
		r.sections[i].open(file, layout.extents[i])
	}
	for i := range r.columns {
		c := &r.columns[i]
		c.ColumnLayout = &layout.Columns[i]
		c.count = layout.Count
		c.has.open(file, c.hasExtent)
		c.descriptors.open(file, c.descriptorsExtent)
		c.accelerator.open(file, c.acceleratorExtent)
	}
	return r
}

// ID names the picture in a row.
func (r *Reader) ID(row int) store.ID {
	if int(r.LastID-r.FirstID) == r.Count-1 {
		// The ids have no gaps, which spares a search a cache miss for each hit.
		return r.FirstID + store.ID(row)
	}
	return store.ID(r.sections[ids].number(row))
}

// RowAfter returns the first row with a greater id, or Count.
func (r *Reader) RowAfter(id store.ID) int {
	switch {
	case id < r.FirstID:
		return 0
	case id >= r.LastID:
		return r.Count
	}
	// Ids are distinct, so without gaps these bounds leave nothing to search.
	low := max(0, r.Count-int(r.LastID-id))
	high := min(r.Count, int(id-r.FirstID)+1)
	return low + sort.Search(high-low, func(i int) bool { return r.ID(low+i) > id })
}

// Row finds a picture.
func (r *Reader) Row(id store.ID) (int, bool) {
	row := r.RowAfter(id) - 1
	return row, row >= 0 && id <= r.LastID && r.ID(row) == id
}

// RowsOf returns the rows of some pictures, whose ids ascend. It returns nil if it has none of them.
func (r *Reader) RowsOf(sorted []store.ID) (mask method.Mask) {
	first, _ := slices.BinarySearch(sorted, r.FirstID)
	end, _ := slices.BinarySearch(sorted, r.LastID+1)
	add := func(row int) {
		if mask == nil {
			mask = method.NewMask(r.Count)
		}
		mask.Add(row)
	}
	// A few ids are looked up, and many are merged with the segment's own.
	if end-first < r.Count/32 {
		for _, id := range sorted[first:end] {
			if row, found := r.Row(id); found {
				add(row)
			}
		}
		return mask
	}
	all := r.sections[ids].numbers(0, r.Count)
	for row := 0; row < r.Count && first < end; {
		switch id := store.ID(r.sections[ids].base) + store.ID(all.at(row)); {
		case id < sorted[first]:
			row++
		case id == sorted[first]:
			add(row)
			first++
		default:
			first++
		}
	}
	return mask
}

// Encoded returns a row's record as it is stored.
func (r *Reader) Encoded(row int) []byte { return r.item(recordStarts, row) }

// Record decodes a row's record. A segment does not know whether it is missing.
func (r *Reader) Record(row int) store.Record {
	d := wire.Decoder{Rest: r.Encoded(row)}
	record := decodeRecord(&d)
	r.require(!d.Failed)
	return record
}

// Head decodes only the start of a row's record. The key is not a copy.
func (r *Reader) Head(row int) Head {
	d := wire.Decoder{Rest: r.Encoded(row)}
	head := decodeHead(&d)
	r.require(!d.Failed)
	return head
}

// item returns one of the byte strings that follow a section of starts.
func (r *Reader) item(starts sectionID, i int) []byte {
	from, to := r.span(starts, i, i+1)
	return r.sections[starts+1].slice(from, to-from)
}

func (r *Reader) span(starts sectionID, first, end int) (from, to int) {
	from, to = int(r.sections[starts].number(first)), int(r.sections[starts].number(end))
	r.require(0 <= from && from <= to)
	return from, to
}

func (r *Reader) require(condition bool) {
	if !condition {
		panic(Damage{r.Name, "has malformed contents"})
	}
}

// Column returns the column with this serial number, or nil if no row has it.
func (r *Reader) Column(serial int) *Column {
	for i := range r.columns {
		if r.columns[i].Serial == serial {
			return &r.columns[i]
		}
	}
	return nil
}

// Has returns the rows that have a descriptor, in a new mask.
func (c *Column) Has() method.Mask {
	if c.Complete() {
		return nil
	}
	return DecodeMask(&wire.Decoder{Rest: c.has.slice(0, c.has.length)}, c.count)
}

// Cell returns a row's descriptor, or nil if it has none. The column may be nil.
func (c *Column) Cell(row int) []byte {
	if c == nil || !c.Complete() && c.has.slice(row/8, 1)[0]&(1<<(row%8)) == 0 {
		return nil
	}
	return c.descriptors.slice(row*c.Width, c.Width)
}

// Descriptors returns all the rows, for a scan.
func (c *Column) Descriptors() method.Blob { return c.descriptors.blob() }

// Accelerator returns what speeds up a scan.
func (c *Column) Accelerator() method.Blob { return c.accelerator.blob() }

// Verify reads all of the segment, and returns the first damage in each part.
func (r *Reader) Verify() (columns []error, records error) {
	verify := func(sections ...*section) error {
		return Guard(func() error {
			for _, s := range sections {
				s.slice(0, s.length)
			}
			return nil
		})
	}
	for i := 0; i < len(r.sections) && records == nil; i++ {
		records = verify(&r.sections[i])
	}
	for i := range r.columns {
		c := &r.columns[i]
		columns = append(columns, verify(&c.has, &c.descriptors, &c.accelerator))
	}
	return columns, records
}
