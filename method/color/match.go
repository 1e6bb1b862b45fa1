package color

import (
	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/method/color/internal/kernel"
	"github.com/huedex/huedex/query"
)

// matcher says how well a swatch answers a wanted color, from 0 to 1 in Q15.
type matcher struct {
	box kernel.ColorBox
	// named scales the match by the swatch's membership in name.
	named bool
	name  colorspace.Name
	// compact says that the best matches lie around one color, the middle of the box.
	compact bool
}

func (m *matcher) match(d *descriptor, slot int) int16 {
	first, second := d.plane(firstNamePlane)[slot], d.plane(secondNamePlane)[slot]
	if m.named && first>>4 != uint8(m.name) && second>>4 != uint8(m.name) {
		return 0
	}
	match := m.box.Match(d.plane(lightnessPlane)[slot], d.plane(chromaPlane)[slot], d.plane(huePlane)[slot])
	if m.named {
		return kernel.NameMatch(match, first, second, uint8(m.name))
	}
	return match
}

// everyColor is the box that matches all colors in full.
var everyColor = kernel.ColorBox{Base: kernel.PaletteOne}

type region = colorspace.Region

func between(low, high float64) colorspace.Interval { return colorspace.Interval{Low: low, High: high} }

func softness(lightness, duller, vivider, hue float64) colorspace.Softness {
	return colorspace.Softness{Lightness: lightness, Duller: duller, Vivider: vivider, Hue: hue}
}

// anyHue is the width of an arc that takes in all hues.
const anyHue = 180

// boxOf is a region in the integers that the kernels use.
func boxOf(r region) kernel.ColorBox {
	slope := func(softness float64) kernel.Slope { return kernel.NewSlope(colorspace.BellReach * softness) }
	level := func(value, scale float64) int16 { return int16(min(value*scale+0.5, 255)) }
	hueChroma := level(colorspace.FullHueChroma, chromaScale)
	base, tail := q15(r.Base), q15(r.Tail)
	return kernel.ColorBox{
		Darkest:   level(r.Lightness.Low, 255),
		Lightest:  level(r.Lightness.High, 255),
		Light:     slope(255 * r.Softness.Lightness),
		Dullest:   level(r.Chroma.Low, chromaScale),
		Vividest:  level(r.Chroma.High, chromaScale),
		Duller:    slope(chromaScale * r.Softness.Duller),
		Vivider:   slope(chromaScale * r.Softness.Vivider),
		Hue:       int16(hueByte(r.Hue)),
		HueWidth:  level(r.HueWidth, 256.0/360),
		HueChroma: hueChroma,
		Turn:      slope(r.Softness.Hue * 256 / 360 * float64(hueChroma)),
		Base:      base,
		Tail:      tail,
		Core:      kernel.PaletteOne - base - tail,
	}
}

func q15(fraction float64) int16 { return int16(fraction * kernel.PaletteOne) }

// matcherOf matches a color of a query. With graded, a basic name's typical colors match best.
func matcherOf(c query.Color, graded bool) matcher {
	switch c := c.(type) {
	case query.Basic:
		if name, surveyed := finerNameOf(c); surveyed {
			return finerMatcher(name)
		}
		return basicMatcher(c, graded)
	case query.Finer:
		return finerMatcher(c.Name)
	case query.Exact:
		return around(colorspace.RGB(c), typedLooseness)
	case query.Named:
		return matcherOf(c.Color, graded)
	}
	r := moodRegions[c.(query.Mood)]
	r.Tail = 0.02
	return matcher{box: boxOf(r)}
}

// around matches a point in color space. As in CIE94, the more chroma a color
// has, the more that may differ. A looseness above 1 widens the match, but hardly in hue.
func around(c colorspace.RGB, looseness float64) matcher {
	return matcher{box: boxOf(nearby(c.OKLab(), looseness)), compact: true}
}

