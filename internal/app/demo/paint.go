package demo

import (
	"math"

	"github.com/huedex/huedex/colorspace"
)

// paint has a color at each point: it is an ink, a vertical gradient or a field.
type paint interface{ at(point) ink }

// ink is an sRGB color and its opacity, each from 0 to 1.
type ink struct{ r, g, b, a float64 }

var (
	white = ink{1, 1, 1, 1}
	black = ink{0, 0, 0, 1}
)

func hex(rgb uint32) ink {
	return ink{float64(rgb>>16) / 255, float64(rgb>>8&255) / 255, float64(rgb&255) / 255, 1}
}

func (k ink) at(point) ink { return k }

func (k ink) mix(to ink, t float64) ink {
	return ink{lerp(k.r, to.r, t), lerp(k.g, to.g, t), lerp(k.b, to.b, t), lerp(k.a, to.a, t)}
}

func (k ink) lighter(t float64) ink { return k.mix(white, t) }

// darker deepens the color too, where mixing in black would make it muddy.
func (k ink) darker(t float64) ink {
	return k.mix(ink{k.r * k.r / 4, k.g * k.g / 4, k.b * k.b / 3, k.a}, t)
}

func (k ink) faded(opacity float64) ink { return ink{k.r, k.g, k.b, k.a * opacity} }

// shifted turns the hue by an angle in radians.
func (k ink) shifted(angle float64) ink {
	lab := colorspace.RGB{R: uint8(255 * k.r), G: uint8(255 * k.g), B: uint8(255 * k.b)}.OKLab()
	chroma := point{lab.A, lab.B}.rotated(angle)
	rgb := colorspace.OKLab{L: lab.L, A: chroma.x, B: chroma.y}.RGB()
	return ink{float64(rgb.R) / 255, float64(rgb.G) / 255, float64(rgb.B) / 255, 1}
}

// gradient is a series of evenly spaced colors.
type gradient []ink

// along returns the color at t, which runs from 0 at the first color to 1 at the last.
func (g gradient) along(t float64) ink {
	if t <= 0 {
		return g[0]
	}
	if t >= 1 {
		return g[len(g)-1]
	}
	position := t * float64(len(g)-1)
	before := int(position)
	return g[before].mix(g[before+1], position-float64(before))
}

// vertical is a gradient between two heights.
type vertical struct {
	top, bottom float64
	colors      gradient
}

func (v vertical) at(p point) ink { return v.colors.along((p.y - v.top) / (v.bottom - v.top)) }

// field is the only paint that changes along a row of pixels, and so the slowest.
type field func(point) ink

func (f field) at(p point) ink { return f(p) }

func horizontal(left, right float64, colors gradient) field {
	return func(p point) ink { return colors.along((p.x - left) / (right - left)) }
}

// radial runs from the origin out to a distance of 1.
func radial(colors gradient) field {
	return func(p point) ink { return colors.along(math.Sqrt(p.x*p.x + p.y*p.y)) }
}

func lerp(a, b, t float64) float64 { return a + (b-a)*t }
