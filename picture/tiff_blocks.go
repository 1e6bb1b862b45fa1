package picture

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"

	"golang.org/x/image/ccitt"

	"github.com/huedex/huedex/picture/internal/inflate"
	"github.com/huedex/huedex/picture/internal/metadata"
	"github.com/huedex/huedex/picture/internal/tifflzw"
)

// The values of TIFF's Compression field.
const (
	uncompressed        = 1
	group3Compression   = 3
	group4Compression   = 4
	lzwCompression      = 5
	jpegCompression     = 7
	deflateCompression  = 8
	packBitsCompression = 32773
	oldDeflate          = 32946
)

func (f *tiffFile) checkCompression() error {
	l, supported := f.layout, false
	switch f.compression {
	case uncompressed, packBitsCompression:
		supported, f.differenced = true, false
	case lzwCompression, deflateCompression, oldDeflate:
		supported = true
	case group3Compression:
		const twoDimensional = 1
		supported = l.depth == 1 && f.dir.Int(metadata.T4Options, 0)&twoDimensional == 0
	case group4Compression:
		supported = l.depth == 1
	case jpegCompression:
		supported, f.differenced = l.depth == 8 && f.planes == 1 && l.channels == l.colors && l.colors < 4, false
	}
	if !supported {
		return &UnsupportedError{Kind: fmt.Sprintf("TIFF with compression %d", f.compression)}
	}
	return nil
}

// blockMemory is what an open block holds.
func (f *tiffFile) blockMemory() int64 {
	if f.compression == jpegCompression {
		return 16 * int64(f.blockWidth) * int64(f.blockHeight)
	}
	if f.bitsReversed() {
		return 256<<10 + min(slices.Max(f.sizes), int64(len(f.data)))
	}
	return 256 << 10
}

// bitsReversed reports whether each stored byte begins with its lowest bit, as fax machines send it.
func (f *tiffFile) bitsReversed() bool {
	return f.dir.Int(metadata.FillOrder, 1) == 2 && f.compression != jpegCompression
}

// openBlock returns the rows of a strip or tile. It may reuse the reader of the one above.
func (f *tiffFile) openBlock(i int, above io.Reader) (io.Reader, error) {
	stored := f.data[min(f.offsets[i], int64(len(f.data))):]
	stored = stored[:min(f.sizes[i], int64(len(stored)))]
	if f.bitsReversed() {
		stored = slices.Clone(stored)
		for i, b := range stored {
			stored[i] = bits.Reverse8(b)
		}
	}
	switch f.compression {
	case lzwCompression:
		r := reuse[tifflzw.Reader](above)
		r.Reset(stored)
		return r, nil
	case deflateCompression, oldDeflate:
		r := reuse[inflate.Reader](above)
		r.Reset(bytes.NewReader(stored[min(2, len(stored)):])) // after zlib's header
		return r, nil
	case packBitsCompression:
		return &packBits{packed: stored}, nil
	case group3Compression, group4Compression:
		const fillBits = 4
		if f.compression == group3Compression && f.dir.Int(metadata.T4Options, 0)&fillBits != 0 {
			return &alignedFax{coded: stored, width: f.blockWidth}, nil
		}
		format := ccitt.Group3
		if f.compression == group4Compression {
			format = ccitt.Group4
		}
		rows := min(f.blockHeight, f.height-f.y)
		return ccitt.NewReader(bytes.NewReader(stored), ccitt.MSB, format, f.blockWidth, rows, &ccitt.Options{Invert: true}), nil
	case jpegCompression:
		return f.openJPEGBlock(stored)
	}
	return bytes.NewReader(stored), nil
}

func reuse[T any](old any) *T {
	if old, ok := old.(*T); ok {
		return old
	}
	return new(T)
}

func (f *tiffFile) openJPEGBlock(stored []byte) (io.Reader, error) {
	// Shared tables are a JPEG of their own, to be joined at its end marker.
	if tables := f.dir.Bytes(metadata.JPEGTables); len(tables) > 4 && len(stored) > 2 {
		stored = slices.Concat(tables[:len(tables)-2], stored[2:])
	}
	block, err := openJPEG(stored)
	if err != nil {
		return nil, err
	}
	if block.Width != f.blockWidth || block.Height > f.blockHeight {
		return nil, errors.New("a strip or tile has the wrong size")
	}
	p, _, err := block.decode(0)
	if err != nil {
		return nil, err
	}
	if f.layout.colors == 1 {
		return bytes.NewReader(p.G), nil
	}
	rgb := make([]byte, 0, 3*p.Pixels())
	for i := range p.R {
		rgb = append(rgb, p.R[i], p.G[i], p.B[i])
	}
	return bytes.NewReader(rgb), nil
}

// alignedFax reads Group 3 rows that each begin on a byte, a whole row at a time.
// Package ccitt does not pass over the zeros that fill the gaps, so it gets each row alone.
type alignedFax struct {
	coded []byte
	width int
}

func (r *alignedFax) Read(row []byte) (int, error) {
	// The code before each row is eleven zeros and a one, which no run contains.
	for i := 1; i < len(r.coded); i++ {
		if r.coded[i] == 1 && r.coded[i-1]&15 == 0 {
			r.coded = r.coded[i+1:]
			alone := io.MultiReader(bytes.NewReader([]byte{0, 1 << 4}), bytes.NewReader(r.coded))
			return ccitt.NewReader(alone, ccitt.MSB, ccitt.Group3, r.width, 1, &ccitt.Options{Align: true, Invert: true}).Read(row)
		}
	}
	return 0, io.EOF
}

// packBits expands TIFF's run-length coding.
type packBits struct {
	packed, pending []byte
	run             [128]byte
}

func (r *packBits) Read(to []byte) (int, error) {
	for len(r.pending) == 0 {
		if len(r.packed) < 2 {
			return 0, io.EOF
		}
		code, rest := int(int8(r.packed[0])), r.packed[1:]
		switch {
		case code >= 0:
			n := min(code+1, len(rest))
			r.pending, rest = rest[:n], rest[n:]
		case code > -128:
			r.pending = r.run[:1-code]
			for i := range r.pending {
				r.pending[i] = rest[0]
			}
			rest = rest[1:]
		}
		r.packed = rest
	}
	n := copy(to, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}
