//go:build !(amd64 || arm64) || purego

package kernel

func paletteMatch(match []int16, lightness, chroma, hue []uint8, box *ColorBox) {
	paletteMatchPlain(match, lightness, chroma, hue, box)
}

func paletteName(match []int16, first, second []uint8, name uint8) {
	paletteNamePlain(match, first, second, name)
}

func paletteSum(mass, peak, match []int16, weights []uint8, tally *Tally) {
	paletteSumPlain(mass, peak, match, weights, tally)
}

func paletteCover(inside, match []int16, covers []uint8, cell *Cell) {
	paletteCoverPlain(inside, match, covers, cell)
}
