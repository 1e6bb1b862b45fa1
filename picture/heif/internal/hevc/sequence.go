package hevc

import (
	"errors"
	"image"

	"github.com/huedex/huedex/picture/heif/internal/bitstream"
	"github.com/huedex/huedex/picture/heif/internal/heifbox"
	"github.com/huedex/huedex/picture/internal/format"
)

// Layout is the shape of a picture's samples.
type Layout struct {
	// Coded is the size that is decoded, and Shown what is left without the margins.
	Coded image.Point
	Shown image.Rectangle
	// Components is 1 for gray, and otherwise 3.
	Components int
	// ChromaShift is 1 along each axis on which two pixels share a chroma sample.
	ChromaShift image.Point
	// Depth is the bits in a sample.
	Depth int
}

// Shift is the layout's ChromaShift, or zero for component 0, which is luma.
func (l *Layout) Shift(component int) image.Point {
	if component == 0 {
		return image.Point{}
	}
	return l.ChromaShift
}

func (l *Layout) is420() bool { return l.ChromaShift.Y == 1 }
func (l *Layout) is422() bool { return l.ChromaShift == image.Pt(1, 0) }
func (l *Layout) is444() bool { return l.Components == 3 && l.ChromaShift.X == 0 }

// Sequence is a sequence parameter set (7.3.2.2).
type Sequence struct {
	Layout
	Coding heifbox.Coding

	id int
	// These are logarithms of the sides of blocks.
	treeLog, minUnitLog, minTransformLog, maxTransformLog int
	maxTransformDepth                                     int

	// scaling is nil if all frequencies are quantized alike.
	scaling                    *scalingLists
	hasOffsets, smoothStrongly bool
	pcm                        pcmParameters
	references                 references
	rangeExtension
}

// pcmParameters describe the coding units that hold plain samples. There are none if maxLog is 0.
type pcmParameters struct {
	depths         [3]int
	minLog, maxLog int
	unfiltered     bool
}

// rangeExtension has the tools of the profiles for 4:4:4 and lossless pictures (7.3.2.2.2).
type rangeExtension struct {
	rotateUntransformed, untransformedContexts, differential, neverSmooth, persistentRice bool
}

var errSequence = errors.New("bad sequence parameter set")

func readSequence(r *bitstream.Reader) (*Sequence, error) {
	s := new(Sequence)
	r.Skip(4) // the video parameter set
	subLayers := r.Bits(3)
	r.Skip(1)
	skipProfiles(r, subLayers)
	s.id = r.Golomb()
	if err := s.readLayout(r); err != nil {
		return nil, err
	}
	s.references.orderBits = r.Golomb() + 4
	r.SkipGolombs(3 * (1 + r.Bits(1)*subLayers)) // buffering
	s.minUnitLog = 3 + r.Golomb()
	s.treeLog = s.minUnitLog + r.Golomb()
	s.minTransformLog = 2 + r.Golomb()
	s.maxTransformLog = s.minTransformLog + r.Golomb()
	r.Golomb() // the depth for moving pictures
	s.maxTransformDepth = r.Golomb()
	if scaled := r.Flag(); scaled {
		s.scaling = defaultScalingLists()
		if present := r.Flag(); present {
			s.scaling.read(r)
		}
	}
	r.Skip(1) // asymmetric partitions
	s.hasOffsets = r.Flag()
	if present := r.Flag(); present {
		s.pcm.read(r)
	}
	s.references.read(r)
	s.smoothStrongly = r.Flag()
	if r.Short() || !s.blocksFit() {
		return nil, errSequence
	}
	s.Coding = readUsability(r, subLayers)
	return s, s.readExtensions(r)
}

func skipProfiles(r *bitstream.Reader, subLayers int) {
	const profileBits, levelBits = 88, 8
	r.Skip(profileBits + levelBits)
	if subLayers == 0 {
		return
	}
	present := 0
	for range subLayers {
		present += profileBits*r.Bits(1) + levelBits*r.Bits(1)
	}
	r.Skip(2*(8-subLayers) + present)
}

