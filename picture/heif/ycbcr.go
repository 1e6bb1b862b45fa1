package heif

import (
	"image"
	"math"

	"github.com/huedex/huedex/internal/heifbox"
)

// layout is how libheif lays out the planes Y, Cb and Cr, one after another.
type layout struct {
	// luma and chroma are a plane's stride and height. Gray has no chroma.
	luma, chroma image.Point
	subsampling  image.Point
}

func planeLayout(s heifbox.Sequence) layout {
	plane := func(by image.Point) image.Point {
		width, height := (s.Size.X+by.X-1)/by.X, (s.Size.Y+by.Y-1)/by.Y
		return image.Pt(max(64, (width+15)&^15), height)
	}
	l := layout{luma: plane(image.Pt(1, 1)), subsampling: s.Subsampling}
	if s.Subsampling.X > 0 {
		l.chroma = plane(s.Subsampling)
	}
	return l
}

func (l layout) size() int64 { return pixels(l.luma) + 2*pixels(l.chroma) }

// toRGB fills dst from the top left of the planes.
func (l layout) toRGB(dst *image.RGBA, planes []byte, coding heifbox.Coding) {
	gray := l.subsampling.X == 0
	m := rgbMatrix(coding, gray)
	cbPlane := planes[pixels(l.luma):]
	crPlane := cbPlane[pixels(l.chroma):]
	shift := uint(l.subsampling.X/2) & 1
	for y := range dst.Rect.Dy() {
		luma, out := planes[y*l.luma.X:][:dst.Rect.Dx()], dst.Pix[y*dst.Stride:]
		cbRow, crRow := luma, luma // Gray gives them no weight.
		if !gray {
			start := y / l.subsampling.Y * l.chroma.X
			cbRow, crRow = cbPlane[start:], crPlane[start:]
		}
		for x, sample := range luma {
			v, cb, cr := int32(sample), int32(cbRow[x>>shift]), int32(crRow[x>>shift])
			level := func(row *[4]int32) uint8 { return uint8(min(max((row[0]*v+row[1]*cb+row[2]*cr+row[3])>>16, 0), 255)) }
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
		return [3][3]float64{{1, 0, 2 - 2*red}, {1, blue * (2*blue - 2) / green, red * (2*red - 2) / green}, {1, 2 - 2*blue, 0}}
	}
	m := fromShares(0.299, 0.114) // BT.601
	switch {
	case gray:
		m = [3][3]float64{{1}, {1}, {1}}
	case coding.Matrix == 0: // The planes are green, blue and red.
		m, chroma = [3][3]float64{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}, luma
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
