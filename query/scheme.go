package query

import (
	"math"
	"slices"

	"github.com/huedex/huedex/colorspace"
)

// Scheme is a relation among a picture's hues, whichever they are. A scheme around a given
// color needs no type: "teal and its complement" is read as "teal, red orange".
type Scheme uint8

// The schemes.
const (
	// Monochromatic is shades of one hue.
	Monochromatic Scheme = iota
	// Complementary is two opposite hues.
	Complementary
	// Analogous is a few neighboring hues.
	Analogous
	// Triadic is three hues that are equally far apart.
	Triadic
)

var schemeWords = [...]string{"monochromatic", "complementary", "analogous", "triadic"}

func (s Scheme) valid() bool    { return int(s) < len(schemeWords) }
func (s Scheme) String() string { return schemeWords[s] }

// wheel is the painter's color wheel, on which red faces green, orange blue and yellow purple.
// Its twelve steps are unequal in OKLCH, whose hues are given.
var wheel = [...]struct {
	name string
	hue  float64
}{
	{"red", 24}, {"red orange", 38}, {"orange", 56}, {"gold", 82}, {"yellow", 104}, {"yellow green", 124},
	{"green", 146}, {"teal", 195}, {"blue", 252}, {"blue purple", 285}, {"purple", 312}, {"magenta", 348},
}

// WheelAngle returns where an OKLCH hue lies on the painter's color wheel. Both are in degrees,
// and the wheel starts at red.
func WheelAngle(hue float64) float64 {
	pastRed := func(hue float64) float64 { return math.Mod(hue-wheel[0].hue+360, 360) }
	step := 0
	from := 0.0
	to := 360.0
	for i, spoke := range wheel {
		if pastRed(spoke.hue) > pastRed(hue) {
			to = pastRed(spoke.hue)
			break
		}
		step, from = i, pastRed(spoke.hue)
	}
	return (float64(step) + (pastRed(hue)-from)/(to-from)) * 360 / float64(len(wheel))
}

// partnerSteps says how far around the wheel a scheme's other colors lie.
var partnerSteps = [...][]int{Complementary: {6}, Analogous: {11, 1}, Triadic: {4, 8}}

// leastChroma is the chroma below which a color is a gray, with no hue to speak of.
const leastChroma = 0.02

func polarOf(c Color) colorspace.Polar {
	typical, _ := Typical(c)
	return typical.OKLab().Polar()
}

// partners returns what a scheme adds to its base color.
func (r *reader) partners(s Scheme, base token) ([]Color, *Error) {
	color := polarOf(base.color())
	switch hasHue := color.Chroma >= leastChroma; {
	case s == Monochromatic && hasHue:
		return []Color{Monochromatic}, nil
	case s == Monochromatic:
		return []Color{BlackAndWhite}, nil
	case !hasHue:
		return nil, base.errorf("%q has no hue, so it has no %s colors", r.typed(base.span), s)
	}
	spoke := int(math.Round(WheelAngle(color.Hue) * float64(len(wheel)) / 360))
	for i := range wheel {
		if wheel[i].name == base.color().String() {
			spoke = i
		}
	}
	var partners []Color
	for _, steps := range partnerSteps[s] {
		partner, _ := builtinColor(wheel[(spoke+steps)%len(wheel)].name)
		partners = append(partners, partner)
	}
	return partners, nil
}

// applySchemes turns the schemes that have a base color into colors.
func (r *reader) applySchemes(tokens []token) ([]token, *Error) {
	colors := countFunc(tokens, token.isOneColor)
	for i := 0; i < len(tokens); i++ {
		base, scheme := baseOfScheme(tokens, i)
		// In "complementary blue and orange", the partner is already there.
		_, isScheme := tokens[i].meaning.(Scheme)
		if base < 0 || isScheme && scheme != Monochromatic && colors > 1 {
			continue
		}
		partners, err := r.partners(scheme, tokens[base])
		if err != nil {
			return nil, err
		}
		if tokens[i].meaning == itsComplement {
			tokens[i].meaning = partners[0]
			continue
		}
		joined := tokens[base]
		if tokens[i].meaning == complementOf {
			joined.meaning = partners[0]
		} else {
			joined.partners = partners
		}
		first, last := min(i, base), max(i, base)
		joined.span = span{tokens[first].start, tokens[last].end}
		tokens = slices.Replace(tokens, first, last+1, joined)
		i = first
	}
	return tokens, nil
}

// baseOfScheme returns the position of the color that the scheme at a position is built on, or -1.
func baseOfScheme(tokens []token, at int) (base int, scheme Scheme) {
	sides := []int{1, -1}
	switch t := tokens[at]; {
	case t.meaning == itsComplement:
		for base = at; base >= 0 && !tokens[base].isOneColor(); {
			base--
		}
		return base, Complementary
	case t.meaning == complementOf:
		scheme, sides = Complementary, []int{1}
	case t.meaning == BlackAndWhite && t.text == "monochrome":
		scheme = Monochromatic
	case is[Scheme](t):
		scheme = t.meaning.(Scheme)
	default:
		return -1, 0
	}
	for _, side := range sides {
		base = skipFillers(tokens, at, side)
		if tokenAt(tokens, base).isOneColor() {
			return base, scheme
		}
	}
	return -1, 0
}
