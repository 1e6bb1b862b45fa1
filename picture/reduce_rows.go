package picture

import (
	"encoding/binary"
	"image"
	"image/color"

	"github.com/huedex/huedex/picture/internal/shrink"
)

// pixelsOf reads an image's rows for averaging. An [image.NYCbCrA] stays in YCbCr; all others give RGB.
func pixelsOf(img image.Image) shrink.AddPixels {
	bounds := img.Bounds()
	switch img := img.(type) {
	case *image.RGBA:
		return func(sums []float32, y int, weight float32) { shrink.AddSamples(sums, img.Pix[y*img.Stride:], weight) }
	case *image.NRGBA:
		return func(sums []float32, y int, weight float32) {
			shrink.AddPremultiplied(sums, img.Pix[y*img.Stride:], weight)
		}
	case *image.Paletted:
		var palette [256][4]uint8
		for i, entry := range img.Palette[:min(len(img.Palette), len(palette))] {
			c := color.NRGBAModel.Convert(entry).(color.NRGBA)
			palette[i] = [4]uint8{c.R, c.G, c.B, c.A}
		}
		return bytePixels(bounds.Dx(), func(row []uint8, y int) {
			for x, index := range img.Pix[y*img.Stride:][:len(row)/4] {
				*(*[4]uint8)(row[4*x:]) = palette[index]
			}
		})
	case *image.NYCbCrA:
		chromaColumns := make([]int, bounds.Dx())
		for x := range chromaColumns {
			chromaColumns[x] = img.COffset(bounds.Min.X+x, bounds.Min.Y)
		}
		return bytePixels(bounds.Dx(), func(row []uint8, y int) {
			luma, alpha, chroma := img.Y[y*img.YStride:], img.A[y*img.AStride:], img.COffset(bounds.Min.X, bounds.Min.Y+y)
			for x, column := range chromaColumns {
				putPixel(row[4*x:], luma[x], img.Cb[chroma+column], img.Cr[chroma+column], alpha[x])
			}
		})
	case *image.Gray16:
		return func(sums []float32, y int, weight float32) {
			for x, row := 0, img.Pix[y*img.Stride:]; x < len(sums)/4; x++ {
				gray := binary.BigEndian.Uint16(row[2*x:])
				addDeepPixel(sums[4*x:], color.RGBA64{R: gray, G: gray, B: gray, A: 0xffff}, weight)
			}
		}
	case *image.RGBA64:
		return func(sums []float32, y int, weight float32) {
			for x, row := 0, img.Pix[y*img.Stride:]; x < len(sums)/4; x++ {
				addDeepPixel(sums[4*x:], deepPixel(row[8*x:]), weight)
			}
		}
	case *image.NRGBA64:
		return func(sums []float32, y int, weight float32) {
			for x, row := 0, img.Pix[y*img.Stride:]; x < len(sums)/4; x++ {
				c := deepPixel(row[8*x:])
				addDeepPixel(sums[4*x:], color.RGBA64{R: c.R, G: c.G, B: c.B, A: 0xffff}, weight*float32(c.A)/0xffff)
			}
		}
	}
	at := func(x, y int) color.RGBA64 { return color.RGBA64Model.Convert(img.At(x, y)).(color.RGBA64) }
	if img, ok := img.(image.RGBA64Image); ok {
		at = img.RGBA64At
	}
	return func(sums []float32, y int, weight float32) {
		for x := range len(sums) / 4 {
			addDeepPixel(sums[4*x:], at(bounds.Min.X+x, bounds.Min.Y+y), weight)
		}
	}
}

// addPixels reads the rows of a picture that has alpha.
func (p *Picture) addPixels() shrink.AddPixels {
	return bytePixels(p.Width, func(row []uint8, y int) {
		for x := range p.Width {
			i := y*p.Width + x
			putPixel(row[4*x:], p.R[i], p.G[i], p.B[i], p.A[i])
		}
	})
}

// bytePixels reads a source through fill, which writes its row y as pixels that are not premultiplied.
func bytePixels(width int, fill func(row []uint8, y int)) shrink.AddPixels {
	row, filled := make([]uint8, 4*width), -1
	return func(sums []float32, y int, weight float32) {
		if y != filled {
			fill(row, y)
			filled = y
		}
		shrink.AddPremultiplied(sums, row, weight)
	}
}

func putPixel(dst []uint8, a, b, c, alpha uint8) {
	binary.LittleEndian.PutUint32(dst, uint32(a)|uint32(b)<<8|uint32(c)<<16|uint32(alpha)<<24)
}

func deepPixel(samples []uint8) color.RGBA64 {
	c := binary.BigEndian.Uint64(samples)
	return color.RGBA64{R: uint16(c >> 48), G: uint16(c >> 32), B: uint16(c >> 16), A: uint16(c)}
}

func addDeepPixel(sums []float32, c color.RGBA64, weight float32) {
	sums, weight = sums[:4], weight*(255.0/0xffff)
	sums[0] += float32(weight * float32(c.R))
	sums[1] += float32(weight * float32(c.G))
	sums[2] += float32(weight * float32(c.B))
	sums[3] += float32(weight * float32(c.A))
}
