package shrink

// Matrix turns three averaged rows into three rows of bytes. Each line holds
// three factors and an offset. It is linear, so it can follow the averaging.
type Matrix [3][4]float32

// The shares of red and blue in the luma of ITU-R BT.601, and the factors of chroma that follow from them.
const (
	lumaRed, lumaBlue = 0.299, 0.114

	redCr   = 2 * (1 - lumaRed)
	blueCb  = 2 * (1 - lumaBlue)
	greenCb = -blueCb * lumaBlue / (1 - lumaRed - lumaBlue)
	greenCr = -redCr * lumaRed / (1 - lumaRed - lumaBlue)

	videoLuma, videoChroma = 255.0 / 219, 255.0 / 224
)

var (
	// Identity only rounds.
	Identity = Matrix{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}
	// FullRange turns the YCbCr of JPEG into RGB.
	FullRange = Matrix{
		{1, 0, redCr, -128 * redCr},
		{1, greenCb, greenCr, -128 * (greenCb + greenCr)},
		{1, blueCb, 0, -128 * blueCb},
	}
	// VideoRange turns YCbCr into RGB when luma runs from 16 to 235, and chroma from 16 to 240.
	VideoRange = Matrix{
		{videoLuma, 0, videoChroma * redCr, -16*videoLuma - 128*videoChroma*redCr},
		{videoLuma, videoChroma * greenCb, videoChroma * greenCr, -16*videoLuma - 128*videoChroma*(greenCb+greenCr)},
		{videoLuma, videoChroma * blueCb, 0, -16*videoLuma - 128*videoChroma*blueCb},
	}
)

// Store converts the first three rows, and writes them as row y of the first three planes.
func (m *Matrix) Store(planes [][]uint8, y int, rows *[4][]float32) {
	width := len(rows[0])
	for i := range m {
		MixSamples(planes[i][y*width:][:width], rows[0], rows[1], rows[2], &m[i])
	}
}

// Store rounds a row, and writes it as row y of a plane.
func Store(plane []uint8, y int, row []float32) {
	MixSamples(plane[y*len(row):][:len(row)], row, row, row, &Identity[0])
}
