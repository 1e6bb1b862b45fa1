package picture

import "github.com/huedex/huedex/colorspace"

// OKLabPlanes holds a picture's pixels on the scale of [colorspace.OKLab],
// to within 0.0005. L is in [0, 1], and grays have A = B = 0 exactly.
type OKLabPlanes struct{ L, A, B []float32 }

// OKLab returns the picture in OKLab, converting it on first use.
func (p *Picture) OKLab() *OKLabPlanes { return oklabView.Of(p) }

var oklabView = NewView(func(p *Picture, planes *OKLabPlanes) {
	n := p.Pixels()
	planes.L, planes.A, planes.B = resized(planes.L, n), resized(planes.A, n), resized(planes.B, n)
	colorspace.ToOKLab(planes.L, planes.A, planes.B, p.R, p.G, p.B)
})
