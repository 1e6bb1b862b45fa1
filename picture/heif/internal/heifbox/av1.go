package heifbox

import (
	"encoding/binary"
	"image"

	"github.com/huedex/huedex/picture/heif/internal/bitstream"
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
	r := &bitstream.Reader{Data: header}
	profile := r.Bits(3)
	r.Skip(1)
	reduced := r.Flag() // A still picture may leave out all that concerns video.
	if reduced {
		s.level = r.Bits(5)
	} else {
		s.level = readOperatingPoints(r)
	}
	widthBits, heightBits := r.Bits(4)+1, r.Bits(4)+1
	s.MaxSize = image.Pt(r.Bits(widthBits)+1, r.Bits(heightBits)+1)
	if !reduced {
		r.Skip(7 * r.Bits(1)) // frame ids
	}
	r.Skip(3)
	if !reduced {
		skipVideoTools(r)
	}
	r.Skip(3)
	if deep := r.Flag(); deep && profile == 2 {
		r.Skip(1)
	}
	if profile != 1 {
		r.Skip(1) // gray or not
	}
	s.Coding = Unspecified
	if described := r.Flag(); described {
		s.Coding = Coding{Primaries: r.Bits(8), Transfer: r.Bits(8), Matrix: r.Bits(8)}
	}
	if r.Short() {
		return AV1Sequence{}
	}
	return s
}

// readOperatingPoints returns the level of the last one.
func readOperatingPoints(r *bitstream.Reader) (level int) {
	delayBits := 0
	if hasTiming := r.Flag(); hasTiming {
		r.Skip(64)
		r.SkipGolombs(r.Bits(1))
		if hasModel := r.Flag(); hasModel {
			delayBits = r.Bits(5) + 1
			r.Skip(32 + 5 + 5)
		}
	}
	hasDisplayDelays := r.Flag()
	for range r.Bits(5) + 1 {
		r.Skip(12)
		level = r.Bits(5)
		if level > 7 {
			r.Skip(1) // tier
		}
		if delayBits > 0 && r.Flag() {
			r.Skip(2*delayBits + 1)
		}
		if hasDisplayDelays {
			r.Skip(4 * r.Bits(1))
		}
	}
	return level
}

func skipVideoTools(r *bitstream.Reader) {
	r.Skip(4)
	hasOrderHints := r.Flag()
	if hasOrderHints {
		r.Skip(2)
	}
	// Each of two tools is either chosen by the frames, or set by one more bit.
	chosen := r.Flag()
	if screenTools := chosen || r.Flag(); screenTools && !r.Flag() {
		r.Skip(1)
	}
	if hasOrderHints {
		r.Skip(3)
	}
}
