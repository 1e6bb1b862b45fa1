package pixels

import (
	"cmp"
	"math"
	"slices"

	"github.com/huedex/huedex/internal/lists"
)

// A Choice says which of two copies to keep.
type Choice struct {
	// Better is 1 for the first picture, -1 for the second, and 0 if nothing tells.
	Better int8
	Reason Reason
}

// A Reason is what makes one of two copies the better.
type Reason uint8

// The reasons, from the plainest.
const (
	NoReason Reason = iota
	MoreDetail
	LessCompressed
	MoreDepth
	NotEnlarged
	NotSavedAgain
	CameraOriginal
	MoreMetadata
)

func (c Choice) swapped() Choice { return Choice{-c.Better, c.Reason} }

// choose picks the copy with the most real detail. The first is the large one.
func (p *pair) choose(match Match) Choice {
	switch {
	case p.softened:
		return Choice{1, MoreDetail}
	case p.sameSize():
		return chooseByCompression(p.large, p.small, match)
	case p.large.info.Camera != "" && p.small.info.Camera == "":
		// No program gives an enlargement a camera that its source lacks.
		return Choice{1, MoreDetail}
	case p.large.Lossless && !p.small.Lossless && !isPhoto(p.large.luma):
		// A drawing has too few edges to tell by, and a lossy one is seldom the source.
		return Choice{1, MoreDetail}
	case p.smoothlyEnlarged() || p.enlargedInBlocks():
		return Choice{-1, NotEnlarged}
	}
	return Choice{1, MoreDetail}
}

// smoothlyEnlarged reports whether the large picture was made from the small one.
// Resizing weakens the finest waves that the small size holds, so the picture in
// which they are weaker came later. Sharpening and aliasing can mislead here, so
// the large one must also have little detail that is finer still.
func (p *pair) smoothlyEnlarged() bool {
	s := newSpectrum(p.large.luma, p.small.luma, p.resizing)
	fine, _ := s.ring(2)
	finest, _ := s.ring(3)
	_, beyond := s.ring(4)
	far, farBeyond := s.ring(5)
	decibels := func(power, reference float64) float64 { return 10 * math.Log10((power+1)/(reference+1)) }
	weakened := -decibels(finest.large, finest.small)
	added := decibels(beyond+farBeyond, fine.large+finest.large)
	falling := weakened + decibels(fine.large, fine.small)
	// A drawing that was made at both sizes has edges as sharp as the large one can hold.
	sharp := p.resizing.across.step >= 1.5 && decibels(far.large, far.small) > -9.5 && !isPhoto(p.small.luma)
	return !sharp && weakened > 0.5 && falling > 1 && added < min(-14+1.5*weakened, -8)
}

// enlargedInBlocks reports whether the large picture repeats each pixel of the
// small one: it then hardly changes between two pixels that one small pixel covers.
func (p *pair) enlargedInBlocks() bool {
	large, small := p.large.luma, p.small.luma
	steps := make([]float64, large.width)
	var rows float64
	for y := 0; y < large.height; y += 1 + large.height/64 {
		rows++
		row := large.row(y)
		for x := 1; x < len(row); x++ {
			steps[x] += math.Abs(float64(row[x]) - float64(row[x-1]))
		}
	}
	for _, f := range []filter{nearest, nearestToCorner} {
		enlarging := scale{step: small.extentX / large.extentX}
		var within, between []float64
		for x := 1; x < large.width; x++ {
			if enlarging.center(f, x) == enlarging.center(f, x-1) {
				within = append(within, steps[x])
			} else {
				between = append(between, steps[x])
			}
		}
		// Medians, since the few edges of a drawing may fall between pixels by chance.
		if len(within) < 16 || median(between) <= rows {
			continue
		}
		if median(within) < 0.5*median(between) && within[len(within)*3/4] < 0.75*median(between) {
			return true
		}
	}
	return false
}

// chooseByCompression picks among two copies of one size.
func chooseByCompression(first, second *Image, match Match) Choice {
	choice := lessCompressed(first, second, match)
	worse, better := first, second
	if choice.Better > 0 {
		worse, better = second, first
	}
	// A program that exports a photo may also convert its colors, which can hide
	// from the coefficients that the export came later.
	switch {
	case choice.Better == 0:
		return chooseAmongEqual(first, second)
	case isCameraOriginal(better, worse):
		return Choice{choice.Better, CameraOriginal}
	case isCameraOriginal(worse, better) && !better.deep():
		return Choice{-choice.Better, CameraOriginal}
	}
	return choice
}

