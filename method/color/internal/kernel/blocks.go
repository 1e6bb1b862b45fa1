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
	PlaneBytes = PaletteSlots * Lanes
	// ColorBytes is the size of a block's lightness, chroma and hue, which follow one another.
	ColorBytes = 3 * PlaneBytes
	// BucketShift turns a measure into its bucket, which is its top eight bits.
	BucketShift = 7
)

// Matches are those of a block's swatches. The spare slot lets AVX-512 take two slots at a time.
type Matches [PlaneBytes + Lanes]int16

// blockOf returns the i-th of some blocks that each have a size.
func blockOf(bytes []uint8, blocks []int32, i, size int) []uint8 {
	return bytes[int(blocks[i]-blocks[0])*size:][:size]
}

// Fetch is blocks that a kernel brings into the cache, in builds that have assembly.
// It asks for one with each block that it measures, since a processor drops requests that come in a burst.
type Fetch struct {
	// Block 0 lies at Offset from the start of Base, and each has Size bytes. They may lie past its end.
	Base         []uint8
	Offset, Size int
	Blocks       []int32
}

// fetchAllPlain asks for all the blocks at once, in builds that have assembly.
func fetchAllPlain(fetch *Fetch) { _ = fetch }

// matchPlain writes [ColorBox.Match] of the swatches in the first slots, which are all or all but the backdrop.
func matchPlain(matches []Matches, blocks []int32, colors []uint8, box *ColorBox, slots int, fetch *Fetch) {
	fetchAllPlain(fetch)
	for i := range blocks {
		c := blockOf(colors, blocks, i, ColorBytes)
		for at := range slots * Lanes {
			matches[i][at] = box.Match(c[at], c[PlaneBytes+at], c[2*PlaneBytes+at])
		}
	}
}

// namePlain applies [NameMatch] to each swatch.
func namePlain(matches []Matches, blocks []int32, first, second []uint8, name int, fetch *Fetch) {
	fetchAllPlain(fetch)
	for i := range blocks {
		firsts, seconds := blockOf(first, blocks, i, PlaneBytes), blockOf(second, blocks, i, PlaneBytes)
		for at := range PlaneBytes {
			matches[i][at] = NameMatch(matches[i][at], firsts[at], seconds[at], uint8(name))
		}
	}
}

// raisePlain raises each match to the other's, where that is higher.
func raisePlain(matches, others []Matches) {
	for i := range matches {
		for at := range PlaneBytes {
			matches[i][at] = max(matches[i][at], others[i][at])
		}
	}
}

// sumPlain writes the buckets of [Tally.Sum], and how much each swatch counts.
func sumPlain(
	masses, peaks []uint8, counted, matches []Matches, blocks []int32, weights []uint8, tally *Tally, fetch *Fetch,
) {
	fetchAllPlain(fetch)
	for i := range blocks {
		counted[i] = matches[i]
		for lane := range Lanes {
			mass, peak := tally.Sum(counted[i][lane:], blockOf(weights, blocks, i, PlaneBytes)[lane:], Lanes)
			masses[i*Lanes+lane] = uint8(mass >> BucketShift)
			peaks[i*Lanes+lane] = uint8(peak >> BucketShift)
		}
	}
}
