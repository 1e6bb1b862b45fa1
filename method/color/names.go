package color

import (
	"math"
	"strings"
	"sync"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/query"
)

// familiarName is a finer name that most people know, with the colors that it is given to.
type familiarName struct {
	text string
	// surveyed is how people name flat colors, and photographed how things of that color look.
	surveyed, photographed region
	// popularity grows slowly with the share of people who choose it for its typical color.
	popularity float64
}

// familiar has each name, and the basic names that a color of that name may fall under.
var familiar = []string{
	"beige: white yellow brown gray orange", "charcoal: gray", "coral: red orange pink", "cream: white yellow",
	"cyan: blue", "dark brown: brown", "dark green: green", "gold: yellow orange", "khaki: brown green yellow",
	"lavender: purple", "light blue: blue", "magenta: pink purple", "maroon: red brown", "mauve: pink purple",
	"mint: green", "mustard: yellow", "navy: blue", "off white: white", "olive: green brown", "peach: orange pink",
	"rust: orange brown red", "sage: green", "salmon: pink red orange", "slate: gray blue", "tan: brown orange",
	"taupe: brown gray", "teal: blue green", "terracotta: orange red brown", "turquoise: blue green",
}

// familiarNames are by basic name.
var familiarNames = sync.OnceValue(func() (all [colorspace.NameCount][]familiarName) {
	for _, entry := range familiar {
		text, basics, _ := strings.Cut(entry, ": ")
		name, _ := colorspace.FinerNamed(text)
		use := name.Use(name.RGB().OKLab().Polar())
		known := familiarName{text, name.Region(), finerRegion(name), math.Pow(use, 0.25)}
		for basic := range colorspace.Name(colorspace.NameCount) {
			if strings.Contains(basics, basic.String()) {
				all[basic] = append(all[basic], known)
			}
		}
	}
	return all
})

// nameOf is a familiar name if the color is well inside its region, and otherwise its basic name with a tone.
func nameOf(c colorspace.RGB, basic colorspace.Name) string {
	const inside, wellInside = 0.45, 0.62
	polar := c.OKLab().Polar()
	var name string
	best := 0.0
	candidates := familiarNames()[basic]
	for i := range candidates {
		surveyed := candidates[i].surveyed.Match(polar)
		if surveyed < inside {
			continue
		}
		photographed := candidates[i].photographed.Match(polar)
		match := (surveyed + photographed) / 2
		if photographed >= inside && match >= wellInside && match*candidates[i].popularity > best {
			name = candidates[i].text
			best = match * candidates[i].popularity
		}
	}
	if name == "" || polar.Chroma < 0.012 {
		return withToneOf(polar, basic).String()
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
