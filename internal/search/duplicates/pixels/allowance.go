package pixels

import (
	"math"
	"math/bits"
	"slices"
)

// An allowance is how much two copies may differ, by what is known of how their
// files were made. Figures are in levels of 255, after [smooth]. They were set on
// the copies and look-alikes of package family, and on photos kept for fitting.
type allowance struct {
	// noise is the root mean square error that compression can leave.
	noise float32
	// slip is the error of resizing, as a share of the local contrast.
	slip float32
	// everywhere is the most that the median block may differ by, as a root mean square.
	everywhere float32
	// shift is the most that a plain block's mean may differ by. Neither resizing nor
	// compression moves it much, so it shows a product in another shade.
	shift float32
	// ceiling is the most that a sample of a plain block may differ by, even if many do.
	ceiling float32
}

// The noise that is assumed where a file does not tell its own.
const (
	unknownNoise = 2.2
	paletteNoise = 2.5
)

// allowance works out what explains the differences of the pair. Only if the
// median block differs by more than the files admit to does it look for the
// traces of earlier compression.
func (p *pair) allowance(median float32) allowance {
	large, small := p.noises()
	a := p.allowanceFor(large, small)
	if median > a.everywhere {
		a = p.allowanceFor(max(large, earlierNoise(p.large)), max(small, earlierNoise(p.small)))
	}
	return a
}

// noises returns the noise of each picture's last compression.
func (p *pair) noises() (large, small float64) {
	noise := func(img, other *Image) float64 {
		switch {
		case img.Quantization != nil:
			return jpegNoise(img.Quantization)
		case !img.Lossless:
			return unknownNoise
		case img.posterized && !other.fewColors:
			return paletteNoise
		case img.fewColors && !other.fewColors && other.Lossless:
			// A drawing that is reduced to a palette changes only along its edges.
			return paletteNoise / 4
		}
		return 0
	}
	return noise(p.large, p.small), noise(p.small, p.large)
}

func (p *pair) allowanceFor(large, small float64) allowance {
	noise := math.Hypot(large, small)
	a := allowance{noise: float32(noise), slip: 0.003, everywhere: float32(1.1*noise + 0.2), ceiling: 255}
	a.shift = 0.8 + 1.3*a.noise
	if p.large.posterized != p.small.posterized || p.large.info.Format == "gif" || p.small.info.Format == "gif" {
		a.slip = 0.03
	}
	switch {
	case p.resizing.filter >= nearest:
		a.slip, a.everywhere = 0.04, a.everywhere+4
	case p.softened || p.resizing.inLight:
		a.slip, a.everywhere = 0.025, a.everywhere+1.5
	case !p.sameSize():
		a.slip, a.everywhere = max(a.slip, 0.01), a.everywhere+0.9
	case noise == 0:
		// Nothing explains any difference between two lossless files of one size.
		return allowance{}
	case p.large.info.Format == p.small.info.Format:
		if loss := p.generationLoss(large, small); loss < a.everywhere {
			a = allowance{noise: 0.7 * loss, slip: 0.002, everywhere: loss, shift: 0.3 + loss, ceiling: 1 + 6*loss}
		}
	}
	return a
}

// generationLoss bounds the difference between two files of one size and format.
// Compressing again in the same way changes little, whereas two shots of a still
// scene differ by all the noise of both. So the more alike the compression, the
// less it explains.
func (p *pair) generationLoss(large, small float64) float32 {
	if p.large.Quantization != nil && p.small.Quantization != nil {
		unlike := 1 - min(large, small)/max(large, small)
		return float32(max(large, small)*(0.55+5*unlike) + 0.1)
	}
	first, second := float64(p.large.fileBytes), float64(p.small.fileBytes)
	unlike := 1 - min(first, second)/max(first, second, 1)
	return float32(0.3 + 40*max(0, unlike-0.01))
}

// forColor allows for color, which every lossy format keeps coarsely.
func (a allowance) forColor() allowance {
	return allowance{
		noise: a.noise + 0.5, slip: 1.5 * a.slip, everywhere: 0.5*a.noise + 1.2,
		shift: 255, ceiling: 1 + 2*a.noise,
	}
}

// classes is the number of classes of contrast. Each is twice as wide as the one before.
const classes = 8

// explains reports whether a residual is only that of resizing and compression.
// Those leave similar errors wherever the contrast is similar, so a block that
// stands out from the others of its class was changed. What is usual in a class
// is measured on the pair itself, up to a bound that many changes cannot raise.
func (a allowance) explains(res residual) bool {
	const standsOut = 1.7
	if a == (allowance{}) || res.medianPower() > a.everywhere {
		return false
	}
	contrasts := res.contrasts()
	var peaks [classes][]float32
	for i, b := range res.blocks {
		class := classOf(contrasts[i])
		peaks[class] = append(peaks[class], b.peak)
	}
	usual := usualPeaks(&peaks)
	for i, b := range res.blocks {
		slip := a.slip * contrasts[i]
		// Strong edges ring, and clipping the ringing at black or white moves the mean too.
		ringing := a.noise * min(1, contrasts[i]/100)
		bound := 1 + a.noise + 3*ringing + 5*slip
		floor := 1.5 + 0.3*a.noise + slip
		limit := min(standsOut*(min(usual[classOf(contrasts[i])], bound)+floor), a.ceiling+4*slip)
		if b.peak > limit || b.shift > a.shift+1.7*ringing+2*slip {
			return false
		}
	}
	return true
}

func classOf(contrast float32) int { return min(bits.Len(uint(contrast)/2), classes-1) }

// usualPeaks returns a high peak for each class. It passes over the highest few,
// so that a changed digit does not excuse itself. A class of few blocks borrows
// those of its neighbors.
func usualPeaks(peaks *[classes][]float32) (usual [classes]float32) {
	const passedOver, share = 4, 50
	for class, own := range peaks {
		pool := slices.Clone(own)
		if class > 0 {
			pool = append(pool, peaks[class-1]...)
			usual[class] = usual[class-1]
		}
		if class+1 < classes && len(own) < 4*passedOver {
			for _, peak := range peaks[class+1] {
				pool = append(pool, 0.7*peak)
			}
		}
		if len(pool) > 2 {
			slices.Sort(pool)
			rank := max(min(passedOver, len(pool)/3), len(own)/share)
			usual[class] = max(usual[class], pool[len(pool)-1-rank])
		}
	}
	return usual
}
