package colorspace

import (
	"math"
	"sync"

	"github.com/lucasb-eyer/go-colorful"
)

// OKLab is a color in Ottosson's perceptual space: lightness in [0, 1], and
// the green-red and blue-yellow axes, within ±0.33 for sRGB.
type OKLab struct{ L, A, B float64 }

// lightOfLevels has the light of each level of sRGB.
var lightOfLevels = sync.OnceValue(func() *[256]float64 {
	var linear [256]float64
	for level := range linear {
		linear[level], _, _ = RGB{R: uint8(level)}.unit().LinearRgb()
	}
	return &linear
})

// OKLab converts the color.
func (c RGB) OKLab() OKLab {
	linear := lightOfLevels()
	l, a, b := colorful.XyzToOkLab(colorful.LinearRgbToXyz(linear[c.R], linear[c.G], linear[c.B]))
	return OKLab{l, a, b}
}

// RGB converts the color, clipping it to the sRGB gamut.
func (c OKLab) RGB() RGB {
	r, g, b := colorful.OkLab(c.L, c.A, c.B).Clamped().RGB255()
	return RGB{r, g, b}
}

// Chroma is the distance from the gray axis.
func (c OKLab) Chroma() float64 { return math.Hypot(c.A, c.B) }

// DeltaE is the Euclidean distance; about 0.02 is just noticeable.
func (c OKLab) DeltaE(other OKLab) float64 {
	l, a, b := c.L-other.L, c.A-other.A, c.B-other.B
	return math.Sqrt(l*l + a*a + b*b)
}

// OKLCH returns the color of a lightness, a chroma and a hue in degrees. Outside
// sRGB it gives up chroma, and keeps the lightness and the hue.
func OKLCH(lightness, chroma, hue float64) RGB {
	sin, cos := math.Sincos(hue * math.Pi / 180)
	for chroma = min(chroma, 0.4); ; chroma -= 0.002 {
		wanted := OKLab{min(lightness, 1), chroma * cos, chroma * sin}
		// CSS, too, simply clips when the difference cannot be seen.
		if clipped := wanted.RGB(); !(chroma > 0) || clipped.OKLab().DeltaE(wanted) < 0.01 {
			return clipped
		}
	}
}