func nearby(lab colorspace.OKLab, looseness float64) region {
	c := lab.Polar()
	r := region{
		Lightness: between(c.Lightness, c.Lightness),
		Chroma:    between(c.Chroma, c.Chroma),
		Hue:       c.Hue,
		Tail:      0.08,
		Softness: colorspace.Softness{
			// Near black, OKLab's steps are too fine to see.
			Lightness: looseness * (0.11 + 0.15*c.Chroma + 0.4*max(0, 0.3-c.Lightness)),
			Duller:    min(looseness*(0.012+0.35*c.Chroma), 0.012+0.6*c.Chroma),
			Vivider:   looseness * (0.028 + 0.4*c.Chroma),
			Hue:       14 + 6*looseness,
		},
	}
	if c.Chroma < 0.01 {
		r.HueWidth = anyHue
	}
	return r
}

// The looseness of a point depends on where it comes from.
const (
	exampleLooseness = 1
	typedLooseness   = 1.25
	// paintLooseness is the greatest that any point has.
	paintLooseness = 1.4
)

// painted matches a color of a sketch. A strong paint is a symbol: pure green
// stands for any grass. So it matches all of its basic name, and near colors best.
func painted(c colorspace.RGB) matcher {
	lab := c.OKLab()
	name := lab.Name()
	r := nearby(lab, paintLooseness)
	r.Tail = 0.04
	if lab.Chroma() < 0.13 || lab.Memberships()[name] < 0.85 {
		return matcher{box: boxOf(r)}
	}
	r.Chroma.Low = (lab.Chroma() + 0.08) / 2
	r.Softness.Duller = 0.35 * lab.Chroma()
	r.Base = 0.25
	r.Tail = 0.35
	return matcher{box: boxOf(r), named: true, name: name}
}

// moodRegions are the colors that a mood stands for.
var moodRegions = map[query.Mood]region{
	query.BlackAndWhite: {
		Lightness: between(0, 1), Chroma: between(0, 0.008), HueWidth: anyHue,
		Softness: softness(1, 1, 0.018, 1),
	},
	query.Pastel: {
		Lightness: between(0.82, 1), Chroma: between(0.045, 0.11), HueWidth: anyHue,
		Softness: softness(0.07, 0.025, 0.03, 15),
	},
	query.Colorful: {
		Lightness: between(0, 1), Chroma: between(0.12, 1), HueWidth: anyHue,
		Softness: softness(1, 0.04, 1, 1),
	},
	query.Warm: {
		Lightness: between(0.45, 1), Chroma: between(0.09, 1), Hue: 50, HueWidth: 42,
		Softness: softness(0.2, 0.055, 1, 13),
	},
	query.Cool: {
		Lightness: between(0.4, 1), Chroma: between(0.07, 1), Hue: 225, HueWidth: 65,
		Softness: softness(0.2, 0.045, 1, 22),
	},
	query.DarkColors: {
		Lightness: between(0, 0.3), Chroma: between(0, 1), HueWidth: anyHue,
		Softness: softness(0.13, 1, 1, 1),
	},
	query.LightColors: {
		Lightness: between(0.85, 1), Chroma: between(0, 1), HueWidth: anyHue,
		Softness: softness(0.13, 1, 1, 1),
	},
	query.VividColors: {
		Lightness: between(0.45, 1), Chroma: between(0.17, 1), HueWidth: anyHue,
		Softness: softness(0.15, 0.055, 1, 1),
	},
	query.MutedColors: {
		Lightness: between(0.4, 0.8), Chroma: between(0.025, 0.06), HueWidth: anyHue,
		Softness: softness(0.15, 0.018, 0.03, 1),
	},
}

