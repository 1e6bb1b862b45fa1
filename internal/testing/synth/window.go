package synth

import (
	"slices"

	"github.com/huedex/huedex/picture"
)

// window is a rectangle of a picture's pixels.
type window struct {
	left, top, width, height int
	mirrored                 bool
}

// copy returns the window's pixels, with red, green and blue multiplied by their gains.
func (w window) copy(p *picture.Picture, gains [3]float64) *picture.Picture {
	out := picture.New(w.width, w.height, p.A != nil)
	w.copyPlane(out.R, p.R, p.Width, gains[0])
	w.copyPlane(out.G, p.G, p.Width, gains[1])
	w.copyPlane(out.B, p.B, p.Width, gains[2])
	if p.A != nil {
		w.copyPlane(out.A, p.A, p.Width, 1)
	}
	return out
}

func (w window) copyPlane(dst, src []uint8, stride int, gain float64) {
	var curve [256]uint8
	step := int(gain * (1 << 16))
	for level := range curve {
		curve[level] = uint8(min(255, (level*step+1<<15)>>16))
	}
	for y := range w.height {
		from := src[(w.top+y)*stride+w.left:][:w.width]
		to := dst[y*w.width:][:len(from)]
		for x, level := range from {
			to[x] = curve[level]
		}
		if w.mirrored {
			slices.Reverse(to)
		}
	}
}