func (l *Layout) readLayout(r *bitstream.Reader) error {
	chroma := r.Golomb()
	if chroma == 3 && r.Flag() {
		return format.Unsupported("HEIC with separate color planes")
	}
	l.Components = 1 + 2*min(chroma, 1)
	l.ChromaShift = [4]image.Point{1: {1, 1}, 2: {1, 0}}[chroma&3]
	l.Coded = image.Pt(r.Golomb(), r.Golomb())
	l.Shown.Max = l.Coded
	if hasMargins := r.Flag(); hasMargins {
		l.Shown.Min.X += r.Golomb() << l.ChromaShift.X
		l.Shown.Max.X -= r.Golomb() << l.ChromaShift.X
		l.Shown.Min.Y += r.Golomb() << l.ChromaShift.Y
		l.Shown.Max.Y -= r.Golomb() << l.ChromaShift.Y
	}
	l.Depth = 8 + r.Golomb()
	sameDepths := 8+r.Golomb() == l.Depth || chroma == 0
	if chroma > 3 || l.Depth > 16 || !sameDepths || l.Shown.Empty() {
		return errSequence
	}
	return nil
}

func (p *pcmParameters) read(r *bitstream.Reader) {
	luma, chroma := 1+r.Bits(4), 1+r.Bits(4)
	p.depths = [3]int{luma, chroma, chroma}
	p.minLog = 3 + r.Golomb()
	p.maxLog = p.minLog + r.Golomb()
	p.unfiltered = r.Flag()
}

func (s *Sequence) blocksFit() bool {
	return s.treeLog >= 4 && s.treeLog <= 6 && (s.Coded.X|s.Coded.Y)%(1<<s.minUnitLog) == 0 &&
		s.minTransformLog < s.minUnitLog && s.maxTransformLog <= min(s.treeLog, maxBlockLog) &&
		s.pcm.maxLog <= maxBlockLog && max(s.pcm.depths[0], s.pcm.depths[1]) <= s.Depth
}

// readUsability returns what the video usability information says of the colors (E.2.1).
func readUsability(r *bitstream.Reader, subLayers int) heifbox.Coding {
	c := heifbox.Unspecified
	if present := r.Flag(); !present {
		return c
	}
	if hasAspect := r.Flag(); hasAspect && r.Bits(8) == 255 {
		r.Skip(32)
	}
	r.Skip(r.Bits(1)) // overscan
	if hasSignal := r.Flag(); hasSignal {
		r.Skip(3)
		c.FullRange = r.Flag()
		if described := r.Flag(); described {
			c.Primaries, c.Transfer, c.Matrix = r.Bits(8), r.Bits(8), r.Bits(8)
		}
	}
	r.SkipGolombs(2 * r.Bits(1)) // the place of chroma samples
	r.Skip(3)                    // fields
	r.SkipGolombs(4 * r.Bits(1)) // the display window
	if hasTiming := r.Flag(); hasTiming {
		r.Skip(64)
		r.SkipGolombs(r.Bits(1))
		if hasBuffers := r.Flag(); hasBuffers {
			skipBuffers(r, subLayers)
		}
	}
	if restricted := r.Flag(); restricted {
		r.Skip(3)
		r.SkipGolombs(5)
	}
	return c
}

// skipBuffers passes over the parameters of the hypothetical reference decoder (E.2.2).
func skipBuffers(r *bitstream.Reader, subLayers int) {
	kinds := r.Bits(1) + r.Bits(1)
	hasParts := 0
	if kinds > 0 {
		hasParts = r.Bits(1)
		r.Skip(23 + 23*hasParts)
	}
	for range subLayers + 1 {
		buffers := 1
		if alwaysFixed := r.Flag(); alwaysFixed || r.Flag() {
			r.Golomb()
			buffers += r.Golomb()
		} else if lowDelay := r.Flag(); !lowDelay {
			buffers += r.Golomb()
		}
		for range kinds * min(buffers, 32) {
			r.SkipGolombs(2 + 2*hasParts)
			r.Skip(1)
		}
	}
}

func (s *Sequence) readExtensions(r *bitstream.Reader) error {
	if present := r.Flag(); !present {
		return nil
	}
	hasRange := r.Flag()
	r.Skip(2) // layers, depth maps
	if forScreens := r.Flag(); forScreens {
		return format.Unsupported("HEIC with screen content coding")
	}
	r.Skip(4)
	if !hasRange {
		return nil
	}
	s.rotateUntransformed = r.Flag()
	s.untransformedContexts = r.Flag()
	s.differential = r.Flag()
	r.Skip(1)
	extendedPrecision := r.Flag()
	s.neverSmooth = r.Flag()
	r.Skip(1)
	s.persistentRice = r.Flag()
	if alignedBypass := r.Flag(); alignedBypass || extendedPrecision {
		return format.Unsupported("HEIC with extended precision")
	}
	return nil
}
