package color

import (
	"math"
	"sync"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/query"
)

// familiarName is a finer name that most people know, with the colors that it is given to.
type familiarName struct {
	text string
	// surveyed is how people name flat colors, and photographed how things of that color look.
	surveyed, photographed region
	// use is the share of people who choose it for its typical color.
	use float64
}

var familiarNames = sync.OnceValue(func() (all []familiarName) {
	for _, text := range []string{
		"beige", "charcoal", "coral", "cream", "cyan", "gold", "khaki", "lavender", "magenta", "maroon", "mauve",
		"mint", "mustard", "navy", "olive", "peach", "rust", "sage", "salmon", "slate", "tan", "taupe", "teal",
		"terracotta", "turquoise", "off white", "dark green", "dark brown", "light blue",
	} {
		name, _ := colorspace.FinerNamed(text)
		all = append(all, familiarName{text, name.Region(), finerRegion(name), name.Use(name.RGB().OKLab().Polar())})
	}
	return all
})

// nameOf is a familiar name if the color is well inside its region, and otherwise its basic name with a tone.
func nameOf(c colorspace.RGB, basic colorspace.Name) string {
	const wellInside = 0.62
	polar := c.OKLab().Polar()
	name := withToneOf(polar, basic).String()
	if polar.Chroma < 0.012 || basic == colorspace.Black {
		return name
	}
	best := 0.0
	for i := range familiarNames() {
		familiar := &familiarNames()[i]
		photographed := familiar.photographed.Match(polar)
		surveyed := familiar.surveyed.Match(polar)
		match := (surveyed + photographed) / 2
		preference := match * math.Sqrt(math.Sqrt(familiar.use))
		if match > wellInside && min(surveyed, photographed) > 0.5 && preference > best {
			name = familiar.text
			best = preference
		}
	}
	return name
}

// withToneOf adds to a basic name how a color differs from the name's typical ones.
func withToneOf(c colorspace.Polar, name colorspace.Name) query.Basic {
	usual := typical[name]
	middle := name.RGB().OKLab().L
	basic := query.Basic{Name: name}
	switch {
	case name == colorspace.Black || name == colorspace.White:
	case c.Lightness < min(usual.Lightness.Low+0.1, middle-0.15):
		basic.Tone = query.Dark
	case c.Lightness > 0.7 && c.Chroma < 0.6*usual.Chroma.Low:
		basic.Tone = query.Pale
	case c.Lightness > min(usual.Lightness.High+0.03, middle+0.19) && c.Chroma < 0.18:
		basic.Tone = query.Light
	}
	return basic
}
