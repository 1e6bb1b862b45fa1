package chart

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method/internal/layout"
)

const letterWidth, lineHeight = 8, 16

// write puts lines of text below and to the right of a point.
func write(dst *image.RGBA, at image.Point, ink color.Color, lines ...string) {
	const ascent = 12
	pen := font.Drawer{Dst: dst, Src: image.NewUniform(ink), Face: inconsolata.Regular8x16}
	for i, line := range lines {
		pen.Dot = fixed.P(at.X, at.Y+ascent+i*lineHeight)
		pen.DrawString(line)
	}
}

// ring marks the points that are one spread from the barycenter. Positions are
// in the unit square, so on a picture that is not square it is an ellipse.
func ring(dst *image.RGBA, at image.Rectangle, e layout.Entry, c colorspace.RGB) {
	x, y := barycenter(at, e)
	radiusX, radiusY := e.Spread*float64(at.Dx()), e.Spread*float64(at.Dy())
	half := 0.6 + float64(max(at.Dx(), at.Dy()))/wholeSide*1.4
	for _, stroke := range []struct {
		half float64
		ink  color.Color
	}{{half + 1, contrasting(c)}, {half, opaque(c)}} {
		fill(dst, at, stroke.ink,
			ellipse{x, y, radiusX + stroke.half, radiusY + stroke.half},
			// A negative radius runs the other way around, which cuts a hole.
			ellipse{x, y, -max(radiusX-stroke.half, 0), max(radiusY-stroke.half, 0)})
	}
}

// dot marks the barycenter, with a number if one is given.
func dot(dst *image.RGBA, at image.Rectangle, e layout.Entry, c colorspace.RGB, number string) {
	radius := 3.5
	if number != "" {
		radius = 11
	}
	x, y := barycenter(at, e)
	around := at.Inset(-margin).Intersect(dst.Rect)
	fill(dst, around, contrasting(c), ellipse{x, y, radius + 1.5, radius + 1.5})
	fill(dst, around, opaque(c), ellipse{x, y, radius, radius})
	write(dst, image.Pt(int(x+0.5)-len(number)*letterWidth/2, int(y+0.5)-lineHeight/2), contrasting(c), number)
}

func barycenter(at image.Rectangle, e layout.Entry) (x, y float64) {
	return float64(at.Min.X) + e.X*float64(at.Dx()), float64(at.Min.Y) + e.Y*float64(at.Dy())
}

type ellipse struct{ x, y, radiusX, radiusY float64 }

func fill(dst *image.RGBA, clip image.Rectangle, ink color.Color, outlines ...ellipse) {
	const corners = 96
	path := vector.NewRasterizer(clip.Dx(), clip.Dy())
	for _, e := range outlines {
		step := path.MoveTo
		for i := range corners {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / corners)
			step(float32(e.x+e.radiusX*cos)-float32(clip.Min.X), float32(e.y+e.radiusY*sin)-float32(clip.Min.Y))
			step = path.LineTo
		}
		path.ClosePath()
	}
	path.Draw(dst, clip, image.NewUniform(ink), image.Point{})
}

func isLight(c colorspace.RGB) bool { return c.OKLab().L > 0.62 }

func contrasting(c colorspace.RGB) color.Color {
	if isLight(c) {
		return color.Black
	}
	return color.White
}

func opaque(c colorspace.RGB) color.RGBA { return color.RGBA{R: c.R, G: c.G, B: c.B, A: 255} }
