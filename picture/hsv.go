package picture

import "github.com/huedex/huedex/colorspace"

// HSVPlanes holds a picture's pixels on the scale of [colorspace.HSV], each
// value the float32 nearest to the exact one.
type HSVPlanes struct{ H, S, V []float32 }

// HSV returns the picture in HSV, converting it on first use.
func (p *Picture) HSV() *HSVPlanes { return hsvView.Of(p) }

var hsvView = NewView(func(p *Picture, planes *HSVPlanes) {
	n := p.Pixels()
	planes.H, planes.S, planes.V = resized(planes.H, n), resized(planes.S, n), resized(planes.V, n)
	colorspace.ToHSV(planes.H, planes.S, planes.V, p.R, p.G, p.B)
})
