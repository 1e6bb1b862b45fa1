package shrink

import (
	"encoding/binary"
	"image"
	"image/color"
)

// Image area-averages an image to at most side pixels on its long side, weighting
// each pixel by its alpha. A side of 0 keeps the full size.
func Image(img image.Image, side int) *Planes {
	if img.Bounds().Empty() {
		return New(0, 0, false)
	}
	job := Job{Width: img.Bounds().Dx(), Height: img.Bounds().Dy(), Side: side, ToRGB: &Identity}
	whole := Whole(job.Width, job.Height)
	switch img := img.(type) {
	case *image.Gray:
		gray := channelOf(img.Pix, img.Stride, whole)
		return job.Channels(gray, gray, gray)
	case *image.YCbCr:
		job.ToRGB = &FullRange
		cb := channelOf(img.Cb, img.CStride, chromaArea(img))
		cr := channelOf(img.Cr, img.CStride, chromaArea(img))
		return job.Channels(channelOf(img.Y, img.YStride, whole), cb, cr)
	case *image.NYCbCrA:
		job.ToRGB = &FullRange
		return job.Rows(rowsOfYCbCrA(img))
	case *image.Paletted:
		return job.Rows(rowsOfPaletted(img))
	case *image.RGBA:
		return job.RGBA(func(y int) []uint8 { return img.Pix[y*img.Stride:] }, true)
	case *image.NRGBA:
		return job.RGBA(func(y int) []uint8 { return img.Pix[y*img.Stride:] }, false)
	case *image.NRGBA64:
		return job.Pixels(func(sums []float32, y int, weight float32) {
			row := img.Pix[y*img.Stride:]
			for x := range job.Width {
				c := binary.BigEndian.Uint64(row[8*x:])
				opaque := color.RGBA64{R: uint16(c >> 48), G: uint16(c >> 32), B: uint16(c >> 16), A: 0xffff}
				addDeepPixel(sums[4*x:], opaque, weight*float32(uint16(c))/0xffff)
			}
		})
	}
	return job.Pixels(pixelsOfAny(img))
}

// chromaArea is the part of its chroma planes that an image covers.
func chromaArea(img *image.YCbCr) Area {
	step := [...]image.Point{
		image.YCbCrSubsampleRatio444: {1, 1},
		image.YCbCrSubsampleRatio422: {2, 1},
		image.YCbCrSubsampleRatio420: {2, 2},
		image.YCbCrSubsampleRatio440: {1, 2},
		image.YCbCrSubsampleRatio411: {4, 1},
		image.YCbCrSubsampleRatio410: {4, 2},
	}[img.SubsampleRatio]
	// Package image divides toward zero, so left of the origin samples lie off the
	// regular grid. The stretch is kept within the samples that exist.
	stretch := func(from, to, step int) (float64, float64) {
		start := float64(max(0, from%step)) / float64(step)
		return start, min(start+float64(to-from)/float64(step), float64((to-1)/step-from/step+1))
	}
	var area Area
	area.Left, area.Right = stretch(img.Rect.Min.X, img.Rect.Max.X, step.X)
	area.Top, area.Bottom = stretch(img.Rect.Min.Y, img.Rect.Max.Y, step.Y)
	return area
}

func rowsOfPaletted(img *image.Paletted) func(row []uint8, y int) {
	var palette [256][4]uint8
	for i, entry := range img.Palette[:min(len(img.Palette), len(palette))] {
		c := color.NRGBAModel.Convert(entry).(color.NRGBA)
		palette[i] = [4]uint8{c.R, c.G, c.B, c.A}
	}
	return func(row []uint8, y int) {
		for x, index := range img.Pix[y*img.Stride:][:len(row)/4] {
			*(*[4]uint8)(row[4*x:]) = palette[index]
		}
	}
}

func rowsOfYCbCrA(img *image.NYCbCrA) func(row []uint8, y int) {
	corner := img.Rect.Min
	chromaColumns := make([]int, img.Rect.Dx())
	for x := range chromaColumns {
		chromaColumns[x] = img.COffset(corner.X+x, corner.Y)
	}
	return func(row []uint8, y int) {
		luma := img.Y[y*img.YStride:]
		alpha := img.A[y*img.AStride:]
		chroma := img.COffset(corner.X, corner.Y+y)
		for x, column := range chromaColumns {
			PutPixel(row[4*x:], luma[x], img.Cb[chroma+column], img.Cr[chroma+column], alpha[x])
		}
	}
}

// pixelsOfAny reads an image a pixel at a time.
func pixelsOfAny(img image.Image) AddPixels {
	at := func(x, y int) color.RGBA64 { return color.RGBA64Model.Convert(img.At(x, y)).(color.RGBA64) }
	if img, ok := img.(image.RGBA64Image); ok {
		at = img.RGBA64At
	}
	corner := img.Bounds().Min
	return func(sums []float32, y int, weight float32) {
		for x := range len(sums) / 4 {
			addDeepPixel(sums[4*x:], at(corner.X+x, corner.Y+y), weight)
		}
	}
}

// addDeepPixel converts each product, so that no processor fuses it with the sum and rounds otherwise.
func addDeepPixel(sums []float32, c color.RGBA64, weight float32) {
	sums = sums[:4]
	weight *= 255.0 / 0xffff
	sums[0] += float32(weight * float32(c.R))
	sums[1] += float32(weight * float32(c.G))
	sums[2] += float32(weight * float32(c.B))
	sums[3] += float32(weight * float32(c.A))
}
