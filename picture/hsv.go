package picture

// HSVPlanes holds a picture's pixels on the scale of [colorspace.HSV].
type HSVPlanes struct{ H, S, V []float32 }

// HSV returns the picture in HSV, converting it on first use.
func (p *Picture) HSV() *HSVPlanes { return hsvView.Of(p) }

var hsvView = NewView(func(p *Picture, planes *HSVPlanes) {
	n := p.Pixels()
	planes.H, planes.S, planes.V = resized(planes.H, n), resized(planes.S, n), resized(planes.V, n)
	for i := range n {
		c := p.Color(i).HSV()
		planes.H[i], planes.S[i], planes.V[i] = float32(c.H), float32(c.S), float32(c.V)
	}
})
