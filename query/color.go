package query

import (
	"strconv"

	"golang.org/x/image/colornames"

	"github.com/huedex/huedex/colorspace"
)

// Color is what a part looks for. A [Basic] and a [Finer] are regions of color space, and an
// [Exact] and a [Named] are points. [Within], [Either], [Mood] and [Palette] are sets of colors.
// A [Scheme] and [CopySpace] are qualities of a picture. Colors can be compared with ==.
type Color interface {
	// String is text that [Parse] reads as this color.
	String() string
	valid() bool
}

// validColor also refuses pointers to colors, which have the same methods.
func validColor(c Color) bool {
	switch c.(type) {
	case Basic, Finer, Exact, Named, Within, Either, Mood, Palette, Scheme, CopySpace:
		return c.valid()
	}
	return false
}

// Typical returns one color that stands for a region, a point or a [Within]. The others have none.
func Typical(c Color) (colorspace.RGB, bool) {
	switch c := c.(type) {
	case Basic:
		return c.RGB(), true
	case Finer:
		return c.Name.RGB(), true
	case Exact:
		return colorspace.RGB(c), true
	case Named:
		return colorspace.RGB(c.Color), true
	case Within:
		return c.Color, true
	}
	return colorspace.RGB{}, false
}

// Point returns the value of an [Exact] or a [Named].
func Point(c Color) (Exact, bool) {
	if named, ok := c.(Named); ok {
		return named.Color, true
	}
	exact, ok := c.(Exact)
	return exact, ok
}

// Basic is a basic name, which stands for a region of color space: blue is navy and sky too.
type Basic struct {
	Name colorspace.Name
	Tone Tone
}

func (b Basic) valid() bool { return b.Name < colorspace.NameCount && b.Tone <= Muted }

func (b Basic) String() string {
	if b.Tone == Plain {
		return b.Name.String()
	}
	return b.Tone.String() + " " + b.Name.String()
}

// RGB is a typical color of the region. Where CSS has the name with its tone,
// that is the color, except for darkgray, which is lighter than gray.
func (b Basic) RGB() colorspace.RGB {
	if b.Tone == Plain {
		return b.Name.RGB()
	}
	css, inCSS := cssColor(b.Tone.String() + b.Name.String())
	if inCSS && b != (Basic{colorspace.Gray, Dark}) {
		return colorspace.RGB(css)
	}
	return modifier(b.Tone).move(b.Name.RGB())
}

func cssColor(name string) (Exact, bool) {
	if name == "rebeccapurple" { // newer than the list in x/image
		return Exact{0x66, 0x33, 0x99}, true
	}
	c, ok := colornames.Map[name]
	return Exact{c.R, c.G, c.B}, ok
}

// Tone narrows a basic name.
type Tone uint8

// The tones.
const (
	Plain Tone = iota
	Light
	Dark
	Pale
	Vivid
	// Muted is grayish, at any lightness.
	Muted
)

func (t Tone) String() string { return [...]string{"", "light", "dark", "pale", "vivid", "muted"}[t] }

// Finer is a common name beyond the basic ones, such as navy. It stands for a region of color space.
type Finer struct{ Name colorspace.FinerName }

func (f Finer) valid() bool    { return int(f.Name) < colorspace.FinerCount }
func (f Finer) String() string { return f.Name.String() }

// Exact is a point in color space. Colors match it by how close they look.
type Exact colorspace.RGB

func (Exact) valid() bool { return true }

// String is the color's hex value.
func (e Exact) String() string { return colorspace.RGB(e).Hex() }

// Named is a point with the name that it was asked by, such as "cobalt", "dusty teal" or "brand red".
type Named struct {
	Name  string
	Color Exact
}

func (n Named) valid() bool    { return n.Name != "" }
func (n Named) String() string { return n.Name }

// MaxDifference is the largest Difference of a [Within].
const MaxDifference = 50

// Within is every color whose CIEDE2000 difference from Color is at most Difference.
// It is a filter: its amount is AtLeast, AtMost or None. AtLeast with no share asks for any of it.
type Within struct {
	Color      colorspace.RGB
	Difference float64
}

func (w Within) valid() bool { return w.Difference > 0 && w.Difference <= MaxDifference }

func (w Within) String() string {
	return w.Color.Hex() + " within " + strconv.FormatFloat(w.Difference, 'f', -1, 64)
}

// Either is the colors of both A and B, as in "red or pink". For more, A is itself an Either.
// Its members are regions, points, moods and palettes.
type Either struct{ A, B Color }

func (e Either) valid() bool {
	for _, c := range Alternatives(e) {
		if !validColor(c) || !canBeAlternative(c) {
			return false
		}
	}
	return true
}

func (e Either) String() string {
	first := Alternatives(e.A)
	mood, isMood := first[len(first)-1].(Mood)
	if _, isOne := Typical(Alternatives(e.B)[0]); isOne && isMood && mood != BlackAndWhite {
		// "light or dark blue" would be two blues.
		return e.A.String() + " colors or " + e.B.String()
	}
	return e.A.String() + " or " + e.B.String()
}

func canBeAlternative(c Color) bool {
	_, isWithin := c.(Within)
	return !isWithin && !isQuality(c)
}

// Alternatives returns the members of an [Either], and any other color alone.
func Alternatives(c Color) []Color {
	if e, ok := c.(Either); ok {
		return append(Alternatives(e.A), Alternatives(e.B)...)
	}
	return []Color{c}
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

var moodWords = [...]string{
	"black and white", "pastel", "colorful", "warm", "cool", "dark", "light", "vivid", "muted",
}

func (m Mood) valid() bool    { return int(m) < len(moodWords) }
func (m Mood) String() string { return moodWords[m] }

// CopySpace is a plain area that can take text. The part's place says where; with none, any side will do.
type CopySpace struct{}

func (CopySpace) valid() bool    { return true }
func (CopySpace) String() string { return "copy space" }

// isQuality reports a scheme or copy space, which a picture has no share of.
func isQuality(c Color) bool {
	_, isScheme := c.(Scheme)
	return isScheme || c == CopySpace{}
}
