package heifbox

import (
	"bytes"
	"errors"
	"image"
)

// Sequence is what an HEVC sequence parameter set says about its pictures.
type Sequence struct {
	// Size is that of a decoded picture, and Coded that before its margins are cut.
	Size, Coded image.Point
	// Subsampling is how many pixels share a chroma sample. It is zero for gray.
	Subsampling image.Point
	// Depth is the bits in a sample.
	Depth  int
	Coding Coding
}

// Gray reports whether the pictures have luma only.
func (s Sequence) Gray() bool { return s.Subsampling.X == 0 }

// ReadSequence reads the sequence parameter set in the body of an hvcC box.
func ReadSequence(config []byte) (Sequence, error) {
	const spsType = 33
	r := reader{data: config}
	r.bytes(22)
	for range r.repeat(r.uint(1)) {
		kind := r.uint(1) & 63
		for range r.repeat(r.uint(2)) {
			unit := r.bytes(r.uint(2))
			if kind == spsType {
				return readSPS(&bitReader{data: bytes.ReplaceAll(unit, []byte{0, 0, 3}, []byte{0, 0})})
			}
		}
	}
	return Sequence{}, errors.New("no sequence parameter set")
}

// readSPS follows ITU-T H.265, 7.3.2.2.
func readSPS(r *bitReader) (s Sequence, _ error) {
	r.skip(16 + 4)
	subLayers := r.bits(3)
	r.skip(1)
	r.skipProfiles(subLayers)
	r.golomb()
	chroma := r.golomb()
	if chroma == 3 {
		r.skip(1)
	}
	s.Subsampling = [...]image.Point{1: {2, 2}, 2: {2, 1}, 3: {1, 1}}[chroma&3]
	s.Coded = image.Pt(r.golomb(), r.golomb())
	s.Size = s.Coded
	if r.flag() {
		s.Size.X -= max(s.Subsampling.X, 1) * (r.golomb() + r.golomb())
		s.Size.Y -= max(s.Subsampling.Y, 1) * (r.golomb() + r.golomb())
	}
	s.Depth = 8 + r.golomb()
	sameDepths := 8+r.golomb() == s.Depth || s.Gray()
	if r.short() || s.Depth > 16 || !sameDepths || chroma > 3 || s.Size.X <= 0 || s.Size.Y <= 0 {
		return Sequence{}, errors.New("bad sequence parameter set")
	}
	r.skipCodingTools(subLayers)
	s.Coding = r.readVideoSignal()
	return s, nil
}

func (r *bitReader) skipProfiles(subLayers int) {
	const profileBits, levelBits = 88, 8
	r.skip(profileBits + levelBits)
	if subLayers == 0 {
		return
	}
	present := 0
	for range subLayers {
		present += profileBits*r.bits(1) + levelBits*r.bits(1)
	}
	r.skip(2*(8-subLayers) + present)
}

// skipCodingTools passes over all between the bit depths and the VUI.
func (r *bitReader) skipCodingTools(subLayers int) {
	orderBits := r.golomb() + 4
	r.skipGolombs(3*(1+r.bits(1)*subLayers) + 6) // buffering, block sizes
	if scaling := r.flag(); scaling && r.flag() {
		r.skipScalingLists()
	}
	r.skip(2)
	if pcm := r.flag(); pcm {
		r.skip(8)
		r.skipGolombs(2)
		r.skip(1)
	}
	r.skipReferenceSets()
	if longTerm := r.flag(); longTerm {
		r.skip(min(r.golomb(), 32) * (orderBits + 1))
	}
	r.skip(2)
}

func (r *bitReader) skipScalingLists() {
	for size, lists := range [...]int{6, 6, 6, 2} {
		for range lists {
			if explicit := r.flag(); explicit {
				r.skipGolombs([...]int{16, 64, 65, 65}[size])
			} else {
				r.golomb()
			}
		}
	}
}

func (r *bitReader) skipReferenceSets() {
	pictures := 0
	for set := range min(r.golomb(), 64) {
		if predicted := set > 0 && r.flag(); predicted {
			r.skip(1)
			r.golomb()
			candidates := pictures + 1
			pictures = 0
			for range candidates {
				if used := r.flag(); used || r.flag() {
					pictures++
				}
			}
			continue
		}
		pictures = min(r.golomb()+r.golomb(), 32)
		for range pictures {
			r.golomb()
			r.skip(1)
		}
	}
}

// readVideoSignal reads the start of the VUI (E.2.1).
func (r *bitReader) readVideoSignal() (c Coding) {
	if present := r.flag(); !present {
		return c.unspecified()
	}
	if aspect := r.flag(); aspect && r.bits(8) == 255 {
		r.skip(32)
	}
	r.skip(r.bits(1)) // overscan
	if present := r.flag(); !present {
		return c.unspecified()
	}
	r.skip(3)
	c.FullRange = r.flag()
	described := r.flag()
	c.Primaries, c.Transfer, c.Matrix = r.bits(8), r.bits(8), r.bits(8)
	if !described || r.short() {
		return c.unspecified()
	}
	return c
}

func (c Coding) unspecified() Coding {
	c.Primaries, c.Transfer, c.Matrix = 2, 2, 2
	return c
}

// bitReader gives zeros past the end.
type bitReader struct {
	data []byte
	at   int
}

func (r *bitReader) short() bool { return r.at > 8*len(r.data) }
func (r *bitReader) skip(n int)  { r.at += n }
func (r *bitReader) flag() bool  { return r.bits(1) == 1 }

func (r *bitReader) bits(count int) (n int) {
	for range count {
		n <<= 1
		if uint(r.at/8) < uint(len(r.data)) {
			n |= int(r.data[r.at/8]) >> (7 - r.at&7) & 1
		}
		r.at++
	}
	return n
}

// golomb reads an Exp-Golomb code.
func (r *bitReader) golomb() int {
	zeros := 0
	for zeros < 24 && !r.flag() {
		zeros++
	}
	return 1<<zeros - 1 + r.bits(zeros)
}

func (r *bitReader) skipGolombs(count int) {
	for range count {
		r.golomb()
	}
}
