// Package picture turns the bytes of a file into the working picture that every
// method sees: upright, sRGB, and area-averaged to a small size.
package picture

import (
	"image"

	"github.com/huedex/huedex/colorspace"
)

// WorkingSide is the long side, in pixels, of the pictures that an index describes.
const WorkingSide = 128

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

	views viewSlots
}

// New returns a black picture. With alpha, it is transparent as well.
func New(width, height int, alpha bool) *Picture {
	n := width * height
	planes := make([]uint8, 3*n)
	p := &Picture{Width: width, Height: height, R: planes[:n:n], G: planes[n : 2*n : 2*n], B: planes[2*n:]}
	if alpha {
		p.A = make([]uint8, n)
	}
	return p
}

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
func (p *Picture) Image() *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, p.Width, p.Height))
	for i := range p.R {
		*(*[4]uint8)(img.Pix[4*i:]) = [4]uint8{p.R[i], p.G[i], p.B[i], p.Alpha(i)}
	}
	return img
}

// Fit returns the size that a picture gets when its long side may be at most
// side. Pictures are never enlarged, and a side of 0 keeps the full size.
func Fit(width, height, side int) (int, int) {
	long := max(width, height)
	if side <= 0 || long <= side {
		return width, height
	}
	scale := func(n int) int { return max(1, int((int64(n)*int64(side)+int64(long/2))/int64(long))) }
	return scale(width), scale(height)
}
