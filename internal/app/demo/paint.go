package demo

import (
	"image/color"
	"math"

	"github.com/huedex/huedex/colorspace"
)

// ink is an sRGB color and its opacity, each from 0 to 1.
type ink struct{ r, g, b, a float64 }

var (
	white = ink{1, 1, 1, 1}
	black = ink{0, 0, 0, 1}
)

func hex(rgb uint32) ink {
	return ink{float64(rgb>>16) / 255, float64(rgb>>8&255) / 255, float64(rgb&255) / 255, 1}
}

func inks(rgbs ...uint32) []ink {
	all := make([]ink, len(rgbs))
	for i, rgb := range rgbs {
		all[i] = hex(rgb)
	}
	return all
}

// turned shifts the hue by some degrees.
func (k ink) turned(degrees float64) ink {
	p := k.premultiplied()
	lab := colorspace.RGB{R: p.R, G: p.G, B: p.B}.OKLab()
	ab := point{lab.A, lab.B}.rotated(degrees * math.Pi / 180)
	rgb := colorspace.OKLab{L: lab.L, A: ab.x, B: ab.y}.RGB()
	return ink{float64(rgb.R) / 255, float64(rgb.G) / 255, float64(rgb.B) / 255, 1}
}

func (k ink) mix(other ink, t float64) ink {
	return ink{lerp(k.r, other.r, t), lerp(k.g, other.g, t), lerp(k.b, other.b, t), lerp(k.a, other.a, t)}
}

func (k ink) lighter(t float64) ink { return k.mix(white, t) }

// darker deepens the color too, where mixing in black would make it muddy.
func (k ink) darker(t float64) ink {
	return k.mix(ink{k.r * k.r / 4, k.g * k.g / 4, k.b * k.b / 3, k.a}, t)
}

func (k ink) faded(opacity float64) ink { return ink{k.r, k.g, k.b, k.a * opacity} }

func (k ink) premultiplied() color.RGBA {
	a := 255 * k.a
	return color.RGBA{uint8(k.r*a + 0.5), uint8(k.g*a + 0.5), uint8(k.b*a + 0.5), uint8(a + 0.5)}
}

// blend returns the color at t, from 0 to 1, along evenly spaced stops.
func blend(stops []ink, t float64) ink {
	at := clamp(t) * float64(len(stops)-1)
	return stops[int(at)].mix(stops[min(int(at)+1, len(stops)-1)], at-math.Floor(at))
}

// paint gives the colors of a run of pixels that starts at x, y.
type paint interface {
	span(x, y int, colors []color.RGBA)
}

func (k ink) span(_, _ int, colors []color.RGBA) { repeat(colors, k.premultiplied()) }

func repeat(colors []color.RGBA, c color.RGBA) {
	for i := range colors {
		colors[i] = c
	}
}

// gradient runs from its origin along an axis or, if it is radial, out to an ellipse.
type gradient struct {
	ramp          [256]color.RGBA
	origin, scale point
	radial        bool
}

func newGradient(origin, scale point, radial bool, stops []ink) *gradient {
	g := &gradient{origin: origin, scale: scale.times(255), radial: radial}
	for i := range g.ramp {
		g.ramp[i] = blend(stops, float64(i)/255).premultiplied()
	}
	return g
}

func linear(from, to point, stops ...ink) paint {
	axis := to.minus(from)
	return newGradient(from, axis.times(1/(axis.x*axis.x+axis.y*axis.y)), false, stops)
}

func vertical(top, bottom float64, stops ...ink) paint {
	return linear(point{0, top}, point{0, bottom}, stops...)
}

func radial(center point, rx, ry float64, stops ...ink) paint {
	return newGradient(center, point{1 / rx, 1 / ry}, true, stops)
}

func (g *gradient) span(x, y int, colors []color.RGBA) {
	u, v := (float64(x)-g.origin.x)*g.scale.x, (float64(y)-g.origin.y)*g.scale.y
	if g.scale.x == 0 {
		repeat(colors, g.ramp[max(0, min(255, int(v)))])
		return
	}
	for i := range colors {
		t := u + v
		if g.radial {
			t = math.Sqrt(u*u + v*v)
		}
		colors[i] = g.ramp[max(0, min(255, int(t)))]
		u += g.scale.x
	}
}

// haze is a soft field of color, worked out on a coarse grid and interpolated.
type haze struct {
	columns int
	grid    []color.RGBA
}

const hazeCell = 4

func newHaze(width, height float64, at func(x, y float64) ink) paint {
	h := &haze{columns: int(width)/hazeCell + 2}
	h.grid = make([]color.RGBA, h.columns*(int(height)/hazeCell+2))
	for i := range h.grid {
		h.grid[i] = at(float64(i%h.columns*hazeCell), float64(i/h.columns*hazeCell)).premultiplied()
	}
	return h
}

func (h *haze) span(x, y int, colors []color.RGBA) {
	above, below := h.grid[y/hazeCell*h.columns:], h.grid[(y/hazeCell+1)*h.columns:]
	down := uint64(y % hazeCell)
	column := func(i int) uint64 { return widen(above[i])*(hazeCell-down) + widen(below[i])*down }
	var left, right uint64
	for i := range colors {
		across := uint64(x+i) % hazeCell
		if i == 0 || across == 0 {
			left, right = column((x+i)/hazeCell), column((x+i)/hazeCell+1)
		}
		colors[i] = narrow((left*(hazeCell-across) + right*across) / (hazeCell * hazeCell))
	}
}

// widen gives each channel 16 bits of one word, so that one multiplication scales all four.
func widen(c color.RGBA) uint64 {
	return uint64(c.R) | uint64(c.G)<<16 | uint64(c.B)<<32 | uint64(c.A)<<48
}

func narrow(w uint64) color.RGBA {
	return color.RGBA{uint8(w), uint8(w >> 16), uint8(w >> 32), uint8(w >> 48)}
}

func lerp(a, b, t float64) float64 { return a + (b-a)*t }

func clamp(t float64) float64 {
	switch {
	case t < 0:
		return 0
	case t > 1:
		return 1
	}
	return t
}

func smoothstep(from, to, x float64) float64 {
	t := clamp((x - from) / (to - from))
	return t * t * (3 - 2*t)
}
