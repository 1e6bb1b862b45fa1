// Package sqlitescan reads the rows of a SQLite file that SQLite itself refuses.
//
// It looks at each page alone, and trusts neither the file's header, its schema nor its
// B-trees. So it cannot tell which table a row is from, and may yield garbage: the caller
// must know its rows by their shape and checksums. The file must have no free pages, as
// under auto_vacuum = FULL. The layout is that of https://www.sqlite.org/fileformat2.html.
package sqlitescan

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math/bits"
)

// Row is a row of a table that has rowids.
type Row struct {
	ID int64
	// Fields has each field's bytes, which are none for NULL.
	Fields [][]byte
}

// Rows yields the rows of a database, as of the last commit in its write-ahead log.
func Rows(database, log []byte, pageSize int) iter.Seq[Row] {
	const tableLeaf, headerSize = 0x0d, 8
	f := newFile(database, log, pageSize)
	return func(yield func(Row) bool) {
		// The first page has the schema.
		for number := 2; number <= f.pages; number++ {
			page := f.page(number)
			// A leaf is still read if one bit of its type is wrong.
			if page == nil || bits.OnesCount8(page[0]^tableLeaf) > 1 {
				continue
			}
			cells := min(int(binary.BigEndian.Uint16(page[3:])), (pageSize-headerSize)/2)
			for i := range cells {
				offset := int(binary.BigEndian.Uint16(page[headerSize+2*i:]))
				if row, ok := f.row(page[min(offset, pageSize):]); ok && !yield(row) {
					return
				}
			}
		}
	}
}

type file struct {
	database        []byte
	pageSize, pages int
	// logged has the pages that the log replaces.
	logged map[int][]byte
}

func newFile(database, log []byte, pageSize int) *file {
	const logHeaderSize, frameHeaderSize = 32, 24
	f := &file{database: database, pageSize: pageSize, pages: len(database) / pageSize, logged: map[int][]byte{}}
	var uncommitted [][]byte
	for at := logHeaderSize; at+frameHeaderSize+pageSize <= len(log); at += frameHeaderSize + pageSize {
		frame := log[at:][:frameHeaderSize+pageSize]
		// A frame with other salts is left over from before the log last started again.
		if !bytes.Equal(frame[8:16], log[16:24]) {
			continue
		}
		uncommitted = append(uncommitted, frame)
		if pagesAfterCommit := int(binary.BigEndian.Uint32(frame[4:])); pagesAfterCommit > 0 {
			for _, frame := range uncommitted {
				f.logged[int(binary.BigEndian.Uint32(frame))] = frame[frameHeaderSize:]
			}
			uncommitted = nil
			f.pages = min(pagesAfterCommit, (len(database)+len(log))/pageSize)
		}
	}
	return f
}

// page returns nil for one that the file does not have. The first is number 1.
func (f *file) page(number int) []byte {
	if page := f.logged[number]; page != nil {
		return page
	}
	if number < 1 || number > len(f.database)/f.pageSize {
		return nil
	}
	return f.database[(number-1)*f.pageSize:][:f.pageSize]
}

// row reads a cell: the size of its record, the rowid, the start of the record and, if that
// does not fit, the number of the first page in a chain that has the rest.
func (f *file) row(cell []byte) (Row, bool) {
	size, cell := varint(cell)
	id, cell := varint(cell)
	if size > uint64(f.pages*f.pageSize) {
		return Row{}, false
	}
	local := f.localSize(int(size))
	if local > len(cell) {
		return Row{}, false
	}
	record, link := cell[:local:local], cell[local:]
	for len(record) < int(size) {
		if len(link) < 4 {
			return Row{}, false
		}
		link = f.page(int(binary.BigEndian.Uint32(link)))
		if link != nil {
			record = append(record, link[4:min(f.pageSize, 4+int(size)-len(record))]...)
		}
	}
	fields, ok := splitRecord(record)
	return Row{int64(id), fields}, ok
}

// localSize is how much of a record stays in its cell.
func (f *file) localSize(size int) int {
	most := f.pageSize - 35
	least := (f.pageSize-12)*32/255 - 23
	if size <= most {
		return size
	}
	if remainder := least + (size-least)%(f.pageSize-4); remainder <= most {
		return remainder
	}
	return least
}

// splitRecord cuts a record into its fields. A header gives the type of each, and so its size.
func splitRecord(record []byte) (fields [][]byte, ok bool) {
	headerSize, types := varint(record)
	if headerSize > uint64(len(record)) {
		return nil, false
	}
	body := record[headerSize:]
	for len(types) > len(record)-int(headerSize) {
		var fieldType uint64
		fieldType, types = varint(types)
		size := (fieldType - 12) / 2
		if fieldType < 12 {
			size = [12]uint64{0, 1, 2, 3, 4, 6, 8, 8}[fieldType]
		}
		if size > uint64(len(body)) {
			return nil, false
		}
		fields = append(fields, body[:size])
		body = body[size:]
	}
	return fields, true
}

// varint reads SQLite's kind: big-endian, with 7 bits in each byte and 8 in the ninth.
func varint(data []byte) (value uint64, rest []byte) {
	for i, b := range data {
		if i == 8 {
			return value<<8 | uint64(b), data[9:]
		}
		value = value<<7 | uint64(b&0x7f)
		if b < 0x80 {
			return value, data[i+1:]
		}
	}
	return 0, nil
}
