package hevc

import (
	"math/bits"

	"github.com/huedex/huedex/picture/heif/internal/bitstream"
)

// referencePictureSets is what it takes to pass over the reference picture sets (RPS), which only a video uses.
type referencePictureSets struct {
	// pocBits is the length of a picture order count.
	pocBits int
	// shortTerm has the number of pictures in each short-term set.
	shortTerm                   []int
	longTerm                    int
	hasLongTerm, hasTemporalMVP bool
}

// indexBits is the number of bits that an index into count things is written with.
func indexBits(count int) int { return bits.Len(uint(max(count, 1) - 1)) }

// read takes the part of a sequence parameter set.
func (f *referencePictureSets) read(r *bitstream.Reader) {
	for range min(r.Golomb(), 64) {
		f.shortTerm = append(f.shortTerm, f.skipSet(r, false))
	}
	f.hasLongTerm = r.Flag()
	if f.hasLongTerm {
		f.longTerm = min(r.Golomb(), 32)
		r.Skip(f.longTerm * (f.pocBits + 1))
	}
	f.hasTemporalMVP = r.Flag()
}

// skipSet returns the number of pictures in a short-term set (7.3.7).
func (f *referencePictureSets) skipSet(r *bitstream.Reader, inSlice bool) (pictures int) {
	if predicted := len(f.shortTerm) > 0 && r.Flag(); !predicted {
		pictures = min(r.Golomb()+r.Golomb(), 32)
		for range pictures {
			r.Golomb()
			r.Skip(1)
		}
		return pictures
	}
	from := len(f.shortTerm) - 1
	if inSlice {
		from = max(from-r.Golomb(), 0)
	}
	r.Skip(1)
	r.Golomb()
	for range f.shortTerm[from] + 1 {
		if used := r.Flag(); used || r.Flag() {
			pictures++
		}
	}
	return pictures
}

// skipInSlice passes over the part of a slice's header.
func (f *referencePictureSets) skipInSlice(r *bitstream.Reader) {
	r.Skip(f.pocBits)
	if listed := r.Flag(); listed {
		r.Skip(indexBits(len(f.shortTerm)))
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
				r.Skip(f.pocBits + 1)
			}
			r.SkipGolombs(r.Bits(1))
		}
	}
	if f.hasTemporalMVP {
		r.Skip(1)
	}
}
