package colorspace

// HSV is a color as Stricker and Orengo scale it: hue in [0, 2), a whole turn
// being 2, and saturation and value in [0, 1]. Grays have hue 0.
type HSV struct{ H, S, V float64 }

// HSV converts the color.
func (c RGB) HSV() HSV {
	r, g, b := int(c.R), int(c.G), int(c.B)
	high := max(r, g, b)
	chroma := high - min(r, g, b)
	if chroma == 0 {
		return HSV{V: float64(high) / 255}
	}
	// Sixths of a turn, times chroma: integers keep hues on a bin's edge exact.
	var sixths int
	switch high {
	case r:
		sixths = (g - b + 6*chroma) % (6 * chroma)
	case g:
		sixths = b - r + 2*chroma
	default:
		sixths = r - g + 4*chroma
	}
	return HSV{H: float64(sixths) / float64(3*chroma), S: float64(chroma) / float64(high), V: float64(high) / 255}
}
