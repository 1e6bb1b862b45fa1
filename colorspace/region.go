package colorspace

import "math"

// Region is a box in OKLCH with soft edges. A color inside it matches in full. Outside, the
// match falls like a bell, to about 1/e at the distances that Softness gives.
type Region struct {
	Lightness, Chroma Interval
	// Hue is the middle of an arc that reaches HueWidth degrees either way; 180 takes in all hues.
	Hue, HueWidth float64
	Softness      Softness
	// Base is the match of a color however far away, and Tail the part that fades slowly.
	Base, Tail float64
}

// Interval is a range of lightness or chroma, on OKLab's scale.
type Interval struct{ Low, High float64 }

// Softness is how slowly a match fades beyond each side of a [Region]. Hue is in degrees.
type Softness struct{ Lightness, Duller, Vivider, Hue float64 }

const (
	// FullHueChroma is the chroma from which a difference in hue counts in full. Grays have no hue.
	FullHueChroma = 0.09
	// BellReach is the multiple of a region's softness at which only its base is left.
	BellReach = 4
)

// Polar is a color in OKLCH. Its hue is in degrees, from 0 to 360.
type Polar struct{ Lightness, Chroma, Hue float64 }

// Polar converts the color.
func (c OKLab) Polar() Polar {
	return Polar{c.L, c.Chroma(), 180 + math.Atan2(-c.B, -c.A)*180/math.Pi}
}

// Match says how well a color belongs to the region, from 0 to 1.
func (r *Region) Match(c Polar) float64 {
	turn := math.Abs(c.Hue - r.Hue)
	turn = min(turn, 360-turn)
	hue := max(0, turn-r.HueWidth) * min(1, c.Chroma/FullHueChroma) / r.Softness.Hue
	lightness := max(0, r.Lightness.Low-c.Lightness, c.Lightness-r.Lightness.High) / r.Softness.Lightness
	chroma := max(0, r.Chroma.Low-c.Chroma)/r.Softness.Duller + max(0, c.Chroma-r.Chroma.High)/r.Softness.Vivider

	nearness := max(0, 1-(lightness*lightness+chroma*chroma+hue*hue)/(BellReach*BellReach))
	tail := nearness * nearness
	bell := tail * tail
	bell *= bell
	bell *= bell
	return r.Base + r.Tail*tail + (1-r.Base-r.Tail)*bell
}
