package methodtest

import (
	"math/rand/v2"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/picture"
)

// Paint returns an opaque picture with the given color at each pixel.
func Paint(width, height int, color func(x, y int) colorspace.RGB) *picture.Picture {
	p := picture.New(width, height, false)
	for i := range p.R {
		c := color(i%width, i/width)
		p.R[i], p.G[i], p.B[i] = c.R, c.G, c.B
	}
	return p
}

// Flat returns a picture of one color.
func Flat(width, height int, color colorspace.RGB) *picture.Picture {
	return Paint(width, height, func(int, int) colorspace.RGB { return color })
}

// Scene returns the n-th of an endless series of grainy pictures of rectangles.
// Scenes come in families that differ only slightly, as views of one subject do.
func Scene(n, width, height int) *picture.Picture {
	const families = 61
	layout, detail := rand.New(rand.NewPCG(uint64(n%families), 1)), rand.New(rand.NewPCG(uint64(n), 2))
	p := picture.New(width, height, false)
	for shape := range 3 + layout.IntN(6) {
		place := func(full int) int { return int(float64(full) * (0.6*layout.Float64() + 0.1*detail.Float64())) }
		left, top := place(width), place(height)
		right, bottom := min(width, left+1+place(width)), min(height, top+1+place(height))
		if shape == 0 {
			left, top, right, bottom = 0, 0, width, height
		}
		grain := 1 + layout.IntN(40)
		for _, plane := range [][]uint8{p.R, p.G, p.B} {
			level := layout.IntN(256) + detail.IntN(31) - 15 - grain/2
			for y := top; y < bottom; y++ {
				for x := left; x < right; x++ {
					plane[y*width+x] = uint8(min(max(level+detail.IntN(grain), 0), 255))
				}
			}
		}
	}
	return p
}

// withAlpha gives a new picture its weights.
func withAlpha(p *picture.Picture, alpha func(x, y int) uint8) *picture.Picture {
	p.A = make([]uint8, p.Pixels())
	for i := range p.A {
		p.A[i] = alpha(i%p.Width, i/p.Width)
	}
	return p
}

type namedPicture struct {
	name string
	*picture.Picture
}

// awkwardPictures are those on which a formula may divide by zero or overflow.
func awkwardPictures() []namedPicture {
	white := colorspace.RGB{R: 255, G: 255, B: 255}
	return []namedPicture{
		{"1x1", Flat(1, 1, colorspace.RGB{R: 200, G: 40, B: 90})},
		{"1xN", Scene(1, 1, 77)},
		{"Nx1", Scene(2, 128, 1)},
		{"2x3", Scene(3, 2, 3)},
		{"black", Flat(16, 16, colorspace.RGB{})},
		{"white", Flat(128, 128, white)},
		{"large and flat", Flat(300, 260, colorspace.RGB{R: 255, B: 1})},
		{"large", Scene(4, 401, 267)},
		{"gray", Paint(64, 40, func(x, _ int) colorspace.RGB {
			return colorspace.RGB{R: uint8(4 * x), G: uint8(4 * x), B: uint8(4 * x)}
		})},
		{"checkered", Paint(33, 31, func(x, y int) colorspace.RGB { return [...]colorspace.RGB{{}, white}[(x+y)%2] })},
		{"half transparent", withAlpha(Scene(5, 50, 40), func(x, _ int) uint8 { return uint8(x / 25 * 255) })},
		{"translucent", withAlpha(Scene(6, 50, 40), func(x, y int) uint8 { return uint8(x + 5*y) })},
		{"one faint pixel", withAlpha(Scene(7, 20, 20), func(x, y int) uint8 { return uint8(max(0, 1-x-y)) })},
		{"transparent", withAlpha(Scene(8, 30, 20), func(int, int) uint8 { return 0 })},
	}
}