// isCameraOriginal reports whether a picture is nearer to the camera than its copy.
// Cameras write HEIC, and programs export it as something else.
func isCameraOriginal(img, other *Image) bool {
	if img.info.Camera == "" {
		return false
	}
	return other.info.Camera == "" || img.info.Format == "heic" && other.info.Format != "heic"
}

func lessCompressed(first, second *Image, match Match) Choice {
	// Two decoders of one lossy file differ by no more than this. Nor does a drawing
	// from its lossy copy, though.
	decodedAgain := match.Peak <= 3 && match.Distance < 0.2 && !first.fewColors && !second.fewColors
	firstSteps, secondSteps := first.Quantization, second.Quantization
	switch {
	case first.deep() != second.deep():
		return Choice{int8(compareFlags(first.deep(), second.deep())), MoreDepth}
	case firstSteps != nil && secondSteps != nil:
		return chooseAmongJPEGs(first, second)
	case firstSteps != nil:
		return chooseJPEGOrOther(first, second)
	case secondSteps != nil:
		return chooseJPEGOrOther(second, first).swapped()
	case first.Lossless != second.Lossless && decodedAgain:
		return Choice{int8(compareFlags(second.Lossless, first.Lossless)), NotSavedAgain}
	}
	return Choice{int8(cmp.Or(
		compareFlags(second.posterized, first.posterized),
		compareFlags(first.Lossless, second.Lossless),
		compareFlags(second.fewColors, first.fewColors),
		cmp.Compare(first.fileBytes, second.fileBytes),
	)), LessCompressed}
}

// chooseAmongJPEGs picks the one with the finer steps, unless it was saved from a coarser one.
func chooseAmongJPEGs(first, second *Image) Choice {
	fine, coarse := jpegNoise(first.Quantization), jpegNoise(second.Quantization)
	if fine > coarse {
		return chooseAmongJPEGs(second, first).swapped()
	}
	const enough = 8
	found, byChance := gaps(first, second.Quantization)
	switch {
	case byChance >= enough && found < 0.35*byChance:
		return Choice{-1, NotSavedAgain}
	case fine < 0.6*coarse && isFaithful(first, second):
		return Choice{-1, NotSavedAgain}
	case earlierNoise(first) > 1.2*max(coarse, earlierNoise(second)):
		return Choice{-1, LessCompressed}
	case byChance < 8*enough && fine > 0.88*coarse:
		return Choice{}
	}
	return Choice{1, LessCompressed}
}

// isFaithful reports whether a picture keeps a JPEG's coefficients better than its source could.
func isFaithful(img, jpeg *Image) bool {
	// The finest steps are so like the rounding of pixels that anything keeps them.
	const finest = 0.25
	off, _ := rounding(jpeg, img)
	return off < 0.17 && jpegNoise(jpeg.Quantization) > finest
}

func chooseJPEGOrOther(jpeg, other *Image) Choice {
	const madeFromOther = 0.05
	_, beyondHalf := rounding(jpeg, other)
	switch {
	case isFaithful(other, jpeg):
		return Choice{1, NotSavedAgain}
	case other.posterized:
		return Choice{1, LessCompressed}
	case other.Lossless || beyondHalf < madeFromOther:
		return Choice{-1, LessCompressed}
	}
	return Choice{1, LessCompressed}
}

// chooseAmongEqual picks among two copies that have the same detail.
func chooseAmongEqual(first, second *Image) Choice {
	for _, choice := range []Choice{
		{int8(compareFlags(first.deep(), second.deep())), MoreDepth},
		{int8(compareFlags(isCameraOriginal(first, second), isCameraOriginal(second, first))), CameraOriginal},
		{int8(cmp.Compare(first.info.MetadataBytes, second.info.MetadataBytes)), MoreMetadata},
		// A lossless file that equals a lossy one was saved from it.
		{int8(compareFlags(second.Lossless, first.Lossless)), NotSavedAgain},
	} {
		if choice.Better != 0 {
			return choice
		}
	}
	return Choice{}
}

// compareFlags is positive if only the first is set.
func compareFlags(a, b bool) int { return lists.TrueFirst(b, a) }

// median sorts the values, and returns the middle one, or 0 if there are none.
func median[T cmp.Ordered](values []T) (middle T) {
	if len(values) == 0 {
		return middle
	}
	slices.Sort(values)
	return values[len(values)/2]
}
