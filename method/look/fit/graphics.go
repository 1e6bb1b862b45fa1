package main

import (
	"math"
	"math/rand/v2"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/picture"
)

// graphics draws flat designs, such as flags, swatches and logos, which photos
// teach nothing about. A class is the designs of one palette.
func graphics(palettes, designs int) (pictures []labeled) {
	random := rand.New(rand.NewPCG(2, 1))
	for class := range palettes {
		colors := make([]colorspace.RGB, 2+random.IntN(2))
		for i := range colors {
			colors[i] = colorspace.RGB{R: uint8(random.Uint32()), G: uint8(random.Uint32()), B: uint8(random.Uint32())}
		}
		if class%4 == 0 {
			colors[0] = colorspace.RGB{R: 255, G: 255, B: 255}
		}
		for range designs {
			pictures = append(pictures, labeled{design(colors, random), class})
		}
	}
	return pictures
}

// design paints the colors in turn along the contours of a random pattern.
func design(colors []colorspace.RGB, random *rand.Rand) *picture.Picture {
	patterns := []func(x, y float64) float64{
		func(x, _ float64) float64 { return x },
		func(_, y float64) float64 { return y },
		func(x, y float64) float64 { return (x + y) / 2 },
		func(x, y float64) float64 { return max(0, 1-1.6*math.Hypot(x-0.5, y-0.5)) },
		func(x, y float64) float64 { return max(0, 1-1.8*max(math.Abs(x-0.5), math.Abs(y-0.5))) },
		func(x, y float64) float64 { return max(0, 1-3*min(math.Abs(x-0.5), math.Abs(y-0.5))) },
	}
	pattern := patterns[random.IntN(len(patterns))]
	repeats := 1 + random.IntN(4)/3 // One design in four has each color twice.
	bands := float64(len(colors) * repeats)
	p := picture.New(160, 100+random.IntN(61), false)
	for i := range p.R {
		height := pattern(float64(i%p.Width)/float64(p.Width), float64(i/p.Width)/float64(p.Height))
		c := colors[int(bands*min(height, 0.999))%len(colors)]
		p.R[i], p.G[i], p.B[i] = c.R, c.G, c.B
	}
	return p
}
