package features

import (
	"math"

	"github.com/huedex/huedex/method/internal/matrix"
)

const (
	hues = 12
	// colorBins are gray, then the hues of each ring.
	colorBins = 1 + hues*(len(chromas)-1)
	// toneBins are the lightnesses at each contrast, or at each height.
	toneBins = len(lightnesses) * len(contrasts)
)

// The centers of the bins. A cell is shared between the two nearest on each axis.
var (
	chromas     = [...]float32{0, 0.022, 0.06, 0.14}
	lightnesses = [...]float32{0.2, 0.44, 0.68, 0.92}
	contrasts   = [...]float32{0.015, 0.06, 0.16}
	heights     = [len(contrasts)]float32{0.17, 0.5, 0.83}
)

// appendColors appends the roots of two histograms, so that Euclidean distance is
// Hellinger's. Their bins are products of a color and a tone, which makes both
// of them one product of matrices.
func (w *workspace) appendColors(dst []float32) []float32 {
	const colorRows, toneRows = (colorBins + 5) / 6 * 6, 2 * toneBins
	t := w.channels.reset(colorRows+toneRows, len(w.fine.weight))
	colors, tones := t.part(0, colorRows), t.part(colorRows, colorRows+toneRows)
	w.fillColors(colors)
	w.fillTones(tones)
	var shares [colorRows * toneRows]float32
	matrix.Dots(shares[:], colors.values, tones.values, t.length)
	matrix.Roots(shares[:], shares[:])
	for first := 0; first < toneRows; first += toneBins {
		for color := range colorBins {
			dst = append(dst, shares[color*toneRows+first:][:toneBins]...)
		}
	}
	return dst
}

func (w *workspace) fillColors(t table) {
	s := w.scratch.reset(4+len(chromas), t.length)
	cosine, sine, chroma, hue, rings := s.row(0), s.row(1), s.row(2), s.row(3), s.part(4, 4+len(chromas))
	a, b := w.fine.lab[1].from(0, 0)[:t.length], w.fine.lab[2].from(0, 0)[:t.length]
	for i := range chroma {
		chroma[i] = root(a[i]*a[i] + b[i]*b[i])
		inverse := 1 / (chroma[i] + 1e-9)
		cosine[i], sine[i] = a[i]*inverse, b[i]*inverse
	}
	fillTents(rings, chroma, chromas[:])
	copy(t.row(0), rings.row(0))
	for h := range hues {
		// A hue's share falls to zero at the hues before and after it.
		const step = 2 * math.Pi / hues
		side := func(angle, sign float64) [3]float32 {
			sin, cos := math.Sincos(angle)
			return [3]float32{float32(-sign * sin / math.Sin(step)), float32(sign * cos / math.Sin(step))}
		}
		tent(hue, cosine, sine, &[2][3]float32{side(float64(h-1)*step, 1), side(float64(h+1)*step, -1)})
		for ring := 1; ring < len(chromas); ring++ {
			matrix.Multiply(t.row(1+(ring-1)*hues+h), hue, rings.row(ring))
		}
	}
	clear(t.values[colorBins*t.length:])
}

func (w *workspace) fillTones(t table) {
	g := &w.fine
	const bins = len(lightnesses) + len(contrasts)
	s := w.scratch.reset(bins+1, t.length)
	light, other, contrast := s.part(0, len(lightnesses)), s.part(len(lightnesses), bins), s.row(bins)
	clear(contrast)
	for d := range directions {
		matrix.Mix(contrast, contrast, g.edges[d].from(0, 0), 1, 0.7)
	}
	fillTents(light, g.lab[0].from(0, 0), lightnesses[:])
	for l := range lightnesses {
		matrix.Multiply(light.row(l), light.row(l), g.weight)
		matrix.Multiply(light.row(l), light.row(l), g.weight)
	}
	cross := func(first int, values, centers []float32) {
		fillTents(other, values, centers)
		for bin := range toneBins {
			matrix.Multiply(t.row(first+bin), light.row(bin%len(lightnesses)), other.row(bin/len(lightnesses)))
		}
	}
	cross(0, contrast, contrasts[:])
	cross(toneBins, g.down, heights[:])
}

// fillTents shares each value between the rows of the two nearest centers.
func fillTents(t table, values, centers []float32) {
	for i, peak := range centers {
		sides := [2][3]float32{{0, 0, 1}, {0, 0, 1}}
		for side, neighbor := range [2]int{i - 1, i + 1} {
			if neighbor >= 0 && neighbor < len(centers) {
				slope := 1 / (peak - centers[neighbor])
				sides[side] = [3]float32{slope, 0, -slope * centers[neighbor]}
			}
		}
		tent(t.row(i), values, values, &sides)
	}
}

// tentPlain sets dst[i] to the lower of two planes at (x[i], y[i]), kept within
// [0, 1]. Each side holds the factors of x and y, then a constant.
func tentPlain(dst, x, y []float32, sides *[2][3]float32) {
	p, q := sides[0], sides[1]
	for i := range dst {
		dst[i] = max(0, min(1, p[0]*x[i]+p[1]*y[i]+p[2], q[0]*x[i]+q[1]*y[i]+q[2]))
	}
}
