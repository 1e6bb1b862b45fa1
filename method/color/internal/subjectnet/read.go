package subjectnet

import (
	"math"

	"github.com/huedex/huedex/colorspace"
)

// Outline is what the network knows of a subject as a whole.
type Outline struct {
	// Left, Top, Right and Bottom are the box around it, in fractions of the picture.
	Left, Top, Right, Bottom float64
	// Area is the fraction of the picture that it covers.
	Area float64
}

// Color is what the network knows of one patch.
type Color struct {
	// Core is its mean color down the middle of the subject, away from hair and edges.
	Lab, Core colorspace.OKLab
	Names     [colorspace.NameCount]float64
	// Share is of the subject. The others are of the patch: how much of it lies
	// at the subject's edge, has the ground's color, and lies in each zone.
	Share, Fringe, LikeGround float64
	Zones                     [Zones]float64
}

// namesInput is where a patch's memberships start among the inputs.
const namesInput = Inputs - Zones - colorspace.NameCount

// NewPatch scales what is known of a patch to about unit spread.
func NewPatch(c *Color, o Outline) Patch {
	width, height := o.Right-o.Left, o.Bottom-o.Top
	p := Patch{Share: float32(c.Share)}
	// A faint tint decides between black and navy or brown, so tints are magnified.
	tint := 2 / (c.Lab.Chroma() + 0.015)
	coreTint := 2 / (c.Core.Chroma() + 0.015)
	for i, value := range [namesInput]float64{
		4 * (c.Lab.L - 0.6), 12 * c.Lab.A, 12 * c.Lab.B, 6*math.Sqrt(c.Lab.Chroma()) - 1,
		tint * c.Lab.A, tint * c.Lab.B, 15 * (c.Core.L - c.Lab.L), coreTint * c.Core.A, coreTint * c.Core.B,
		3*c.Share - 0.5, math.Log(c.Share+0.003)/2 + 1, 3 * c.Fringe, 2 * c.LikeGround,
		3 * (width - 0.7), 3 * (height - 0.7), 4 * (o.Area/(width*height) - 0.6), 4 * (o.Area - 0.3),
		max(0, 1-12*o.Top), max(0, 1-25*(1-o.Bottom)),
	} {
		p.Input[i] = float32(value)
	}
	for name, membership := range c.Names {
		p.Input[namesInput+name] = float32(membership)
	}
	for zone, part := range c.Zones {
		p.Input[Inputs-Zones+zone] = float32(3*math.Sqrt(part) - 0.5)
	}
	return p
}

// Salience is the patch's weight in naming the subject. It needs to be divided by the sum of all.
func (p *Patch) Salience() float64 { return float64(p.Share) * math.Exp(float64(p.Output[Attention])) }

// Names returns how well each basic name fits the patch in its surroundings. They sum to 1.
func (p *Patch) Names() (names [colorspace.NameCount]float64) {
	// possible lets the network raise a name that the color by itself would never get.
	const possible = 0.002
	total := 0.0
	for name := range names {
		names[name] = (float64(p.Input[namesInput+name]) + possible) * math.Exp(float64(p.Output[name]))
		total += names[name]
	}
	for name := range names {
		names[name] /= total
	}
	return names
}

// IsAboutLayout reports whether an input says where a patch lies or how large it is, and not what color it has.
func IsAboutLayout(input int) bool {
	return input >= colorInputs && input < namesInput || input >= Inputs-Zones
}