// typical holds the good examples of each name. A brick is red, but a person who asks
// for red wants the rose first.
var typical = [colorspace.NameCount]region{
	colorspace.Red:    {Lightness: between(0.42, 0.68), Chroma: between(0.15, 1), Hue: 26, HueWidth: 9},
	colorspace.Orange: {Lightness: between(0.66, 0.79), Chroma: between(0.16, 1), Hue: 55, HueWidth: 12},
	colorspace.Yellow: {Lightness: between(0.86, 1), Chroma: between(0.14, 1), Hue: 102, HueWidth: 8},
	colorspace.Green:  {Lightness: between(0.38, 0.9), Chroma: between(0.09, 1), Hue: 145, HueWidth: 25},
	colorspace.Blue:   {Lightness: between(0.25, 0.85), Chroma: between(0.08, 1), Hue: 248, HueWidth: 25},
	colorspace.Purple: {Lightness: between(0.35, 0.68), Chroma: between(0.1, 1), Hue: 312, HueWidth: 14},
	colorspace.Pink:   {Lightness: between(0.66, 0.88), Chroma: between(0.08, 1), Hue: 357, HueWidth: 11},
	colorspace.Brown:  {Lightness: between(0.28, 0.58), Chroma: between(0.04, 1), Hue: 58, HueWidth: 22},
	colorspace.Black:  {Lightness: between(0, 0.24), Chroma: between(0, 0.01), HueWidth: anyHue},
	colorspace.Gray:   {Lightness: between(0.6, 0.75), Chroma: between(0, 0.01), HueWidth: anyHue},
	colorspace.White:  {Lightness: between(0.94, 1), Chroma: between(0, 0.01), HueWidth: anyHue},
}

// basicMatcher matches a basic name. With graded, its typical colors match best; otherwise all match alike.
func basicMatcher(b query.Basic, graded bool) matcher {
	r := typical[b.Name]
	// A name with a narrow range of hues, such as yellow, also fades sooner beyond it.
	r.Softness = softness(0.12, 0.6*max(r.Chroma.Low, 0.01), 0.025, 10+r.HueWidth*0.7)
	switch {
	case b.Tone == query.Plain && !graded:
		return matcher{box: everyColor, named: true, name: b.Name}
	case b.Tone == query.Plain:
		r.Base = 0.65
		if r.HueWidth == anyHue {
			// The memberships of black, gray and white already say how typical a shade is.
			r.Base = 0.9
		}
	case b.RGB().OKLab().Name() != b.Name:
		// Light red is pink, and light black is gray: the name's own region has no such colors.
		return around(b.RGB(), 1.2)
	default:
		r = withTone(r, b)
	}
	return matcher{box: boxOf(r), named: true, name: b.Name}
}

// withTone narrows the region of a basic name to its light, dark, pale, muted or vivid part.
func withTone(r region, b query.Basic) region {
	center := b.RGB().OKLab()
	middle := b.Name.RGB().OKLab().L
	usualChroma := r.Chroma.Low
	light := between(min(center.L, middle+0.4*(1-middle)), 1)

	r.HueWidth = min(anyHue, r.HueWidth+8)
	r.Softness.Lightness = 0.06
	r.Tail = 0.05
	r.Chroma.Low = min(0.65*usualChroma, center.Chroma())
	switch b.Tone {
	case query.Light:
		r.Lightness = light
	case query.Dark:
		r.Lightness = between(0, min(center.L+0.03, 0.85*middle))
	case query.Pale:
		r.Lightness = light
		r.Chroma = between(min(0.055, r.Chroma.Low), max(0.01, min(0.1, 1.25*usualChroma)))
		r.Softness.Duller = 0.022
	case query.Muted:
		r.Lightness = between(min(r.Lightness.Low, 0.4), max(r.Lightness.High, 0.8))
		r.Chroma = between(min(0.03, usualChroma), max(0.01, center.Chroma()))
		r.Softness.Duller = 0.015
	case query.Vivid:
		if usualChroma > 0 {
			r.Lightness.Low = max(r.Lightness.Low, 0.45)
			r.Chroma.Low = min(usualChroma+0.07, center.Chroma())
			r.Softness.Duller = 0.045
		}
	}
	return r
}
