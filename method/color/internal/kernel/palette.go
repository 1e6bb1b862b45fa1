// Package kernel has the hot loops that score palettes.
package kernel

import "github.com/huedex/huedex/internal/simd"

// Fractions are in Q15, where PaletteOne is 1.
const (
	PaletteOne = 1<<15 - 1
	// PaletteSlots is the number of swatches. The last is the backdrop.
	PaletteSlots = 11
	// PaletteWhole is what the weights of a palette add up to, without the backdrop's.
	PaletteWhole = 250
	// PaletteNibbleWhole is 1 for the values that have four bits.
	PaletteNibbleWhole = 15

	weightUnit = PaletteOne / PaletteWhole
	nibbleUnit = PaletteOne / PaletteNibbleWhole
	// coverUnit is a multiple of 128, which lets a kernel multiply by it in 16 bits.
	coverUnit = nibbleUnit &^ 15
)

func times(a, b int32) int32 { return simd.MulQ15(a, b) }

// Slope turns a distance into a fraction: the distance up to Limit, times Gain.
type Slope struct{ Limit, Gain int16 }

// NewSlope returns the slope that comes to 1 at about the given distance.
func NewSlope(distance float64) Slope {
	gain := int16(min(max(PaletteOne/distance, 1), PaletteOne))
	return Slope{PaletteOne / gain, gain}
}

func (s Slope) at(distance int32) int32 {
	return min(max(distance, 0), int32(s.Limit)) * int32(s.Gain)
}

// ColorBox is a box of lightness, chroma and hue, each a byte, with soft edges.
type ColorBox struct {
	Darkest, Lightest int16
	Light             Slope
	Dullest, Vividest int16
	Duller, Vivider   Slope
	// Hue is the center of an arc that reaches HueWidth either way. The distance
	// from it is multiplied by the chroma up to HueChroma, since grays have no hue.
	Hue, HueWidth, HueChroma int16
	Turn                     Slope
	// Base, Tail and Core are at most 1 together.
	Base, Tail, Core int16
}

// Match is Base + Tail·u² + Core·u¹⁶, where u is 1 less the squared distance from the box.
func (b *ColorBox) Match(lightness, chroma, hue uint8) int16 {
	l, c, turn := int32(lightness), int32(chroma), int32(int8(hue-uint8(b.Hue)))
	dl := b.Light.at(max(int32(b.Darkest)-l, l-int32(b.Lightest)))
	dc := b.Duller.at(int32(b.Dullest)-c) + b.Vivider.at(c-int32(b.Vividest))
	dh := b.Turn.at((max(turn, -turn) - int32(b.HueWidth)) * min(c, int32(b.HueChroma)))
	u := max(0, PaletteOne-times(dl, dl)-times(dc, dc)-times(dh, dh))
	u2 := times(u, u)
	u4 := times(u2, u2)
	u8 := times(u4, u4)
	return int16(int32(b.Base) + times(u2, int32(b.Tail)) + times(times(u8, u8), int32(b.Core)))
}

// NameMatch scales a match by how well a name fits a swatch. The swatch's two
// names are each in a high nibble, above what their membership lacks of 15.
func NameMatch(match int16, first, second, name uint8) int16 {
	membership := max(0, PaletteNibbleWhole-int32(first^name<<4))
	membership += max(0, PaletteNibbleWhole-int32(second^name<<4))
	return int16(times(int32(match), membership*nibbleUnit))
}

// Tally says how the matches of a palette's swatches add up.
type Tally struct {
	// A match counts by how far it is above Cut, along Ramp.
	Cut  int16
	Ramp Slope
	// Presence is the most that a swatch of some weight can make the peak.
	Presence Slope
	// Backdrop is -1 to let the backdrop match, and 0 not to. Whole is -1 to
	// weigh the swatches as parts of the whole picture, which Backdrop needs.
	Backdrop, Whole int16
}

// Sum returns the weight of all that matches and the best match, for the palette
// whose slots are stride apart. It replaces each match by how much it counts.
func (t *Tally) Sum(match []int16, weights []uint8, stride int) (mass, peak int16) {
	var sum, best int32
	for slot := range PaletteSlots {
		m, weight := int32(match[slot*stride]), int32(weights[slot*stride])
		if slot == PaletteSlots-1 {
			m, weight = m&int32(t.Backdrop), weight&int32(t.Whole)
			sum -= times(sum, weight*weightUnit)
		}
		counted := t.Ramp.at(m - int32(t.Cut))
		match[slot*stride] = int16(counted)
		sum += times(counted, weight*weightUnit)
		best = max(best, min(m, t.Presence.at(weight)))
	}
	return int16(sum), int16(best)
}

// Cell asks how much of one cell of a picture has the wanted color.
type Cell struct {
	// Number counts the cells of the 3×3 grid, row by row.
	Number int16
	// No more than Want counts, and that times Scale.
	Want, Scale int16
}

// Cover answers for one palette. A byte of covers has a nibble for an even cell, below that of the next.
func (c *Cell) Cover(match []int16, covers []uint8) int16 {
	var sum int32
	for slot := range PaletteSlots {
		sum += times(int32(match[slot]), int32(covers[slot]>>(c.Number&1*4)&15)*coverUnit)
	}
	return int16(times(min(sum, int32(c.Want)), int32(c.Scale)))
}
