package kernel

// These kernels measure one wanted color in many palettes at once.
//
// A plane holds one byte of each swatch, in blocks of Lanes palettes: first their slot 0, then
// their slot 1, and so on. A kernel takes the numbers of some blocks in rising order, and planes
// that run from the first of those blocks to Lanes bytes past the last. What it writes has no gaps:
// the matches or the measures of one listed block follow those of the one before.
// The caller sees to it that every slice is long enough.
const (
	Lanes      = 16
	BlockBytes = PaletteSlots * Lanes
	// ColorBytes is the size of a block's lightness, chroma and hue, which follow one another.
	ColorBytes = 3 * BlockBytes
	// BucketShift turns a measure into its bucket, which is its top eight bits.
	BucketShift = 7
)

// Matches are those of a block's swatches. The spare slot lets AVX-512 take two slots at a time.
type Matches [BlockBytes + Lanes]int16

// blockOf returns the part of a plane that holds the i-th of some blocks.
func blockOf(plane []uint8, blocks []int32, i int) []uint8 {
	return plane[int(blocks[i]-blocks[0])*BlockBytes:][:BlockBytes]
}

// Wanted is memory that a kernel brings into the cache while it works. It asks for a little with each
// block, since a processor drops the requests that come in a burst.
type Wanted struct {
	// Offsets are from the start of Base, and may lie past its end. Each stands for BlockBytes.
	Base    []uint8
	Offsets []int32
	// Next is the first that has not been asked for.
	Next int
	// PerBlock is how many of them are asked for with each block.
	PerBlock int
}

// matchPlain writes [ColorBox.Match] of the swatches in the first slots, which are all or all but the backdrop.
func matchPlain(matches []Matches, blocks []int32, colors []uint8, box *ColorBox, slots int, wanted *Wanted) {
	for i := range blocks {
		c := colors[int(blocks[i]-blocks[0])*ColorBytes:][:ColorBytes]
		for at := range slots * Lanes {
			matches[i][at] = box.Match(c[at], c[BlockBytes+at], c[2*BlockBytes+at])
		}
	}
}

// namePlain applies [NameMatch] to each swatch.
func namePlain(matches []Matches, blocks []int32, first, second []uint8, name int, wanted *Wanted) {
	for i := range blocks {
		firsts, seconds := blockOf(first, blocks, i), blockOf(second, blocks, i)
		for at := range BlockBytes {
			matches[i][at] = NameMatch(matches[i][at], firsts[at], seconds[at], uint8(name))
		}
	}
}

// raisePlain raises each match to the other's, where that is higher.
func raisePlain(matches, others []Matches) {
	for i := range matches {
		for at := range BlockBytes {
			matches[i][at] = max(matches[i][at], others[i][at])
		}
	}
}

// sumPlain writes the buckets of [Tally.Sum], and how much each swatch counts.
func sumPlain(masses, peaks []uint8, counted, matches []Matches, blocks []int32, weights []uint8, tally *Tally) {
	for i := range blocks {
		counted[i] = matches[i]
		for lane := range Lanes {
			mass, peak := tally.Sum(counted[i][lane:], blockOf(weights, blocks, i)[lane:], Lanes)
			masses[i*Lanes+lane] = uint8(mass >> BucketShift)
			peaks[i*Lanes+lane] = uint8(peak >> BucketShift)
		}
	}
}

// coverPlain adds [Cell.Cover] to the insides.
func coverPlain(insides []uint16, matches []Matches, blocks []int32, covers []uint8, cell *Cell) {
	for i := range blocks {
		for lane := range Lanes {
			insides[i*Lanes+lane] += uint16(cell.Cover(matches[i][lane:], blockOf(covers, blocks, i)[lane:], Lanes))
		}
	}
}
