package fingerprint

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"github.com/huedex/huedex/internal/simd"
	"github.com/huedex/huedex/method/internal/matrix"
	"github.com/huedex/huedex/picture"
)

// leastContrast is the faintest pattern that is more than the rounding of floats.
const leastContrast = 0.002

// frequencies is the number of cosines along each side.
const frequencies = matrix.DotRows

// spectrum holds the coefficient of u half waves across and v down at v×frequencies + u.
type spectrum [frequencies * frequencies]float32

func (fingerprint) Extract(p *picture.Picture, dst []byte) {
	if max(p.Width, p.Height) > picture.WorkingSide {
		p = p.Reduce(picture.WorkingSide)
	}
	channels := toYCbCr(transform(p.Flatten()))
	out := (*Print)(dst)
	out[shapeAt], out[shapeAt+1] = uint8(p.Width), uint8(p.Height)
	for c, offset := range [3]float32{0, 128, 128} {
		binary.LittleEndian.PutUint16(out[meansAt+2*c:], uint16(256*(channels[c][0]+offset)+0.5))
	}
	pattern := make([]float32, 0, patternAxes)
	for c, limit := range [3]int{lumaLimit, chromaLimit, chromaLimit} {
		for i, coefficient := range &channels[c] {
			if u, v := i%frequencies, i/frequencies; i > 0 && u*u+v*v <= limit {
				pattern = append(pattern, emphasis(c, u+v)*coefficient)
			}
		}
	}
	out.setPattern(append(pattern, tint(&channels[0], &channels[1]), tint(&channels[0], &channels[2])))
}

// emphasis tones down the broadest waves, which are strong and which look-alikes
// share, and color, which compression keeps less well.
func emphasis(channel, frequency int) float32 {
	if channel > 0 {
		return 0.6
	}
	return min(1, float32(frequency)/5)
}

// tint is the part of a color channel that follows the lightness. It gathers the
// color of a small subject on a plain ground, which is spread thin over the
// coefficients, and so tells apart one product's colors. Compression takes a
// share of a strong tint, so those are on a logarithmic scale.
func tint(luma, chroma *spectrum) float32 {
	const faintLuma, strongTint, gain = 4, 3, 1.4
	var product, squares float32
	for i := 1; i < len(luma); i++ {
		product, squares = product+luma[i]*chroma[i], squares+luma[i]*luma[i]
	}
	along := float64(product) / math.Sqrt(float64(squares)+faintLuma*faintLuma)
	return float32(gain * strongTint * math.Asinh(along/strongTint))
}

func (p *Print) setPattern(pattern []float32) {
	var squares float32
	for _, value := range pattern {
		squares += value * value
	}
	clear(p[patternAt:meansAt])
	if contrast := float32(math.Sqrt(float64(squares))); contrast > leastContrast {
		p.setFloat(contrastAt, contrast)
		p.setFloat(stepAt, max(slices.Max(pattern), -slices.Min(pattern))/math.MaxInt8)
		for i, value := range pattern {
			p[patternAt+i] = byte(int8(math.Round(float64(value / p.floatAt(stepAt)))))
		}
	}
}

// toYCbCr mixes the spectra of red, green and blue as JPEG mixes pixels.
func toYCbCr(rgb [3]spectrum) (channels [3]spectrum) {
	for i := range rgb[0] {
		luma := 0.299*rgb[0][i] + 0.587*rgb[1][i] + 0.114*rgb[2][i]
		channels[0][i], channels[1][i], channels[2][i] = luma, (rgb[2][i]-luma)/1.772, (rgb[0][i]-luma)/1.402
	}
	return channels
}

// longest is the working side, padded for the products.
const longest = (picture.WorkingSide + 23) / 24 * 24

type buffers struct {
	pixels                [longest * longest]float32
	across, down, halfway [frequencies * longest]float32
	// size is the one that across and down were filled for.
	size [2]int
}

var pool = sync.Pool{New: func() any { return new(buffers) }}

// transform returns the discrete cosine transform of each plane.
func transform(p *picture.Picture) (spectra [3]spectrum) {
	b := pool.Get().(*buffers)
	defer pool.Put(b)
	columns, rows := (p.Width+7)/8*8, (p.Height+23)/24*24
	across, down := b.across[:frequencies*columns], b.down[:frequencies*rows]
	if size := [2]int{p.Width, p.Height}; size != b.size {
		b.size = size
		fillCosines(across, p.Width)
		fillCosines(down, p.Height)
	}
	pixels, halfway := b.pixels[:rows*columns], b.halfway[:frequencies*rows]
	for c, plane := range [][]uint8{p.R, p.G, p.B} {
		clear(pixels)
		for y := range p.Height {
			simd.AddSamples(pixels[y*columns:][:p.Width], plane[y*p.Width:][:p.Width], 1)
		}
		matrix.Dots(halfway, across, pixels, columns)
		matrix.Dots(spectra[c][:], down, halfway, rows)
	}
	return spectra
}

// fillCosines writes a row for each frequency over n pixels. Averaging into
// pixels weakens a wave, and the gain undoes that, so that any size gives the
// same coefficients.
func fillCosines(dst []float32, n int) {
	clear(dst)
	stride := len(dst) / frequencies
	for k := range min(frequencies, n) {
		half, gain := float64(k)*math.Pi/float64(2*n), 1.0
		sin, cos := math.Sincos(half)
		if k > 0 {
			gain = math.Sqrt2 * half / sin
		}
		// cos(t + d) = 2·cos(d)·cos(t) − cos(t − d)
		wave, twice := gain*cos/float64(n), 2-4*sin*sin
		for x, previous := 0, wave; x < n; x++ {
			dst[k*stride+x] = float32(wave)
			wave, previous = twice*wave-previous, wave
		}
	}
}
