package kernel

import "math"

// The covers of a block are stored cell by cell, and three cells make a band. A cell has three
// runs, each with two bytes for every palette. Those hold four slots, two to a byte.
const (
	CellBytes = 3 * 2 * Lanes
	BandBytes = 3 * CellBytes
)

// coverAt says which byte of a cell holds a swatch's cover, and in which nibble.
func coverAt(lane, slot int) (at, shift int) {
	return slot/4*2*Lanes + 2*lane + slot%2, slot % 4 / 2 * 4
}

// PutCover writes how much of a cell a swatch covers. It must have been 0.
func PutCover(cell []uint8, lane, slot int, cover uint8) {
	at, shift := coverAt(lane, slot)
	cell[at] |= cover << shift
}

// Place is some cells as the kernel wants them. It multiplies covers by only the top eight bits
// of the matches, which is several times as fast, and so finds a bound on the sum of [Cell.Cover].
type Place struct {
	Cells []PlaceCell
	// Over is added to each cell's sum of products, and Under is taken from their total.
	Over, Under uint16
	// Gain turns the total into a bucket, and is in 65536ths.
	Gain uint16
}

// PlaceCell is a cell's covers, from those of the first listed block on, and the most of its sum that counts.
type PlaceCell struct {
	Number int16
	Covers []uint8
	Want   uint16
}

// productUnit is what 1 in a sum of such products is worth, in Q15.
const productUnit = float64(coverUnit<<BucketShift) / (1 << 15)

// NewPlace returns the place of some cells that have the same Scale, without their covers.
// With upper the kernel's result is never too low, and otherwise it is never too high.
func NewPlace(cells []Cell, upper bool) Place {
	if len(cells) == 0 {
		return Place{}
	}
	scale := float64(cells[0].Scale) / (1 << 15)
	// Cell.Cover rounds the product of each slot, and then that with the scale.
	lastRounding := 0.5 / scale / productUnit
	rounding := uint16(math.Ceil(0.5*PaletteSlots/productUnit + lastRounding))
	var p Place
	round := math.Floor
	if upper {
		round = math.Ceil
		// The lost bits of the matches are worth less than 1 for each 15th of a cell.
		p.Over = PaletteNibbleWhole + rounding
	} else {
		p.Under = rounding * uint16(len(cells))
		lastRounding = 0
	}
	p.Gain = uint16(round(scale * productUnit * (1 << (16 - BucketShift))))
	for _, c := range cells {
		want := round(float64(c.Want)/productUnit + lastRounding)
		p.Cells = append(p.Cells, PlaceCell{Number: c.Number, Want: uint16(want)})
	}
	return p
}

// coverPlain writes the bucket of a place's bound.
func coverPlain(insides []uint8, matches []Matches, blocks []int32, place *Place, fetch *Fetch) {
	fetchAllPlain(fetch)
	for i, block := range blocks {
		for lane := range Lanes {
			total := 0
			for _, c := range place.Cells {
				covers := c.Covers[int(block-blocks[0])*BandBytes:]
				sum := int(place.Over)
				for slot := range PaletteSlots {
					at, shift := coverAt(lane, slot)
					sum += int(matches[i][slot*Lanes+lane]>>BucketShift) * int(covers[at]>>shift&15)
				}
				total += min(sum, int(c.Want))
			}
			insides[i*Lanes+lane] = uint8(min(max(total-int(place.Under), 0)*int(place.Gain)>>16, math.MaxUint8))
		}
	}
}
