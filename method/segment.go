package method

import (
	"iter"
	"math/bits"
	"slices"
)

// MaxSegmentRows is the most rows that one segment holds.
const MaxSegmentRows = 1 << 17

// Segment is one column of a run of pictures, as a scan sees it.
type Segment struct {
	// Count is the number of rows.
	Count int
	// Rows are the descriptors, end to end.
	Rows Blob
	// Accelerator is what [Method.Accelerate] made of the rows. A store that
	// lacks it scores every row, and does not call Scan.
	Accelerator Blob
	// Allowed marks the rows that are live and pass the filter.
	Allowed Mask
}

// Row returns a row's descriptor.
func (s *Segment) Row(row int) []byte {
	width := s.Rows.Len() / s.Count
	return s.Rows.Slice(row*width, width)
}

// Blob is stored bytes that are verified as they are first read, so a scan asks
// only for the parts that it needs. The first byte is aligned to 8.
type Blob struct {
	data   []byte
	verify func(offset, length int)
}

// NewBlob wraps data. The verify function may be nil; otherwise it runs before
// each read, and panics on damage, which the store turns into an error.
func NewBlob(data []byte, verify func(offset, length int)) Blob { return Blob{data, verify} }

// Len is the size in bytes.
func (b Blob) Len() int { return len(b.data) }

// Slice returns a part of the blob, read-only.
func (b Blob) Slice(offset, length int) []byte {
	if b.verify != nil {
		b.verify(offset, length)
	}
	return b.data[offset : offset+length : offset+length]
}

// Pick returns the whole blob, for a kernel that reads only some rows of a width.
func (b Blob) Pick(rows []uint32, width int) []byte {
	if b.verify != nil {
		for _, row := range rows {
			b.verify(int(row)*width, width)
		}
	}
	return b.data
}

// Part returns a range of the blob as a blob of its own, without reading it.
func (b Blob) Part(offset, length int) Blob {
	part := Blob{data: b.data[offset : offset+length : offset+length]}
	if b.verify != nil {
		part.verify = func(within, length int) { b.verify(offset+within, length) }
	}
	return part
}

// Mask is a set of rows, one bit each. The nil mask has every row.
type Mask []uint64

// NewMask returns an empty set with room for count rows.
func NewMask(count int) Mask { return make(Mask, (count+63)/64) }

// Clone returns a copy that can be changed, in a segment of count rows.
func (m Mask) Clone(count int) Mask {
	if m != nil {
		return slices.Clone(m)
	}
	all := NewMask(count)
	for i := range all {
		all[i] = ^uint64(0) >> max(0, i*64+64-count)
	}
	return all
}

// Has reports whether the row is in the set.
func (m Mask) Has(row int) bool { return m == nil || m[row>>6]>>(row&63)&1 != 0 }

// Add puts a row in the set.
func (m Mask) Add(row int) { m[row>>6] |= 1 << (row & 63) }

// Remove takes a row out of the set.
func (m Mask) Remove(row int) { m[row>>6] &^= 1 << (row & 63) }

// Count is the size of the set, in a segment of count rows.
func (m Mask) Count(count int) int {
	if m == nil {
		return count
	}
	total := 0
	for _, word := range m {
		total += bits.OnesCount64(word)
	}
	return total
}

// Rows yields the set in order, in a segment of count rows.
func (m Mask) Rows(count int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for base := 0; base < count; base += 64 {
			word := ^uint64(0) >> max(0, base+64-count)
			if m != nil {
				word &= m[base>>6]
			}
			for ; word != 0; word &= word - 1 {
				if !yield(base + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
