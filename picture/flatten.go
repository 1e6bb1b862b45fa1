package picture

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
