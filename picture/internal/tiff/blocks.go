package tiff

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"

	"github.com/klauspost/compress/flate"
	"golang.org/x/image/ccitt"

	"github.com/huedex/huedex/picture/internal/format"
	"github.com/huedex/huedex/picture/internal/jpeg"
	"github.com/huedex/huedex/picture/internal/metadata"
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

// otherCompressions names those that are in use, but that we do not read.
var otherCompressions = map[int64]string{
	2: "modified Huffman", 6: "old-style JPEG", 34712: "JPEG 2000", 34925: "LZMA", 50000: "Zstandard", 50001: "WebP",
}

func (p *page) checkCompression() error {
	l := p.layout
	switch p.compression {
	case uncompressed, packBitsCompression:
		p.differenced = false
	case lzwCompression, deflateCompression, oldDeflate:
	case group3Compression, group4Compression:
		const twoDimensional = 1
		if l.Depth != 1 {
			return errors.New("fax compression with more than one bit")
		}
		if p.compression == group3Compression && p.dir.Int(metadata.T4Options, 0)&twoDimensional != 0 {
			return format.Unsupported("TIFF with 2-D Group 3 compression")
		}
	case jpegCompression:
		p.differenced = false
		if l.Depth != 8 || l.Channels/p.planes == 2 || l.Channels/p.planes > 4 {
			return format.Unsupported(fmt.Sprintf("JPEG in TIFF with %d channels of %d bits", l.Channels, l.Depth))
		}
	default:
		if name := otherCompressions[p.compression]; name != "" {
			return format.Unsupported("TIFF with " + name + " compression")
		}
		return format.Unsupported(fmt.Sprintf("TIFF with compression %d", p.compression))
	}
	return nil
}

// blockMemory is the most that an open block holds.
func (p *page) blockMemory() int64 {
	pixels := int64(p.blockWidth) * int64(p.blockHeight)
	memory := int64(256 << 10)
	switch p.compression {
	case jpegCompression:
		memory += 24 * pixels
	case lzwCompression:
		memory += 2 * min(pixels*int64(p.layout.Size(1)), maxRun)
	}
	largestCopy := 0
	if p.bitsReversed() || p.compression == jpegCompression {
		for i := range p.sizes.Len() {
			largestCopy = max(largestCopy, len(p.stored(i)))
		}
	}
	return memory + int64(largestCopy)
}

func (p *page) stored(block int) []byte { return p.dir.File(p.offsets.Int(block), p.sizes.Int(block)) }

// bitsReversed reports whether each stored byte begins with its lowest bit, as fax machines send it.
func (p *page) bitsReversed() bool {
	return p.dir.Int(metadata.FillOrder, 1) == 2 && p.compression != jpegCompression
}

// openBlock returns the rows of a strip or tile. It may reuse the reader of the one above.
func (p *page) openBlock(ctx context.Context, i int, above io.Reader) (io.Reader, error) {
	stored := p.stored(i)
	if p.bitsReversed() {
		stored = slices.Clone(stored)
		for i, b := range stored {
			stored[i] = bits.Reverse8(b)
		}
	}
	switch p.compression {
	case lzwCompression:
		r, ok := above.(*lzwReader)
		if !ok {
			r = new(lzwReader)
		}
		r.Reset(stored, p.layout.Size(p.blockWidth)*p.blockHeight)
		return r, nil
	case deflateCompression, oldDeflate:
		deflated := bytes.NewReader(stored[min(2, len(stored)):]) // after zlib's header
		if r, ok := above.(flate.Resetter); ok {
			return above, r.Reset(deflated, nil)
		}
		return flate.NewReader(deflated), nil
	case packBitsCompression:
		return &packBits{packed: stored}, nil
	case group3Compression, group4Compression:
		const fillBits = 4
		if p.compression == group3Compression && p.dir.Int(metadata.T4Options, 0)&fillBits != 0 {
			return &alignedFax{coded: stored, width: p.blockWidth}, nil
		}
		group := ccitt.Group3
		if p.compression == group4Compression {
			group = ccitt.Group4
		}
		rows := min(p.blockHeight, p.height-p.y)
		options := &ccitt.Options{Invert: true}
		return ccitt.NewReader(bytes.NewReader(stored), ccitt.MSB, group, p.blockWidth, rows, options), nil
	case jpegCompression:
		return p.openJPEGBlock(ctx, stored)
	}
	return bytes.NewReader(stored), nil
}

func (p *page) openJPEGBlock(ctx context.Context, stored []byte) (io.Reader, error) {
	// Shared tables are a JPEG of their own, to be joined at its end marker.
	if tables := p.dir.Bytes(metadata.JPEGTables); len(tables) > 4 && len(stored) > 2 {
		stored = slices.Concat(tables[:len(tables)-2], stored[2:])
	}
	block, err := jpeg.Open(stored)
	if err != nil {
		return nil, err
	}
	channels := p.layout.Channels / p.planes
	if block.Width != p.blockWidth || block.Height > p.blockHeight || block.Components() != channels {
		return nil, errors.New("a strip or tile has the wrong size")
	}
	block.SetYCbCr(p.dir.Int(metadata.Photometric, 0) == yCbCr)
	decoded, err := block.Decode(ctx, 0)
	if err != nil {
		return nil, err
	}
	// Package jpeg inverts four components, as JPEG files need. TIFF stores them as they are.
	var inversion uint8
	if channels == 4 {
		inversion = 255
	}
	pixels := make([]byte, channels*len(decoded.R))
	for c, plane := range [][]uint8{decoded.R, decoded.G, decoded.B, decoded.Black}[:channels] {
		for i, sample := range plane {
			pixels[i*channels+c] = sample ^ inversion
		}
	}
	return bytes.NewReader(pixels), nil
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
			options := &ccitt.Options{Align: true, Invert: true}
			return ccitt.NewReader(alone, ccitt.MSB, ccitt.Group3, r.width, 1, options).Read(row)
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
		code := int(int8(r.packed[0]))
		rest := r.packed[1:]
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
