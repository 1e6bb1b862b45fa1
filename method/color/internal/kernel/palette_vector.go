//go:build (amd64 || arm64) && !purego

package kernel

// The vector kernels read a struct as an array of 16-bit fields, so their order matters.

func paletteMatch(match []int16, lightness, chroma, hue []uint8, box *ColorBox) {
	if !hasPaletteVectors() {
		paletteMatchPlain(match, lightness, chroma, hue, box)
		return
	}
	paletteMatchVector(&match[0], &lightness[0], &chroma[0], &hue[0], &box.Darkest, len(match)/PaletteLanes)
}

func paletteName(match []int16, first, second []uint8, name uint8) {
	if !hasPaletteVectors() {
		paletteNamePlain(match, first, second, name)
		return
	}
	key := int16(name << 4)
	paletteNameVector(&match[0], &first[0], &second[0], &key, len(match)/PaletteLanes)
}

func paletteSum(mass, peak, match []int16, weights []uint8, tally *Tally) {
	if !hasPaletteVectors() {
		paletteSumPlain(mass, peak, match, weights, tally)
		return
	}
	paletteSumVector(&mass[0], &peak[0], &match[0], &weights[0], &tally.Cut, len(mass)/PaletteLanes)
}

func paletteCover(inside, match []int16, covers []uint8, cell *Cell) {
	if !hasPaletteVectors() {
		paletteCoverPlain(inside, match, covers, cell)
		return
	}
	fields := [...]int16{15 << cell.Shift, coverUnit >> cell.Shift, cell.Want, cell.Scale}
	paletteCoverVector(&inside[0], &match[0], &covers[0], &fields[0], len(inside)/PaletteLanes)
}
