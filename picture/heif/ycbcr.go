package heif

import (
	"encoding/binary"
	"image"
	"math"
	"slices"

	"github.com/huedex/huedex/picture/heif/internal/heifbox"
)

// layout is how libheif gives a picture: Y, then Cb and Cr at the same size.
// Samples of more than 8 bits take two bytes, the low one first.
type layout struct{ heifbox.Sequence }

func (l layout) sampleSize() int { return (l.Depth + 7) / 8 }

// stride is the bytes in a row.
func (l layout) stride() int { return (max(64, (l.Size.X+1)&^1)*l.sampleSize() + 15) &^ 15 }

// declared is the size to tell libheif. Package heic takes a row to be as many bytes as
// the declared width, which would cut narrow and deep pictures short.
func (l layout) declared() image.Point { return image.Pt(l.stride(), l.Size.Y) }

func (l layout) size() int64 {
	plane := int64(l.stride()) * int64(l.Size.Y)
	if l.Gray() {
		return plane
	}
	return 3 * plane
}

// narrow leaves a byte to a sample at the start of each row.
func (l layout) narrow(planes []byte) {
	for row := range slices.Chunk(planes, l.stride()) {
		for x := range l.Size.X {
			row[x] = uint8(binary.LittleEndian.Uint16(row[2*x:]) >> (l.Depth - 8))
		}
	}
}

// toRGB fills dst from the top left of the planes.
func (l layout) toRGB(dst *image.RGBA, planes []byte, coding heifbox.Coding) {
	if l.Depth > 8 {
		l.narrow(planes)
	}
	m := rgbMatrix(coding, l.Gray())
	row := func(plane, y int) []byte { return planes[(plane*l.Size.Y+y)*l.stride():][:l.Size.X] }
	// libheif 1.18 enlarges chroma with the wrong samples along the borders, so the next ones stand in.
	inner := image.Rectangle{Max: l.Size}
	if l.Subsampling.X == 2 && l.Size.X > 2 && l.Size.Y > 2 {
		inner = inner.Inset(1)
	}
	for y := range dst.Rect.Dy() {
		out := dst.Pix[y*dst.Stride:]
		luma := row(0, y)
		cbRow, crRow := luma, luma // Gray gives them no weight.
		if !l.Gray() {
			from := min(max(y, inner.Min.Y), inner.Max.Y-1)
			cbRow, crRow = row(1, from), row(2, from)
			for _, chroma := range [...][]byte{cbRow, crRow} {
				chroma[0], chroma[l.Size.X-1] = chroma[inner.Min.X], chroma[inner.Max.X-1]
			}
		}
		for x, sample := range luma[:dst.Rect.Dx()] {
			v, cb, cr := int32(sample), int32(cbRow[x]), int32(crRow[x])
			level := func(row *[4]int32) uint8 {
				return uint8(min(max((row[0]*v+row[1]*cb+row[2]*cr+row[3])>>16, 0), 255))
			}
			pixel := out[4*x:][:4]
			pixel[0], pixel[1], pixel[2], pixel[3] = level(&m[0]), level(&m[1]), level(&m[2]), 255
		}
	}
}

// rgbMatrix returns, for red, green and blue, the weights of Y, Cb and Cr and an
// offset, all times 1<<16. The equations are those of ITU-T H.273, 8.3.
func rgbMatrix(coding heifbox.Coding, gray bool) (fixed [3][4]int32) {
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
	case coding.Matrix == 0: // The planes are green, blue and red.
		m = [3][3]float64{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}
		chroma = luma
	case coding.Matrix == 1: // BT.709
		m = fromShares(0.2126, 0.0722)
	case coding.Matrix == 8: // YCgCo
		m = [3][3]float64{{1, -1, 1}, {1, 1, 0}, {1, -1, -1}}
	case coding.Matrix == 9 || coding.Matrix == 10: // BT.2020
		m = fromShares(0.2627, 0.0593)
	}
	for i, row := range m {
		fixed[i][3] = 1 << 15
		for j, c := range [...]channel{luma, chroma, chroma} {
			fixed[i][j] = int32(math.Round(row[j] * c.scale * (1 << 16)))
			fixed[i][3] -= fixed[i][j] * int32(c.zero)
		}
	}
	return fixed
}
