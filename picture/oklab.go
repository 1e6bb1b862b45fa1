package picture

// OKLabPlanes holds a picture's pixels on the scale of [colorspace.OKLab].
type OKLabPlanes struct{ L, A, B []float32 }

// OKLab returns the picture in OKLab, converting it on first use.
func (p *Picture) OKLab() *OKLabPlanes { return oklabView.Of(p) }

var oklabView = NewView(func(p *Picture, planes *OKLabPlanes) {
	n := p.Pixels()
	planes.L, planes.A, planes.B = resized(planes.L, n), resized(planes.A, n), resized(planes.B, n)
	for i := range n {
		c := p.Color(i).OKLab()
		planes.L[i], planes.A[i], planes.B[i] = float32(c.L), float32(c.A), float32(c.B)
	}
})
