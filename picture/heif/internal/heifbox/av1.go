package heifbox

import (
	"encoding/binary"
	"image"
)

// AV1Sequence is what an AV1 sequence header says about its frames.
type AV1Sequence struct {
	// MaxSize bounds the frames, whatever the container says.
	MaxSize image.Point
	Coding  Coding

	level int
}

// HasDraftLevel reports whether the stream has a level from 7.0 to 8.3, which the standard
// does not define. Version 3.6.0 of libaom gave them to large pictures, with tiles larger
// than the standard allows, so that no other decoder can read them.
func (s AV1Sequence) HasDraftLevel() bool { return s.level >= 20 && s.level <= 27 }

// AV1Sequence reads the sequence header at the start of an item. It is zero if there is none.
func (item *Item) AV1Sequence() AV1Sequence {
	const sequenceHeader, hasExtension, hasSize = 1, 4, 2
	if len(item.extents) == 0 {
		return AV1Sequence{}
	}
	r := reader{data: item.extents[0]}
	for range r.repeat(16) { // Only a delimiter, padding or metadata can come first.
		flags := r.uint(1)
		if flags&hasExtension != 0 {
			r.bytes(1)
		}
		size := uint64(len(r.data))
		if flags&hasSize != 0 {
			var used int
			size, used = binary.Uvarint(r.data)
			r.bytes(used)
		}
		unit := r.bytes(int(size))
		if flags>>3&15 == sequenceHeader {
			return readAV1Sequence(unit)
		}
	}
	return AV1Sequence{}
}

// readAV1Sequence follows section 5.5 of the AV1 specification.
func readAV1Sequence(header []byte) AV1Sequence {
	var s AV1Sequence
	r := &bitReader{data: header}
	profile := r.bits(3)
	r.skip(1)
	reduced := r.flag() // A still picture may leave out all that concerns video.
	if reduced {
		s.level = r.bits(5)
	} else {
		s.level = r.readOperatingPoints()
	}
	widthBits, heightBits := r.bits(4)+1, r.bits(4)+1
	s.MaxSize = image.Pt(r.bits(widthBits)+1, r.bits(heightBits)+1)
	if !reduced {
		r.skip(7 * r.bits(1)) // frame ids
	}
	r.skip(3)
	if !reduced {
		r.skipVideoTools()
	}
	r.skip(3)
	if deep := r.flag(); deep && profile == 2 {
		r.skip(1)
	}
	if profile != 1 {
		r.skip(1) // gray or not
	}
	s.Coding = s.Coding.unspecified()
	if described := r.flag(); described {
		s.Coding = Coding{Primaries: r.bits(8), Transfer: r.bits(8), Matrix: r.bits(8)}
	}
	if r.short() {
		return AV1Sequence{}
	}
	return s
}

// readOperatingPoints returns the level of the last one.
func (r *bitReader) readOperatingPoints() (level int) {
	delayBits := 0
	if hasTiming := r.flag(); hasTiming {
		r.skip(64)
		r.skipGolombs(r.bits(1))
		if hasModel := r.flag(); hasModel {
			delayBits = r.bits(5) + 1
			r.skip(32 + 5 + 5)
		}
	}
	hasDisplayDelays := r.flag()
	for range r.bits(5) + 1 {
		r.skip(12)
		level = r.bits(5)
		if level > 7 {
			r.skip(1) // tier
		}
		if delayBits > 0 && r.flag() {
			r.skip(2*delayBits + 1)
		}
		if hasDisplayDelays {
			r.skip(4 * r.bits(1))
		}
	}
	return level
}

func (r *bitReader) skipVideoTools() {
	r.skip(4)
	hasOrderHints := r.flag()
	if hasOrderHints {
		r.skip(2)
	}
	// Each of two tools is either chosen by the frames, or set by one more bit.
	chosen := r.flag()
	if screenTools := chosen || r.flag(); screenTools && !r.flag() {
		r.skip(1)
	}
	if hasOrderHints {
		r.skip(3)
	}
}
