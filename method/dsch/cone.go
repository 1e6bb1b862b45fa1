package dsch

import (
	"math"
	"sync"

	"github.com/lucasb-eyer/go-colorful"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/internal/simd"
)

// color is (s·cos hue, s·sin hue, v): HSV in Cartesian coordinates, where hue has no seam.
type color struct{ x, y, v float64 }

func colorOf(rgb colorspace.RGB) color {
	hsv := rgb.HSV()
	sin, cos := math.Sincos(math.Pi * hsv.H)
	return color{hsv.S * cos, hsv.S * sin, hsv.V}
}

func (c color) hsv() colorspace.HSV {
	return colorspace.HSV{H: math.Mod(math.Atan2(c.y, c.x)/math.Pi+2, 2), S: min(math.Hypot(c.x, c.y), 1), V: c.v}
}

func (c color) rgb() colorspace.RGB {
	hsv := c.hsv()
	r, g, b := colorful.Hsv(180*hsv.H, hsv.S, hsv.V).Clamped().RGB255()
	return colorspace.RGB{R: r, G: g, B: b}
}

// point is a color as a quantize.Point. It is spelled out because the generator of kernels reads no imports.
type point = [4]int16

const (
	// Pixels are clustered in integers, so that every machine finds the same
	// clusters. A coordinate of 1 is this many.
	pointScale = 2048
	// halfTurn is the number of steps of hue from red to cyan.
	halfTurn = 3 * 256
)

// directionTable holds the cosine and sine of each step of hue, in 2¹⁴ths.
type directionTable [2*halfTurn + 1][2]int16

var directions = sync.OnceValue(func() *directionTable {
	var table directionTable
	for i := range table {
		sin, cos := math.Sincos(math.Pi * float64(i) / halfTurn)
		table[i] = [2]int16{int16(math.Round(cos * (1 << 14))), int16(math.Round(sin * (1 << 14)))}
	}
	return &table
})

// toPointsPlain writes each pixel's color as a point. Hues are from 0 to 2.
func toPointsPlain(points []point, hues, saturations, values []float32, directions *directionTable) {
	for i := range points {
		direction := directions[int(float32(hues[i]*halfTurn)+0.5)]
		twice := 2 * int16(saturations[i]*pointScale+0.5)
		p := &points[i]
		p[0], p[1] = simd.MulQ15(twice, direction[0]), simd.MulQ15(twice, direction[1])
		p[2] = int16(values[i]*pointScale + 0.5)
	}
}
