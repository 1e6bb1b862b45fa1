package heif

import (
	"github.com/huedex/huedex/picture/heif/internal/heifbox"
	"github.com/huedex/huedex/picture/internal/shrink"
)

// identityMatrix is the code for planes that hold green, blue and red.
const identityMatrix = 0

// rgbMatrix turns Y, Cb and Cr into red, green and blue, by the equations of ITU-T H.273, 8.3.
func rgbMatrix(coding heifbox.Coding, gray bool) *shrink.Matrix {
	type channel struct{ zero, scale float64 }
	luma, chroma := channel{0, 1}, channel{128, 1}
	if !coding.FullRange {
		luma, chroma = channel{16, 255.0 / 219}, channel{128, 255.0 / 224}
	}
	fromShares := func(red, blue float64) [3][3]float64 {
		green := 1 - red - blue
		toGreen := [3]float64{1, blue * (2*blue - 2) / green, red * (2*red - 2) / green}
		return [3][3]float64{{1, 0, 2 - 2*red}, toGreen, {1, 2 - 2*blue, 0}}
	}
	m := fromShares(0.299, 0.114) // BT.601
	switch {
	case gray:
		m = [3][3]float64{{1}, {1}, {1}}
	case coding.Matrix == identityMatrix:
		m = [3][3]float64{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}
		chroma = luma
	case coding.Matrix == 1: // BT.709
		m = fromShares(0.2126, 0.0722)
	case coding.Matrix == 8: // YCgCo
		m = [3][3]float64{{1, -1, 1}, {1, 1, 0}, {1, -1, -1}}
	case coding.Matrix == 9 || coding.Matrix == 10: // BT.2020
		m = fromShares(0.2627, 0.0593)
	}
	var toRGB shrink.Matrix
	for i, row := range m {
		for j, c := range [...]channel{luma, chroma, chroma} {
			toRGB[i][j] = float32(row[j] * c.scale)
			toRGB[i][3] -= float32(row[j] * c.scale * c.zero)
		}
	}
	return &toRGB
}
