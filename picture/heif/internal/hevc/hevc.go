// Package hevc decodes one intra picture of HEVC, as all in HEIC are.
// The numbers in comments are sections of ITU-T H.265.
//
// A stream is a series of network abstraction layer (NAL) units: a sequence parameter set (SPS), a picture
// parameter set (PPS), and slices. A slice is a run of coding tree units (CTUs) of up to 64×64 pixels.
// A CTU splits into coding units (CUs), which say how they are predicted from their neighbors, and those
// split into transform blocks, which add a residual to the prediction. The quantization parameter (QP)
// says how coarse that is. Two filters then run over the whole picture: deblocking, and sample adaptive
// offset (SAO).
//
// A name that ends in "log" is the base-2 logarithm of a square's side.
package hevc

import (
	"context"
	"errors"
	"iter"
	"sync"

	"github.com/huedex/huedex/picture/internal/format"
)

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// ReadSPS returns the first sequence parameter set of a stream.
func ReadSPS(nals iter.Seq[[]byte]) (*SPS, error) {
	for nal := range nals {
		if nalType(nal) == nalSPS {
			return readSPS(rbspOf(nal))
		}
	}
	return nil, errors.New("no sequence parameter set")
}

// Decode calls use with the planes of the first picture in a stream, which must have the given layout.
// They are valid only during the call. Without filter, the edges of blocks may show from close by.
func Decode(ctx context.Context, nals iter.Seq[[]byte], layout Layout, filter bool, use func(planes []Plane)) error {
	const maxPooled = 64 << 20
	d := decoders.Get().(*decoder)
	err := d.read(ctx, nals, layout)
	if err == nil {
		if filter {
			d.deblock()
			d.applySAO()
		}
		use(d.planes[:d.Components])
	}
	if layout.Memory() <= maxPooled {
		decoders.Put(d)
	}
	return err
}

func (d *decoder) read(ctx context.Context, nals iter.Seq[[]byte], layout Layout) error {
	d.spsByID = map[int]*SPS{}
	d.ppsByID = map[int]*pps{}
	d.wanted = layout
	d.next = 0
	for nal := range nals {
		if err := d.readNAL(ctx, nal); err != nil || d.isWhole() {
			return err
		}
	}
	return format.ErrCutShort
}

func (d *decoder) isWhole() bool { return d.next > 0 && d.next == len(d.tileScan) }

func (d *decoder) readNAL(ctx context.Context, nal []byte) error {
	const maxID = 63
	switch unitType := nalType(nal); {
	case unitType == nalSPS:
		s, err := readSPS(rbspOf(nal))
		if err != nil {
			return err
		}
		d.spsByID[s.id&maxID] = s
	case unitType == nalPPS:
		p, err := readPPS(rbspOf(nal))
		if err != nil {
			return err
		}
		d.ppsByID[p.id&maxID] = p
	case unitType >= 0 && unitType <= nalCRA:
		return d.readSegment(ctx, unitType, rbspOf(nal))
	}
	return ctx.Err()
}
