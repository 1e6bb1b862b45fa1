package demo

import (
	"image"
	"image/draw"
	"math"
	"math/rand/v2"

	"golang.org/x/image/vector"
)

// canvas is a picture being drawn, seen through a system of coordinates.
// A scene starts with y running from 0 at the top to 1 at the bottom, and x from 0 to width.
type canvas struct {
	image *image.RGBA
	width float64
	// origin and scale turn coordinates into pixels.
	origin, scale point
	// variant counts the pictures of a scene, which take its palettes in turn.
	variant int
	random  *rand.Rand

	rasterizer *vector.Rasterizer
	mask       *image.Alpha
}

func newCanvas(size image.Point, variant int, random *rand.Rand) canvas {
	bounds := image.Rectangle{Max: size}
	height := float64(size.Y)
	return canvas{
		image: image.NewRGBA(bounds), width: float64(size.X) / height, scale: point{height, height},
		variant: variant, random: random,
		rasterizer: new(vector.Rasterizer), mask: image.NewAlpha(bounds),
	}
}

// at moves the origin to x, y and makes size the unit of length.
func (c canvas) at(x, y, size float64) canvas { return c.stretched(x, y, size, size) }

// stretched is at with one unit for each axis.
func (c canvas) stretched(x, y, width, height float64) canvas {
	c.origin = c.pixel(point{x, y})
	c.scale = point{c.scale.x * width, c.scale.y * height}
	return c
}

func (c canvas) pixel(p point) point {
	return point{c.origin.x + p.x*c.scale.x, c.origin.y + p.y*c.scale.y}
}

func (c canvas) between(low, high float64) float64 { return lerp(low, high, c.random.Float64()) }

// anyX is a random position across the scene.
func (c canvas) anyX() float64 { return c.between(0, c.width) }

// wave returns a random smooth curve of about -1 to 1. Each octave adds finer detail.
func (c canvas) wave(frequency float64, octaves int) func(x float64) float64 {
	if octaves == 0 {
		return func(float64) float64 { return 0 }
	}
	phase := c.between(0, 2*math.Pi)
	detail := c.wave(frequency*c.between(1.8, 2.6), octaves-1)
	return func(x float64) float64 { return 0.7*math.Sin(frequency*x+phase) + 0.45*detail(x) }
}

// palette is the four colors of one variant of a scene.
type palette [4]uint32

// pick returns the variant's palette, in slightly other hues each time that its turn comes again.
func (c canvas) pick(palettes []palette) (first, second, third, fourth ink) {
	shift := 0.0
	if c.variant >= len(palettes) {
		shift = c.between(-0.28, 0.28)
	}
	color := func(i int) ink { return hex(palettes[c.variant%len(palettes)][i]).shifted(shift) }
	return color(0), color(1), color(2), color(3)
}

func (c canvas) fill(s shape, p paint) {
	covered := c.rasterize(s)
	_, changesAlongRow := p.(field)
	for y := covered.Min.Y; y < covered.Max.Y; y++ {
		down := (float64(y) - c.origin.y) / c.scale.y
		color := p.at(point{0, down})
		row := c.image.Pix[c.image.PixOffset(covered.Min.X, y):]
		for i, coverage := range c.mask.Pix[(y-covered.Min.Y)*covered.Dx():][:covered.Dx()] {
			if coverage == 0 {
				continue
			}
			if changesAlongRow {
				color = p.at(point{(float64(covered.Min.X+i) - c.origin.x) / c.scale.x, down})
			}
			blend((*[4]uint8)(row[4*i:]), color, coverage)
		}
	}
}

// rasterize returns the pixels that a shape may cover, and puts their coverage in the mask.
func (c canvas) rasterize(s shape) image.Rectangle {
	var bounds image.Rectangle
	for _, corner := range s {
		p := c.pixel(corner)
		bounds = bounds.Union(image.Rect(int(p.x)-1, int(p.y)-1, int(p.x)+1, int(p.y)+1))
	}
	bounds = bounds.Intersect(c.image.Rect)
	c.rasterizer.Reset(bounds.Dx(), bounds.Dy())
	c.rasterizer.DrawOp = draw.Src
	to := c.rasterizer.MoveTo
	for _, corner := range s {
		p := c.pixel(corner)
		to(float32(p.x)-float32(bounds.Min.X), float32(p.y)-float32(bounds.Min.Y))
		to = c.rasterizer.LineTo
	}
	c.rasterizer.ClosePath()
	c.mask.Rect = c.rasterizer.Bounds()
	c.mask.Stride = bounds.Dx()
	c.rasterizer.Draw(c.mask, c.mask.Rect, image.Opaque, image.Point{})
	return bounds
}

// blend lays a color over a premultiplied pixel, as far as the pixel is covered.
func blend(pixel *[4]uint8, k ink, coverage uint8) {
	opacity := k.a * float64(coverage)
	rest := 255 - uint32(opacity)
	pixel[0] = uint8(uint32(k.r*opacity) + uint32(pixel[0])*rest/255)
	pixel[1] = uint8(uint32(k.g*opacity) + uint32(pixel[1])*rest/255)
	pixel[2] = uint8(uint32(k.b*opacity) + uint32(pixel[2])*rest/255)
	pixel[3] = uint8(uint32(opacity) + uint32(pixel[3])*rest/255)
}

// glow is light that fades from the origin.
func (c canvas) glow(k ink) {
	c.fill(circle, radial(gradient{k, k.faded(0.55), k.faded(0.22), k.faded(0.06), k.faded(0)}))
}

// band paints the whole width between two heights with a gradient.
func (c canvas) band(top, bottom float64, colors ...ink) {
	c.fill(box(-1, top, c.width+1, bottom), vertical{top, bottom, colors})
}

// ground fills all that lies below a line, which has a height for each x.
func (c canvas) ground(line func(x float64) float64, p paint) {
	edge := trace(200, func(t float64) point { return point{t * c.width, line(t * c.width)} })
	c.fill(append(edge, point{c.width, 1}, point{0, 1}), p)
}
