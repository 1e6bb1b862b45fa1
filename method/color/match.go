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

// interval is a range of lightness or chroma, on OKLab's scale.
type interval struct{ low, high float64 }

var anything = interval{0, 1}

// region is a box in OKLCH. Outside it a match falls like a bell, to 1/e at the distances that softness gives.
type region struct {
	lightness, chroma interval
	// hue is in degrees. A width of 180 takes in all hues.
	hue, hueWidth float64
	softness      softness
	// base is the match however far away, and tail the part that fades slowly.
	base, tail float64
}

type softness struct{ lightness, duller, vivider, hue float64 }

// fullHueChroma is the chroma from which a difference in hue counts in full.
const fullHueChroma = 0.09

func (r region) box() kernel.ColorBox {
	// The bell is (1-d²)¹⁶, which is 1/e at about a quarter.
	slope := func(distance float64) kernel.Slope { return kernel.NewSlope(4 * distance) }
	level := func(value, scale float64) int16 { return int16(min(value*scale+0.5, 255)) }
	hueChroma := level(fullHueChroma, chromaScale)
	base, tail := q15(r.base), q15(r.tail)
	return kernel.ColorBox{
		Darkest: level(r.lightness.low, 255), Lightest: level(r.lightness.high, 255), Light: slope(255 * r.softness.lightness),
		Dullest: level(r.chroma.low, chromaScale), Vividest: level(r.chroma.high, chromaScale),
		Duller: slope(chromaScale * r.softness.duller), Vivider: slope(chromaScale * r.softness.vivider),
		Hue: int16(hueByte(r.hue)), HueWidth: level(r.hueWidth, 256.0/360), HueChroma: hueChroma,
		Turn: slope(r.softness.hue * 256 / 360 * float64(hueChroma)),
		Base: base, Tail: tail, Core: kernel.PaletteOne - base - tail,
	}
}

func q15(fraction float64) int16 { return int16(fraction * kernel.PaletteOne) }

// around matches a point in color space. As in CIE94, the more chroma a color
// has, the more that may differ. A looseness above 1 widens the match, but hardly in hue.
func around(c colorspace.RGB, looseness float64) matcher {
	return matcher{box: nearby(c.OKLab(), looseness).box()}
}

func nearby(lab colorspace.OKLab, looseness float64) region {
	l, chroma := lab.L, lab.Chroma()
	r := region{lightness: interval{l, l}, chroma: interval{chroma, chroma}, hue: hueOf(lab), tail: 0.08}
	r.softness = softness{
		// Near black, OKLab's steps are too fine to see.
		lightness: looseness * (0.11 + 0.15*chroma + 0.4*max(0, 0.3-l)),
		duller:    min(looseness*(0.012+0.35*chroma), 0.012+0.6*chroma),
		vivider:   looseness * (0.028 + 0.4*chroma),
		hue:       14 + 6*looseness,
	}
	if chroma < 0.01 {
		r.hueWidth = 180
	}
	return r
}

// paintLooseness is the greatest that any point has.
const paintLooseness = 1.4

// painted matches a color of a sketch. A strong paint is a symbol: pure green
// stands for any grass. So it matches all of its basic name, and near colors best.
func painted(c colorspace.RGB) matcher {
	lab := c.OKLab()
	r, name := nearby(lab, paintLooseness), lab.Name()
	if r.tail = 0.04; lab.Chroma() < 0.13 || lab.Memberships()[name] < 0.85 {
		return matcher{box: r.box()}
	}
	r.chroma.low, r.softness.duller = (lab.Chroma()+0.08)/2, 0.35*lab.Chroma()
	r.base, r.tail = 0.25, 0.35
	return matcher{box: r.box(), named: true, name: name}
}

var regionSoftness = softness{lightness: 0.07, duller: 0.025, vivider: 0.03, hue: 15}

// moodRegions are the colors that a mood stands for.
var moodRegions = map[query.Mood]region{
	query.BlackAndWhite: {lightness: anything, chroma: interval{0, 0.008}, hueWidth: 180, softness: softness{1, 1, 0.018, 1}},
	query.Pastel:        {lightness: interval{0.82, 1}, chroma: interval{0.045, 0.11}, hueWidth: 180, softness: regionSoftness},
	query.Colorful:      {lightness: anything, chroma: interval{0.12, 1}, hueWidth: 180, softness: softness{1, 0.04, 1, 1}},
	query.Warm:          {lightness: interval{0.45, 1}, chroma: interval{0.09, 1}, hue: 50, hueWidth: 42, softness: softness{0.2, 0.055, 1, 13}},
	query.Cool:          {lightness: interval{0.4, 1}, chroma: interval{0.07, 1}, hue: 225, hueWidth: 65, softness: softness{0.2, 0.045, 1, 22}},
	query.DarkColors:    {lightness: interval{0, 0.3}, chroma: anything, hueWidth: 180, softness: softness{0.13, 1, 1, 1}},
	query.LightColors:   {lightness: interval{0.85, 1}, chroma: anything, hueWidth: 180, softness: softness{0.13, 1, 1, 1}},
	query.VividColors:   {lightness: interval{0.45, 1}, chroma: interval{0.17, 1}, hueWidth: 180, softness: softness{0.15, 0.055, 1, 1}},
	query.MutedColors:   {lightness: interval{0.4, 0.8}, chroma: interval{0.025, 0.06}, hueWidth: 180, softness: softness{0.15, 0.018, 0.03, 1}},
}

