package quantize

import (
	"bytes"
	"math/bits"

	"github.com/huedex/huedex/internal/kernel"
)

// filter gives each pixel the vectorMedian of its window, repeating the pixels
// at the picture's edge. By the triangle inequality, a label that fills five
// places of an opaque window is its median, and that settles most pixels.
func (s *Segmentation) filter(labels, alpha []uint8, d *Distances) []uint8 {
	stride := s.Width + 2
	size := stride * (s.Height + 2)
	s.padded, s.filtered = Resized(s.padded, 2*size), Resized(s.filtered, len(labels))
	padded := s.pad(s.padded[:size], labels)
	var undecided [64]uint8
	for i := range undecided {
		undecided[i] = kernel.NoMajority
	}
	for y := range s.Height {
		row, source := s.row(s.filtered, y), padded[y*stride:]
		kernel.Majorities(row, source, source[stride:], source[2*stride:])
		for base := 0; base < len(row); base += 64 {
			open := ^differing(row[base:], undecided[:]) & (^uint64(0) >> max(0, base+64-len(row)))
			for ; open != 0; open &= open - 1 {
				x := base + bits.TrailingZeros64(open)
				row[x] = d.opaqueMedian(source[x:], stride)
			}
		}
	}
	if alpha != nil {
		s.refilterTranslucent(padded, s.pad(s.padded[size:], alpha), d)
	}
	return s.filtered
}

// refilterTranslucent works out again the visible pixels whose window has unequal weights.
func (s *Segmentation) refilterTranslucent(labels, alpha []uint8, d *Distances) {
	stride := s.Width + 2
	for y := range s.Height {
		for x := range s.Width {
			corner := y*stride + x
			if weights := windowAt(alpha[corner:], stride); weights[4] > 0 && !bytes.Equal(weights[1:], weights[:8]) {
				around := windowAt(labels[corner:], stride)
				s.filtered[y*s.Width+x] = d.vectorMedian(&around, &weights)
			}
		}
	}
}

// pad copies a plane into dst with its edge repeated once all around.
func (s *Segmentation) pad(dst, plane []uint8) []uint8 {
	stride := s.Width + 2
	for y := range s.Height + 2 {
		from, to := s.row(plane, min(max(y-1, 0), s.Height-1)), dst[y*stride:]
		copy(to[1:], from)
		to[0], to[stride-1] = from[0], from[s.Width-1]
	}
	return dst
}

func windowAt(plane []uint8, stride int) window {
	a, b, c := plane[:3], plane[stride:stride+3], plane[2*stride:2*stride+3]
	return window{a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2]}
}

// opaqueMedian is vectorMedian for equal weights, of the window that starts the plane.
func (d *Distances) opaqueMedian(plane []uint8, stride int) uint8 {
	const m = MaxColors - 1
	top, middle, bottom := plane[:3], plane[stride:stride+3], plane[2*stride:2*stride+3]
	a, b, c := top[0]&m, top[1]&m, top[2]&m
	e, f, g := middle[0]&m, middle[1]&m, middle[2]&m
	h, i, j := bottom[0]&m, bottom[1]&m, bottom[2]&m
	present := uint64(1)<<a | 1<<b | 1<<c | 1<<e | 1<<f | 1<<g | 1<<h | 1<<i | 1<<j
	best := ^uint64(0)
	for ; present != 0; present &= present - 1 {
		label := uint8(bits.TrailingZeros64(present)) & m
		to := &d[label]
		best = min(best, rank(uint64(to[a]+to[b]+to[c]+to[e]+to[f]+to[g]+to[h]+to[i]+to[j]), label, label == f))
	}
	return uint8(best)
}
