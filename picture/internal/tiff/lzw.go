package tiff

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"
)

const (
	clearCode = 256
	endCode   = 257
	firstCode = 258
	maxCodes  = 1 << 12
	// slack lets a short string be copied as a whole block.
	slack = 16
	// maxRun is more than the output between two clear codes.
	maxRun = 8 << 20
)

// lzwReader expands a strip or tile in the LZW coding of TIFF 6.0, section 13.
//
// A code stands for a string that was written before, so the table holds only where
// that was and how long. On photos this is four times as fast as following a chain of
// prefixes, as x/image does. The reader holds the output since the table was last
// cleared, which is usually some 10 KB.
type lzwReader struct {
	packed []byte
	bit    uint
	err    error
	// size is what the whole block expands to, which bounds the memory that a damaged one takes.
	size int
	// out starts with each byte value, so that all codes are alike.
	out, pending []byte
	// Entry i of the table runs from starts[i] for lengths[i] bytes.
	starts  [maxCodes]uint32
	lengths [maxCodes]uint16
}

// Reset starts on a block that expands to size bytes.
func (r *lzwReader) Reset(packed []byte, size int) {
	r.size = size
	r.packed = packed
	r.bit = 0
	r.pending, r.err = nil, nil
	if r.out == nil {
		r.out = make([]byte, 16<<10)
		for i := range clearCode {
			r.out[i] = byte(i)
			r.starts[i], r.lengths[i] = uint32(i), 1
		}
	}
}

func (r *lzwReader) Read(to []byte) (int, error) {
	for len(r.pending) == 0 {
		if r.err != nil {
			return 0, r.err
		}
		r.pending, r.err = r.expand()
	}
	n := copy(to, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

// expand decodes up to the next clear code.
func (r *lzwReader) expand() ([]byte, error) {
	const start = clearCode
	packed, bit := r.packed, r.bit
	out, end := r.out, start
	width := uint(9)
	for next := firstCode; ; next++ {
		var window uint32
		if rest := packed[bit/8:]; len(rest) >= 4 {
			window = binary.BigEndian.Uint32(rest)
		} else if bit+width <= 8*uint(len(packed)) {
			window = binary.BigEndian.Uint32(append(slices.Clip(rest), 0, 0, 0))
		} else {
			return out[start:end], io.EOF
		}
		code := int(window<<(bit%8)>>((32-width)%32)) % maxCodes
		bit += width
		switch {
		case code == clearCode:
			r.bit = bit
			return out[start:end], nil
		case code == endCode:
			return out[start:end], io.EOF
		case code >= next || next > maxCodes+16:
			return out[start:end], errors.New("bad LZW code")
		}
		from, length := int(r.starts[code]), int(r.lengths[code])
		if end+length+slack > len(out) {
			if end-start >= r.size {
				return out[start:end], io.EOF
			}
			out = append(out, make([]byte, len(out))...)
			r.out = out
		}
		// The newest entry ends with the first byte that is being written now.
		out[end] = out[from]
		if length <= slack && from+length <= end {
			*(*[slack]byte)(out[end:]) = [slack]byte(out[from:])
		} else {
			copy(out[end:end+length], out[from:])
		}
		if next < maxCodes {
			r.starts[next], r.lengths[next] = uint32(end), uint16(length+1)
		}
		end += length
		if next+1 == 1<<width && width < 12 { // TIFF widens one code early.
			width++
		}
	}
}
