package query

import (
	"math"

	"github.com/huedex/huedex/colorspace"
)

// modifier is a word that changes the color after it, such as dark or dusty.
type modifier uint8

// The first modifiers are the tones, which narrow a basic name to a smaller region.
const (
	unchanged = modifier(Plain)
	lighter   = modifier(Light)
	darker    = modifier(Dark)
	paler     = modifier(Pale)
	vivider   = modifier(Vivid)
	muted     = modifier(Muted)
)

// The others move a point.
const (
	deep = muted + 1 + iota
	dusty
	burnt
	neon
	warmer
	cooler
	off
	earthy
)

func (m modifier) isTone() bool { return lighter <= m && m <= muted }

func (m modifier) String() string {
	if m <= muted {
		return Tone(m).String()
	}
	return [...]string{"deep", "dusty", "burnt", "neon", "warm", "cool", "off", "earthy"}[m-deep]
}

// The OKLCH hues of fire and ice.
const (
	warmestHue = 60
	coolestHue = 245
)

// move returns a color as the modifier changes it.
func (m modifier) move(color colorspace.RGB) colorspace.RGB {
	c := color.OKLab().Polar()
	lighten := func(target, part float64) { c.Lightness += part * (target - c.Lightness) }
	switch m {
	case unchanged:
		return color
	case lighter:
		lighten(1, 0.5)
		c.Chroma *= 0.75
	case darker:
		lighten(0, 0.3)
		c.Chroma *= 0.8
	case paler:
		lighten(1, 0.65)
		c.Chroma = min(0.5*c.Chroma, 0.06)
	case vivider:
		lighten(max(c.Lightness, 0.7), 0.5)
		c.Chroma *= 2
	case muted:
		c.Chroma = min(0.55*c.Chroma, 0.07)
	case deep:
		lighten(0, 0.25)
		c.Chroma *= 1.1
	case dusty:
		lighten(0.66, 0.4)
		c.Chroma = min(0.55*c.Chroma, 0.08)
	case burnt:
		lighten(0, 0.18)
		c = turn(c, warmestHue, 10)
		c.Chroma *= 0.85
	case neon:
		lighten(max(c.Lightness, 0.8), 0.6)
		c.Chroma *= 3
	case warmer:
		c = turn(c, warmestHue, 14)
	case cooler:
		c = turn(c, coolestHue, 14)
	case off:
		lighten(0.6, 0.2)
		c.Chroma *= 0.65
	case earthy:
		lighten(0.5, 0.6)
		c = turn(c, warmestHue, 18)
		c.Chroma = min(0.8*c.Chroma, 0.09)
	}
	return colorspace.RGB(inGamut(c))
}

// turn moves a hue some degrees toward another. A gray takes on a little of that hue.
func turn(c colorspace.Polar, toward, degrees float64) colorspace.Polar {
	if c.Chroma < leastChroma {
		return colorspace.Polar{Lightness: min(max(c.Lightness, 0.2), 0.97), Chroma: leastChroma, Hue: toward}
	}
	c.Hue += min(max(math.Remainder(toward-c.Hue, 360), -degrees), degrees)
	return c
}

// apply returns the modified color, and false for one that cannot be modified, such as a mood.
// A point gets the name given.
func (m modifier) apply(c Color, name string) (Color, bool) {
	basic, isBasic := c.(Basic)
	typical, isOne := Typical(c)
	switch palette, isPalette := c.(Palette); {
	case m == unchanged:
		return c, isOne || isPalette
	case isPalette:
		palette.Name = m.String() + " " + palette.Name
		for i, member := range palette.Colors {
			palette.Colors[i] = m.move(member)
		}
		return palette, true
	case isBasic && basic.Tone == Plain && m.isTone():
		return Basic{basic.Name, Tone(m)}, true
	case !isOne:
		return nil, false
	}
	if known, ok := builtinColor(m.String() + " " + c.String()); ok {
		return known, true
	}
	return Named{name, Exact(m.move(typical))}, true
}

// blend moves a color some part of the way toward another.
func blend(main, other Color, part float64) Exact {
	from, _ := Typical(main)
	to, _ := Typical(other)
	a, b := from.OKLab(), to.OKLab()
	mix := func(a, b float64) float64 { return a + part*(b-a) }
	return Exact(colorspace.OKLab{L: mix(a.L, b.L), A: mix(a.A, b.A), B: mix(a.B, b.B)}.RGB())
}
