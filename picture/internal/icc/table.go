package icc

import (
	"math"
	"sync"

	"github.com/lucasb-eyer/go-colorful"
)

// fullLight is white in fixed point. A step is a fifth of sRGB's darkest level.
const fullLight = 1<<14 - 1

func decodeSRGB(v float64) float64 {
	light, _, _ := colorful.Color{R: v}.LinearRgb()
	return light
}

// srgbLevels maps light in fixed point to the nearest sRGB level.
var srgbLevels = sync.OnceValue(func() *[fullLight + 1]uint8 {
	var levels [fullLight + 1]uint8
	light := 0
	for level := range 256 {
		end := fullLight * decodeSRGB((float64(level)+0.5)/255)
		for ; light <= fullLight && float64(light) < end; light++ {
			levels[light] = uint8(level)
		}
	}
	return &levels
})

// table holds the linear sRGB that each level of each channel adds to a pixel.
type table [3][256][3]int32

// tabulate makes the conversion for a space whose channels add up in linear light.
// It returns nil when the numbers cannot be those of a color space.
func tabulate(light func(channel int, value float64) vector) conversion {
	t := new(table)
	for channel := range t {
		for level := range t[channel] {
			for i, v := range light(channel, float64(level)/255) {
				if !(math.Abs(v) < 16) {
					return nil
				}
				t[channel][level][i] = int32(math.Round(v * fullLight))
			}
		}
	}
	if t.isSRGB() {
		return keep
	}
	return t.convert
}

// isSRGB allows for the rounding in the many profiles that mean sRGB.
func (t *table) isSRGB() bool {
	for level := range 256 {
		want := fullLight * decodeSRGB(float64(level)/255)
		for channel := range t {
			for i, got := range t[channel][level] {
				off := float64(got)
				if i == channel {
					off -= want
				}
				if math.Abs(off) > 4+0.008*want {
					return false
				}
			}
		}
	}
	return true
}

func (t *table) convert(p Planes) {
	levels := srgbLevels()
	green, blue := p.G[:len(p.R)], p.B[:len(p.R)]
	for i, red := range p.R {
		r, g, b := &t[0][red], &t[1][green[i]], &t[2][blue[i]]
		p.R[i] = levels[min(max(r[0]+g[0]+b[0], 0), fullLight)]
		green[i] = levels[min(max(r[1]+g[1]+b[1], 0), fullLight)]
		blue[i] = levels[min(max(r[2]+g[2]+b[2], 0), fullLight)]
	}
}
