package demo

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"

	"golang.org/x/image/vector"
)

// canvas is one picture being drawn, with the chance that shapes it.
type canvas struct {
	image *image.RGBA
	// unit is a length that suits the picture whatever its proportions.
	w, h, unit float64
	// variant counts the pictures of a scene, which take its palettes in turn.
	variant int
	random  *rand.Rand

	rasterizer vector.Rasterizer
	coverage   []uint8
	colors     []color.RGBA
}

func newCanvas(width, height, variant int, random *rand.Rand) *canvas {
	return &canvas{
		image: image.NewRGBA(image.Rect(0, 0, width, height)), variant: variant, random: random,
		w: float64(width), h: float64(height), unit: float64(min(width, height)),
		coverage: make([]uint8, width*height), colors: make([]color.RGBA, width),
	}
}

func (c *canvas) between(low, high float64) float64 { return lerp(low, high, c.random.Float64()) }
func (c *canvas) chance(p float64) bool             { return c.random.Float64() < p }
func (c *canvas) noise() noise                      { return noise(c.random.Uint32()) }
func (c *canvas) oneOf(colors []ink) ink            { return colors[c.random.IntN(len(colors))] }

// somewhere is a point in a part of the picture, given in shares of its size.
func (c *canvas) somewhere(left, top, right, bottom float64) point {
	return point{c.w * c.between(left, right), c.h * c.between(top, bottom)}
}

// palette takes the variant's turn of the palettes, in slightly other hues each time round.
func (c *canvas) palette(palettes ...[]uint32) []ink {
	colors := inks(palettes[c.variant%len(palettes)]...)
	if c.variant >= len(palettes) {
		degrees := c.between(-16, 16)
		for i := range colors {
			colors[i] = colors[i].turned(degrees)
		}
	}
	return colors
}

func (c *canvas) fill(s shape, p paint) {
	var bounds image.Rectangle
	for _, corner := range s {
		x, y := int(math.Floor(corner.x)), int(math.Floor(corner.y))
		bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
	}
	if bounds = bounds.Intersect(c.image.Rect); bounds.Empty() {
		return
	}
	width, height := bounds.Dx(), bounds.Dy()
	c.rasterizer.Reset(width, height)
	c.rasterizer.DrawOp = draw.Src
	s = s.placed(point{-float64(bounds.Min.X), -float64(bounds.Min.Y)}, 1, 0)
	c.rasterizer.MoveTo(float32(s[len(s)-1].x), float32(s[len(s)-1].y))
	for _, corner := range s {
		c.rasterizer.LineTo(float32(corner.x), float32(corner.y))
	}
	mask := &image.Alpha{Pix: c.coverage[:width*height], Stride: width, Rect: image.Rect(0, 0, width, height)}
	c.rasterizer.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	for y := range height {
		c.cover(bounds.Min.X, bounds.Min.Y+y, mask.Pix[y*width:][:width], p)
	}
}

// cover lays paint over a run of pixels, each as far as it is covered.
func (c *canvas) cover(x, y int, coverage []uint8, p paint) {
	for len(coverage) > 0 && coverage[len(coverage)-1] == 0 {
		coverage = coverage[:len(coverage)-1]
	}
	for len(coverage) > 0 && coverage[0] == 0 {
		x, coverage = x+1, coverage[1:]
	}
	colors := c.colors[:len(coverage)]
	p.span(x, y, colors)
	row := c.image.Pix[c.image.PixOffset(x, y):]
	for i, over := range colors {
		if coverage[i] == 0 || over.A == 0 {
			continue
		}
		pixel := row[4*i : 4*i+4 : 4*i+4]
		if coverage[i] != 255 {
			over = narrow(scale(widen(over), coverage[i]))
		}
		if over.A != 255 {
			over = narrow(widen(over) + scale(widen(color.RGBA{pixel[0], pixel[1], pixel[2], pixel[3]}), 255-over.A))
		}
		pixel[0], pixel[1], pixel[2], pixel[3] = over.R, over.G, over.B, over.A
	}
}

// scale multiplies each channel of a widened color by share/255, rounded.
func scale(wide uint64, share uint8) uint64 {
	const channels = 0x00ff00ff00ff00ff
	wide = wide*uint64(share) + 0x0080008000800080
	return (wide + wide>>8&channels) >> 8 & channels
}

// band paints the whole width between two heights.
func (c *canvas) band(top, bottom float64, p paint) {
	c.fill(box(0, math.Floor(top), c.w, math.Floor(bottom)), p)
}

// glow is light that fades from a center.
func (c *canvas) glow(center point, rx, ry float64, k ink) {
	c.fill(ellipse(center, rx, ry), radial(center, rx, ry, k, k.faded(0.62), k.faded(0.33), k.faded(0.14), k.faded(0.04), k.faded(0)))
}

// contour is a line across the picture, at the height that y gives for each x.
func (c *canvas) contour(y func(x float64) float64) shape {
	return trace(int(c.w/3), func(t float64) point { return point{t * c.w, y(t * c.w)} })
}

// ground fills what lies between a contour and a height below it.
func (c *canvas) ground(y func(x float64) float64, bottom float64, p paint) {
	c.fill(append(c.contour(func(x float64) float64 { return min(bottom, y(x)) }), point{c.w, bottom}, point{0, bottom}), p)
}

// reflect turns all below the horizon into rippled water that mirrors what is above.
func (c *canvas) reflect(horizon float64, water ink) {
	ripples, shore, stride := c.noise(), int(horizon), c.image.Stride
	for y := shore; y < int(c.h); y++ {
		depth := float64(y - shore)
		wave := ripples.at(0, 9*math.Sqrt(depth)/2)
		from := c.image.Pix[max(0, shore-1-max(0, int(depth+wave*depth/40)))*stride:][:stride]
		to := c.image.Pix[y*stride:][:stride]
		copy(to, from)
		if shift := 4 * int(wave*(1+depth/22)); shift > 0 {
			copy(to[shift:], from)
		} else {
			copy(to, from[-shift:])
		}
	}
	c.band(horizon, c.h, vertical(horizon, c.h, water.faded(0.22), water.faded(0.62)))
}
