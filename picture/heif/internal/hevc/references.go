package hevc

import (
	"math/bits"

	"github.com/huedex/huedex/picture/heif/internal/bitstream"
)

// references is what it takes to pass over the lists of other pictures that a video keeps.
type references struct {
	orderBits int
	// sets has the number of pictures in each short-term set.
	sets                   []int
	longTerm               int
	hasLongTerm, hasMotion bool
}

// indexBits is the number of bits that an index into count things is written with.
func indexBits(count int) int { return bits.Len(uint(max(count, 1) - 1)) }

// read takes the part of a sequence parameter set.
func (f *references) read(r *bitstream.Reader) {
	for range min(r.Golomb(), 64) {
		f.sets = append(f.sets, f.skipSet(r, false))
	}
	f.hasLongTerm = r.Flag()
	if f.hasLongTerm {
		f.longTerm = min(r.Golomb(), 32)
		r.Skip(f.longTerm * (f.orderBits + 1))
	}
	f.hasMotion = r.Flag()
}

// skipSet returns the number of pictures in a short-term set (7.3.7).
func (f *references) skipSet(r *bitstream.Reader, inSlice bool) (pictures int) {
	if predicted := len(f.sets) > 0 && r.Flag(); !predicted {
		pictures = min(r.Golomb()+r.Golomb(), 32)
		for range pictures {
			r.Golomb()
			r.Skip(1)
		}
		return pictures
	}
	from := len(f.sets) - 1
	if inSlice {
		from = max(from-r.Golomb(), 0)
	}
	r.Skip(1)
	r.Golomb()
	for range f.sets[from] + 1 {
		if used := r.Flag(); used || r.Flag() {
			pictures++
		}
	}
	return pictures
}

// skipInSlice passes over the part of a slice's header.
func (f *references) skipInSlice(r *bitstream.Reader) {
	r.Skip(f.orderBits)
	if listed := r.Flag(); listed {
		r.Skip(indexBits(len(f.sets)))
	} else {
		f.skipSet(r, true)
	}
	if f.hasLongTerm {
		listed := 0
		if f.longTerm > 0 {
			listed = r.Golomb()
		}
		for i := range min(listed+r.Golomb(), 32) {
			if i < listed {
				r.Skip(indexBits(f.longTerm))
			} else {
				r.Skip(f.orderBits + 1)
			}
			r.SkipGolombs(r.Bits(1))
		}
	}
	if f.hasMotion {
		r.Skip(1)
	}
}
