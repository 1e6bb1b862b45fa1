package hevc

import (
	"errors"
	"image"

	"github.com/huedex/huedex/picture/heif/internal/bitstream"
	"github.com/huedex/huedex/picture/heif/internal/heifbox"
	"github.com/huedex/huedex/picture/internal/format"
)

// SPS is a sequence parameter set (7.3.2.2).
type SPS struct {
	Layout
	Coding heifbox.Coding

	id                                                 int
	ctuLog, minCULog, minTransformLog, maxTransformLog int
	maxTransformDepth                                  int

	// scaling is nil if all frequencies are quantized alike.
	scaling                 *scalingLists
	hasSAO, strongSmoothing bool
	pcm                     pcmParameters
	rps                     referencePictureSets
	rangeExtension
}

// pcmParameters describe the CUs that hold plain samples, or pulse code modulation (PCM).
// There are none if maxLog is 0.
type pcmParameters struct {
	depths         [3]int
	minLog, maxLog int
	unfiltered     bool
}

// rangeExtension has the tools of the profiles for 4:4:4 and lossless pictures (7.3.2.2.2).
type rangeExtension struct {
	transformSkipRotation, transformSkipContext, implicitRDPCM, smoothingDisabled, persistentRice bool
}

var errSPS = errors.New("bad sequence parameter set")

func readSPS(r *bitstream.Reader) (*SPS, error) {
	s := new(SPS)
	r.Skip(4) // the video parameter set
	subLayers := r.Bits(3)
	r.Skip(1)
	skipProfileTierLevel(r, subLayers)
	s.id = r.Golomb()
	if err := s.readLayout(r); err != nil {
		return nil, err
	}
	s.rps.pocBits = r.Golomb() + 4
	r.SkipGolombs(3 * (1 + r.Bits(1)*subLayers)) // buffering
	s.minCULog = 3 + r.Golomb()
	s.ctuLog = s.minCULog + r.Golomb()
	s.minTransformLog = 2 + r.Golomb()
	s.maxTransformLog = s.minTransformLog + r.Golomb()
	r.Golomb() // the depth for inter prediction
	s.maxTransformDepth = r.Golomb()
	if scaled := r.Flag(); scaled {
		s.scaling = defaultScalingLists()
		if present := r.Flag(); present {
			s.scaling.read(r)
		}
	}
	r.Skip(1) // asymmetric motion partitions
	s.hasSAO = r.Flag()
	if present := r.Flag(); present {
		s.pcm.read(r)
	}
	s.rps.read(r)
	s.strongSmoothing = r.Flag()
	if r.Short() || !s.blocksFit() {
		return nil, errSPS
	}
	s.Coding = readVUI(r, subLayers)
	return s, s.readExtensions(r)
}

func skipProfileTierLevel(r *bitstream.Reader, subLayers int) {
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
	if hasConformanceWindow := r.Flag(); hasConformanceWindow {
		l.Shown.Min.X += r.Golomb() << l.ChromaShift.X
		l.Shown.Max.X -= r.Golomb() << l.ChromaShift.X
		l.Shown.Min.Y += r.Golomb() << l.ChromaShift.Y
		l.Shown.Max.Y -= r.Golomb() << l.ChromaShift.Y
	}
	l.Depth = 8 + r.Golomb()
	chromaDepth := 8 + r.Golomb()
	if chroma > 3 || l.Depth > 16 || chromaDepth > 16 || l.Shown.Empty() {
		return errSPS
	}
	if chroma > 0 && chromaDepth != l.Depth {
		return format.Unsupported("HEIC with different bit depths for luma and chroma")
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

func (s *SPS) blocksFit() bool {
	return s.ctuLog >= 4 && s.ctuLog <= 6 && (s.Coded.X|s.Coded.Y)%(1<<s.minCULog) == 0 &&
		s.minTransformLog < s.minCULog && s.maxTransformLog <= min(s.ctuLog, maxBlockLog) &&
		s.pcm.maxLog <= maxBlockLog && max(s.pcm.depths[0], s.pcm.depths[1]) <= s.Depth
}

// readVUI returns what the video usability information (VUI) says of the colors (E.2.1).
func readVUI(r *bitstream.Reader, subLayers int) heifbox.Coding {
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
		if hasHRD := r.Flag(); hasHRD {
			skipHRD(r, subLayers)
		}
	}
	if restricted := r.Flag(); restricted {
		r.Skip(3)
		r.SkipGolombs(5)
	}
	return c
}

// skipHRD passes over the parameters of the hypothetical reference decoder (E.2.2).
func skipHRD(r *bitstream.Reader, subLayers int) {
	kinds := r.Bits(1) + r.Bits(1)
	hasSubPictures := 0
	if kinds > 0 {
		hasSubPictures = r.Bits(1)
		r.Skip(23 + 23*hasSubPictures)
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
			r.SkipGolombs(2 + 2*hasSubPictures)
			r.Skip(1)
		}
	}
}

func (s *SPS) readExtensions(r *bitstream.Reader) error {
	if present := r.Flag(); !present {
		return nil
	}
	hasRange := r.Flag()
	r.Skip(2) // layers, depth maps
	if screenContent := r.Flag(); screenContent {
		return format.Unsupported("HEIC with screen content coding")
	}
	r.Skip(4)
	if !hasRange {
		return nil
	}
	s.transformSkipRotation = r.Flag()
	s.transformSkipContext = r.Flag()
	s.implicitRDPCM = r.Flag()
	r.Skip(1)
	extendedPrecision := r.Flag()
	s.smoothingDisabled = r.Flag()
	r.Skip(1)
	s.persistentRice = r.Flag()
	if alignedBypass := r.Flag(); alignedBypass || extendedPrecision {
		return format.Unsupported("HEIC with extended precision")
	}
	return nil
}