// typical holds the good examples of each name. A brick is red, but a person who asks for red wants the rose first.
var typical = [colorspace.NameCount]region{
	colorspace.Red:    {lightness: interval{0.42, 0.68}, chroma: interval{0.15, 1}, hue: 26, hueWidth: 9},
	colorspace.Orange: {lightness: interval{0.66, 0.79}, chroma: interval{0.16, 1}, hue: 55, hueWidth: 12},
	colorspace.Yellow: {lightness: interval{0.86, 1}, chroma: interval{0.14, 1}, hue: 102, hueWidth: 8},
	colorspace.Green:  {lightness: interval{0.38, 0.9}, chroma: interval{0.09, 1}, hue: 145, hueWidth: 25},
	colorspace.Blue:   {lightness: interval{0.25, 0.85}, chroma: interval{0.08, 1}, hue: 248, hueWidth: 25},
	colorspace.Purple: {lightness: interval{0.35, 0.68}, chroma: interval{0.1, 1}, hue: 312, hueWidth: 14},
	colorspace.Pink:   {lightness: interval{0.66, 0.88}, chroma: interval{0.08, 1}, hue: 357, hueWidth: 11},
	colorspace.Brown:  {lightness: interval{0.28, 0.58}, chroma: interval{0.04, 1}, hue: 58, hueWidth: 22},
	colorspace.Black:  {lightness: interval{0, 0.24}, chroma: interval{0, 0.01}, hueWidth: 180},
	colorspace.Gray:   {lightness: interval{0.6, 0.75}, chroma: interval{0, 0.01}, hueWidth: 180},
	colorspace.White:  {lightness: interval{0.94, 1}, chroma: interval{0, 0.01}, hueWidth: 180},
}

// within matches a basic name. With graded, its typical colors match best; otherwise all match alike.
func within(b query.Basic, graded bool) matcher {
	usual, center := typical[b.Name], b.RGB().OKLab()
	r := usual
	// A name with a narrow range of hues, such as yellow, also fades sooner beyond it.
	r.softness = softness{0.12, 0.6 * max(usual.chroma.low, 0.01), 0.025, 10 + usual.hueWidth*0.7}
	if b.Tone == query.Plain {
		if r.base = 0.45; !graded {
			return matcher{box: everyColor, named: true, name: b.Name}
		}
		return matcher{box: r.box(), named: true, name: b.Name}
	}
	r.hueWidth = min(180, r.hueWidth+8)
	middle := b.Name.RGB().OKLab().L
	r.softness.lightness, r.tail, r.chroma.low = 0.06, 0.05, min(0.65*usual.chroma.low, center.Chroma())
	switch b.Tone {
	case query.Light:
		r.lightness = interval{min(center.L, middle+0.4*(1-middle)), 1}
	case query.Dark:
		r.lightness = interval{0, min(center.L+0.03, 0.85*middle)}
		if b.Name == colorspace.Orange {
			r.lightness.high = center.L // CSS's darkorange is lighter than most oranges
		}
	case query.Pale:
		r.lightness, r.chroma = interval{min(center.L, middle+0.4*(1-middle)), 1}, interval{min(0.055, r.chroma.low), max(0.01, min(0.1, 1.25*usual.chroma.low))}
		r.softness.duller = 0.022
	case query.Vivid:
		if usual.chroma.low > 0 {
			r.lightness.low, r.chroma.low = max(r.lightness.low, 0.45), min(usual.chroma.low+0.07, center.Chroma())
			r.softness.duller = 0.045
		}
	}
	if center.Name() != b.Name {
		// Light red is pink, and light black is gray: the name's own region has no such colors.
		return around(b.RGB(), 1.2)
	}
	return matcher{box: r.box(), named: true, name: b.Name}
}

func matcherOf(c query.Color, graded bool) matcher {
	switch c := c.(type) {
	case query.Basic:
		return within(c, graded)
	case query.Exact:
		return around(colorspace.RGB(c), 1.25)
	}
	r := moodRegions[c.(query.Mood)]
	r.tail = 0.02
	return matcher{box: r.box()}
}
