package kernel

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

// The kernel multiplies covers by only the top eight bits of the matches, which is several times
// as fast. One of these is added to each cell's sum, and makes the result a bound on [Cell.Cover].
const (
	// Over makes up for the lost bits, which are worth less than 1 for each 15th of the cell, and for rounding.
	Over = PaletteNibbleWhole + 1
	// Under makes up for rounding the other way.
	Under = -1
)

// twiceCoverGain turns a sum of such products into Q15.
const twiceCoverGain = 2 * coverUnit << BucketShift >> 15

// Place says which cells to add up, and whether the result must be Over or Under.
type Place struct {
	// Covers have each wanted cell's band, from that cell on.
	Covers [9][]uint8
	Cells  []Cell
	Bias   int16
}

// coverPlain writes the bucket of a bound on the sum of [Cell.Cover] over a place's cells.
func coverPlain(insides []uint8, matches []Matches, blocks []int32, place *Place, fetch *Fetch) {
	for i := range blocks {
		for lane := range Lanes {
			var inside int32
			for _, c := range place.Cells {
				covers := place.Covers[c.Number][int(blocks[i]-blocks[0])*BandBytes:]
				sum := int32(place.Bias)
				for slot := range PaletteSlots {
					at, shift := coverAt(lane, slot)
					sum += int32(matches[i][slot*Lanes+lane]>>BucketShift) * int32(covers[at]>>shift&15)
				}
				inside += times(min(max(sum, 0)*twiceCoverGain/2, int32(c.Want)), int32(c.Scale))
			}
			insides[i*Lanes+lane] = uint8(min(inside, PaletteOne) >> BucketShift)
		}
	}
}
