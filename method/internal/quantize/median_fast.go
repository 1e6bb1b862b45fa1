package quantize

import (
	"bytes"
)

// filter gives each pixel the vectorMedian of its window, repeating the pixels
// at the picture's edge.
func (s *Segmentation) filter(labels, alpha []uint8, d *Distances) []uint8 {
	stride := s.Width + 2
	size := stride * (s.Height + 2)
	s.padded, s.filtered = Resized(s.padded, 2*size), Resized(s.filtered, len(labels))
	padded := s.pad(s.padded[:size], labels)
	for y := range s.Height {
		source := padded[y*stride:]
		vectorMedians(s.row(s.filtered, y), source, source[stride:], source[2*stride:], &d.table, d.count)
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
