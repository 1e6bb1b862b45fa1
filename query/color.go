package query

import (
	"math"
	"strconv"

	"golang.org/x/image/colornames"

	"github.com/huedex/huedex/colorspace"
)

// Color is what a part looks for: a [Basic], a [Finer], an [Exact], a [Within] or a [Mood].
type Color interface {
	String() string
	isColor()
}

func (Basic) isColor()  {}
func (Exact) isColor()  {}
func (Mood) isColor()   {}
func (Finer) isColor()  {}
func (Within) isColor() {}

// validColor also refuses pointers to colors, which have the same methods.
func validColor(c Color) bool {
	switch c := c.(type) {
	case Basic:
		return c.Name < colorspace.NameCount && c.Tone <= Vivid
	case Mood:
		return int(c) < len(moodWords)
	case Finer:
		return int(c.Name) < colorspace.FinerCount
	case Within:
		return c.Difference > 0 && c.Difference <= MaxDifference
	}
	_, exact := c.(Exact)
	return exact
}

// Typical returns one color that stands for c. A mood has none.
func Typical(c Color) (colorspace.RGB, bool) {
	switch c := c.(type) {
	case Basic:
		return c.RGB(), true
	case Finer:
		return c.Name.RGB(), true
	case Exact:
		return colorspace.RGB(c), true
	case Within:
		return c.Color, true
	}
	return colorspace.RGB{}, false
}

// Finer is a common name beyond the basic ones, such as navy. It stands for a region of color space.
type Finer struct{ Name colorspace.FinerName }

func (f Finer) String() string { return f.Name.String() }

// MaxDifference is the largest Difference of a [Within].
const MaxDifference = 50

// Within is every color whose CIEDE2000 difference from Color is at most Difference.
// It is a filter: its amount is AtLeast, AtMost or None. AtLeast with no share asks for any of it.
type Within struct {
	Color      colorspace.RGB
	Difference float64
}

func (w Within) String() string {
	return w.Color.Hex() + " within " + strconv.FormatFloat(w.Difference, 'f', -1, 64)
}

// blend moves a color a third of the way toward a hint.
func blend(main, hint colorspace.RGB) Exact {
	a, b := main.OKLab(), hint.OKLab()
	return Exact(colorspace.OKLab{L: (2*a.L + b.L) / 3, A: (2*a.A + b.A) / 3, B: (2*a.B + b.B) / 3}.RGB())
}

// Basic is a basic name, which stands for a region of color space: blue is navy and sky too.
type Basic struct {
	Name colorspace.Name
	Tone Tone
}

func (b Basic) String() string {
	if b.Tone == Plain {
		return b.Name.String()
	}
	return b.Tone.String() + " " + b.Name.String()
}

// RGB is a typical color of the region. Where CSS has the name with its tone,
// that is the color, except for darkgray, which is lighter than gray.
func (b Basic) RGB() colorspace.RGB {
	if c, ok := colornames.Map[b.Tone.String()+b.Name.String()]; ok && b.Tone != Plain && b != (Basic{colorspace.Gray, Dark}) {
		return colorspace.RGB{R: c.R, G: c.G, B: c.B}
	}
	return b.Tone.apply(b.Name.RGB())
}

// Exact is a point in color space. Colors match it by how close they look.
type Exact colorspace.RGB

// String is the color's name if it has one, and otherwise its hex value.
func (e Exact) String() string {
	if name, ok := pointNames()[e]; ok {
		return name
	}
	return colorspace.RGB(e).Hex()
}

// Mood is a family of colors, or a quality of the whole palette.
type Mood uint8

// The moods.
const (
	// BlackAndWhite is a colorless photo, or an evenly tinted one.
	BlackAndWhite Mood = iota
	Pastel
	// Colorful is many strong hues.
	Colorful
	Warm
	Cool
	DarkColors
	LightColors
	VividColors
	MutedColors
)

var moodWords = [...]string{"black and white", "pastel", "colorful", "warm", "cool", "dark", "light", "vivid", "muted"}

func (m Mood) String() string { return moodWords[m] }

// Tone narrows a basic name.
type Tone uint8

// The tones.
const (
	Plain Tone = iota
	Light
	Dark
	Pale
	Vivid
)

func (t Tone) String() string { return [...]string{"", "light", "dark", "pale", "vivid"}[t] }

// apply moves a color toward the tone, keeping its hue.
func (t Tone) apply(c colorspace.RGB) colorspace.RGB {
	lab := c.OKLab()
	lightness, chroma := lab.L, lab.Chroma()
	switch t {
	case Plain:
		return c
	case Light:
		lightness, chroma = lightness+0.5*(1-lightness), 0.75*chroma
	case Dark:
		lightness, chroma = 0.7*lightness, 0.8*chroma
	case Pale:
		lightness, chroma = lightness+0.65*(1-lightness), min(0.5*chroma, 0.06)
	case Vivid:
		lightness, chroma = max(lightness, (lightness+0.7)/2), 2*chroma
	}
	return colorspace.OKLCH(lightness, chroma, math.Atan2(lab.B, lab.A)*180/math.Pi)
}
