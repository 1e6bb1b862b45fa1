package features

import (
	"math"

	"github.com/huedex/huedex/internal/kernel"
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
	const colorRows = (colorBins + kernel.DotRows - 1) / kernel.DotRows * kernel.DotRows
	g := &w.fine
	t := w.table(colorRows+2*toneBins, len(g.weight))
	w.fillColors(table{t.rows(0, colorRows), t.length})
	w.fillTones(table{t.rows(colorRows, colorRows+2*toneBins), t.length})
	var shares [2 * toneBins * colorRows]float32
	kernel.Dots(shares[:], t.rows(colorRows, colorRows+2*toneBins), t.rows(0, colorRows), t.length)
	kernel.Roots(shares[:], shares[:])
	for tone := range 2 * toneBins {
		dst = append(dst, shares[tone*colorRows:][:colorBins]...)
	}
	return dst
}

func (w *workspace) fillColors(t table) {
	w.scratch = resized(w.scratch, (4+len(chromas))*t.length)
	s := table{w.scratch, t.length}
	cosine, sine, chroma, hue, rings := s.row(0), s.row(1), s.row(2), s.row(3), table{s.values[4*t.length:], t.length}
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
		kernel.Tent(hue, cosine, sine, &[2][3]float32{side(float64(h-1)*step, 1), side(float64(h+1)*step, -1)})
		for ring := 1; ring < len(chromas); ring++ {
			kernel.Multiply(t.row(1+(ring-1)*hues+h), hue, rings.row(ring))
		}
	}
	clear(t.values[colorBins*t.length:])
}

func (w *workspace) fillTones(t table) {
	g := &w.fine
	w.scratch = resized(w.scratch, (1+len(lightnesses)+len(contrasts))*t.length)
	s := table{w.scratch, t.length}
	contrast := s.row(0)
	light, other := table{s.rows(1, 1+len(lightnesses)), t.length}, table{s.values[(1+len(lightnesses))*t.length:], t.length}
	clear(contrast)
	for d := range directions {
		kernel.Mix(contrast, contrast, g.edges[d].from(0, 0), 1, 0.7)
	}
	fillTents(light, g.lab[0].from(0, 0), lightnesses[:])
	for l := range lightnesses {
		kernel.Multiply(light.row(l), light.row(l), g.weight)
		kernel.Multiply(light.row(l), light.row(l), g.weight)
	}
	cross := func(first int, values, centers []float32) {
		fillTents(other, values, centers)
		for bin := range toneBins {
			kernel.Multiply(t.row(first+bin), light.row(bin%len(lightnesses)), other.row(bin/len(lightnesses)))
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
		kernel.Tent(t.row(i), values, values, &sides)
	}
}
