// Package vp8l decodes the picture in a lossless WebP file, and the alpha of a lossy one.
//
// Numbers in parentheses are sections of RFC 9649.
package vp8l

import (
	"encoding/binary"
	"errors"
	"slices"
)

// Header reads the size of a picture (3.4), and returns the stream that follows it.
func Header(chunk []byte) (width, height int, stream []byte, _ error) {
	if len(chunk) < 5 || chunk[0] != 0x2f || chunk[4]>>5 != 0 {
		return 0, 0, nil, errors.New("no picture header")
	}
	fields := binary.LittleEndian.Uint32(chunk[1:])
	return 1 + int(fields&0x3fff), 1 + int(fields>>14&0x3fff), chunk[5:], nil
}

// Memory is about how many bytes [Decode] needs.
func Memory(stream []byte, width, height int) int64 {
	const groupSize = 12 << 10
	return int64(len(stream)) + 5*int64(width)*int64(height) + groupSize*int64(min(len(stream)/2, mostGroups))
}

// Picture is a decoded stream, whose transforms are undone a row at a time.
type Picture struct {
	coded      []uint32
	transforms []transform
	// row is as long as a coded one, with room for a finished one.
	row []lanes
}

// Decode reads a stream. Width and height are from 1 to 16,384.
func Decode(stream []byte, width, height int) (_ *Picture, err error) {
	r := &reader{data: slices.Concat(stream, make([]byte, 8))}
	p := &Picture{row: make([]lanes, width)}
	for seen := [4]bool{}; r.flag(); {
		kind := r.bits(2)
		if seen[kind] {
			return nil, errors.New("a transform is repeated")
		}
		seen[kind] = true
		t, err := p.readTransform(r, kind, height)
		if err != nil {
			return nil, err
		}
		p.transforms = slices.Insert(p.transforms, 0, t)
	}
	p.coded, err = r.readImage(len(p.row), height, true)
	return p, err
}

func (p *Picture) readTransform(r *reader, kind, height int) (transform, error) {
	const predictor, color, subtractGreen = 0, 1, 2
	width := len(p.row)
	switch kind {
	case predictor:
		modes, err := r.readTiles(width, height)
		return predicted(modes, width), err
	case color:
		factors, err := r.readTiles(width, height)
		return crossColor(factors), err
	case subtractGreen:
		return addGreen, nil
	}
	palette, err := r.readImage(1+r.bits(8), 1, false)
	bits := 0
	for _, most := range [...]int{16, 4, 2} {
		if len(palette) <= most {
			bits++
		}
	}
	p.row = p.row[:divideUp(width, bits)]
	return indexed(palette, bits, width), err
}

// Row writes row y as RGBA that is not premultiplied. Each row must be asked for once, from the top down.
func (p *Picture) Row(dst []uint8, y int) {
	row := p.row
	for x, pixel := range p.coded[y*len(row):][:len(row)] {
		row[x] = spread(pixel)
	}
	for _, undo := range p.transforms {
		row = undo(row, y)
	}
	for x, pixel := range row {
		binary.LittleEndian.PutUint32(dst[4*x:4*x+4], pixel.rgba())
	}
}
