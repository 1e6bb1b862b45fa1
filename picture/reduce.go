package picture

import (
	"bytes"
	"image"
	"sync"

	"github.com/huedex/huedex/picture/internal/shrink"
)

// FromImage area-averages an sRGB image to at most side pixels on its long
// side, weighting each pixel by its alpha. A side of 0 keeps the full size.
func FromImage(img image.Image, side int) *Picture {
	width, height := img.Bounds().Dx(), img.Bounds().Dy()
	if img.Bounds().Empty() {
		return New(0, 0, false)
	}
	switch img := img.(type) {
	case *image.Gray:
		gray := plane{rowsOf(img.Pix, img.Stride), shrink.Whole(width, height)}
		return reducePlanes(width, height, side, &shrink.Identity, gray, gray, gray)
	case *image.YCbCr:
		luma, chroma := plane{rowsOf(img.Y, img.YStride), shrink.Whole(width, height)}, chromaArea(img)
		return reducePlanes(width, height, side, &shrink.FullRange, luma, plane{rowsOf(img.Cb, img.CStride), chroma}, plane{rowsOf(img.Cr, img.CStride), chroma})
	case *image.NYCbCrA:
		return reducePixels(width, height, side, &shrink.FullRange, pixelsOf(img))
	}
	return reducePixels(width, height, side, &shrink.Identity, pixelsOf(img))
}

// Reduce area-averages the picture to at most side pixels on its long side. The result is a new picture.
func (p *Picture) Reduce(side int) *Picture {
	if p.Pixels() == 0 {
		return New(0, 0, false)
	}
	if p.A != nil {
		return reducePixels(p.Width, p.Height, side, &shrink.Identity, p.addPixels())
	}
	area := shrink.Whole(p.Width, p.Height)
	return reducePlanes(p.Width, p.Height, side, &shrink.Identity, plane{rowsOf(p.R, p.Width), area}, plane{rowsOf(p.G, p.Width), area}, plane{rowsOf(p.B, p.Width), area})
}

// plane is one channel of an opaque source.
type plane struct {
	row  func(y int) []uint8
	area shrink.Area
}

func rowsOf(samples []uint8, stride int) func(int) []uint8 {
	return func(y int) []uint8 { return samples[y*stride:] }
}

// chromaArea is the part of its chroma planes that an image covers.
func chromaArea(img *image.YCbCr) shrink.Area {
	across, down := 1, 1
	switch img.SubsampleRatio {
	case image.YCbCrSubsampleRatio422:
		across = 2
	case image.YCbCrSubsampleRatio420:
		across, down = 2, 2
	case image.YCbCrSubsampleRatio440:
		down = 2
	case image.YCbCrSubsampleRatio411:
		across = 4
	case image.YCbCrSubsampleRatio410:
		across, down = 4, 2
	}
	// Package image divides toward zero, so left of the origin samples lie off the
	// regular grid. The stretch is kept within the samples that exist.
	stretch := func(from, to, step int) (float64, float64) {
		start := float64(max(0, from%step)) / float64(step)
		return start, min(start+float64(to-from)/float64(step), float64((to-1)/step-from/step+1))
	}
	var area shrink.Area
	area.Left, area.Right = stretch(img.Rect.Min.X, img.Rect.Max.X, across)
	area.Top, area.Bottom = stretch(img.Rect.Min.Y, img.Rect.Max.Y, down)
	return area
}

// reduction is the memory that reducing a picture works in.
type reduction struct {
	first, others shrink.Reducer
	rows          [4][]float32
}

var reductions = sync.Pool{New: func() any { return new(reduction) }}

// reducePlanes averages three planes, of which the last two have the same area.
func reducePlanes(width, height, side int, toRGB *shrink.Matrix, a, b, c plane) *Picture {
	width, height = Fit(width, height, side)
	r := reductions.Get().(*reduction)
	defer reductions.Put(r)
	r.first.Reset(a.area, width, height)
	others := &r.first
	if b.area != a.area {
		others = &r.others
		others.Reset(b.area, width, height)
	}
	p := New(width, height, false)
	for y := range height {
		r.rows[0] = r.first.Plane(r.rows[0], y, a.row)
		r.rows[1] = others.Plane(r.rows[1], y, b.row)
		r.rows[2] = others.Plane(r.rows[2], y, c.row)
		toRGB.Store([][]uint8{p.R, p.G, p.B}, y, &r.rows)
	}
	return p
}

// reducePixels averages a source that may have alpha.
func reducePixels(width, height, side int, toRGB *shrink.Matrix, add shrink.AddPixels) *Picture {
	area := shrink.Whole(width, height)
	width, height = Fit(width, height, side)
	r := reductions.Get().(*reduction)
	defer reductions.Put(r)
	r.first.Reset(area, width, height)
	p := New(width, height, true)
	for y := range height {
		r.first.Pixels(&r.rows, y, add)
		toRGB.Store([][]uint8{p.R, p.G, p.B}, y, &r.rows)
		shrink.Store(p.A, y, r.rows[3])
	}
	if bytes.Count(p.A, []byte{255}) == len(p.A) {
		p.A = nil
	}
	return p
}
