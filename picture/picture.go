// Package picture turns the bytes of a file into the working picture that every
// method sees: upright, sRGB, and area-averaged to a small size.
package picture

import (
	"image"

	"github.com/huedex/huedex/colorspace"
	"github.com/huedex/huedex/picture/internal/shrink"
)

// WorkingSide is the long side, in pixels, of the pictures that an index describes.
const WorkingSide = shrink.WorkingSide

// Version changes whenever the same file would give another working picture.
const Version = 1

// Picture is an upright sRGB picture in planes of Width×Height bytes, row by row.
// Once filled it is read-only, and safe for concurrent use.
type Picture struct {
	Width, Height int
	// R, G and B are not premultiplied.
	R, G, B []uint8
	// A is each pixel's weight. It is nil when the picture is opaque.
	A []uint8
	// Unaveraged is of the same size, and has one real pixel from the area that each averaged pixel
	// covers. Only a picture that was reduced to WorkingSide has it, and a JPEG photo only if it is large.
	Unaveraged *Picture

	views viewSlots
}

// New returns a black picture. With alpha, it is transparent as well.
func New(width, height int, alpha bool) *Picture { return fromPlanes(shrink.New(width, height, alpha)) }

// Pixels is the length of each plane.
func (p *Picture) Pixels() int { return p.Width * p.Height }

// Color returns the pixel at an offset into the planes.
func (p *Picture) Color(i int) colorspace.RGB {
	return colorspace.RGB{R: p.R[i], G: p.G[i], B: p.B[i]}
}

// Alpha returns the weight of the pixel at an offset into the planes.
func (p *Picture) Alpha(i int) uint8 {
	if p.A == nil {
		return 255
	}
	return p.A[i]
}

// Image copies the picture into a standard image.
func (p *Picture) Image() *image.NRGBA { return p.planes().Image() }

// FromImage area-averages an sRGB image to at most side pixels on its long
// side, weighting each pixel by its alpha. A side of 0 keeps the full size.
func FromImage(img image.Image, side int) *Picture { return fromPlanes(shrink.Image(img, side)) }

// Reduce area-averages the picture to at most side pixels on its long side. The result is a new picture.
func (p *Picture) Reduce(side int) *Picture { return fromPlanes(p.planes().Reduce(side)) }

// Fit returns the size that a picture gets when its long side may be at most
// side. Pictures are never enlarged, and a side of 0 keeps the full size.
func Fit(width, height, side int) (int, int) { return shrink.Fit(width, height, side) }

func fromPlanes(p *Planes) *Picture {
	if p == nil {
		return nil
	}
	return &Picture{
		Width: p.Width, Height: p.Height, R: p.R, G: p.G, B: p.B, A: p.A,
		Unaveraged: fromPlanes(p.Unaveraged),
	}
}

func (p *Picture) planes() *Planes {
	return &Planes{Width: p.Width, Height: p.Height, R: p.R, G: p.G, B: p.B, A: p.A}
}

// Flatten returns the picture on an opaque ground, so that a shape which is all
// in the alpha shows. The ground is white, or black under a nearly white subject.
// An opaque picture is returned as it is.
func (p *Picture) Flatten() *Picture {
	if p.A == nil {
		return p
	}
	const nearlyWhite = 235
	var levels, weight uint64
	for i, alpha := range p.A {
		levels += uint64(alpha) * (uint64(p.R[i]) + uint64(p.G[i]) + uint64(p.B[i]))
		weight += 3 * uint64(alpha)
	}
	ground := uint32(255)
	if levels > nearlyWhite*weight {
		ground = 0
	}
	flat := New(p.Width, p.Height, false)
	for _, planes := range [][2][]uint8{{flat.R, p.R}, {flat.G, p.G}, {flat.B, p.B}} {
		dst, src := planes[0][:len(p.A)], planes[1][:len(p.A)]
		for i, alpha := range p.A {
			dst[i] = uint8((uint32(src[i])*uint32(alpha) + ground*uint32(255-alpha) + 127) / 255)
		}
	}
	return flat
}
