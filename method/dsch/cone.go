package dsch

import (
	"math"
	"sync"

	"github.com/lucasb-eyer/go-colorful"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method/internal/quantize"
	"github.com/huedex/huedex/picture"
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

const (
	// Pixels are clustered in integers, so that every machine finds the same
	// clusters. A coordinate of 1 is this many.
	pointScale = 2048
	hueSteps   = 6 * 256
)

// directions holds the cosine and sine of each step of hue, in 2¹⁴ths.
var directions = sync.OnceValue(func() *[hueSteps + 1][2]int32 {
	var table [hueSteps + 1][2]int32
	for i := range table {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / hueSteps)
		table[i] = [2]int32{int32(math.Round(cos * (1 << 14))), int32(math.Round(sin * (1 << 14)))}
	}
	return &table
})

// convert writes each pixel's color as a point.
func convert(points []quantize.Point, p *picture.Picture) {
	planes := p.HSV()
	table := directions()
	hues, saturations, values := planes.H[:len(points)], planes.S[:len(points)], planes.V[:len(points)]
	for i := range points {
		direction := &table[int(float32(hues[i]*(hueSteps/2))+0.5)]
		s := int32(saturations[i]*pointScale + 0.5)
		point := &points[i]
		point[0], point[1] = int16((s*direction[0]+1<<13)>>14), int16((s*direction[1]+1<<13)>>14)
		point[2] = int16(int32(values[i]*pointScale + 0.5))
	}
}
