package quantize

import (
	"bytes"
	"math"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method"
)

// MedianOption is the option that switches the vector median filter. Its first
// choice is the default.
func MedianOption(choices ...string) method.Option {
	return method.Option{Name: "median", Summary: "3×3 vector median filter on the quantized picture", Choices: choices}
}

// Distances holds the Euclidean distances between the colors that stand for
// labels. They are in fixed point, so that ties are the same on every machine.
type Distances struct {
	table distanceTable
	count int
}

// Set measures the distances between colors, in steps of 1/7280 of the greatest.
func (d *Distances) Set(colors []Point) {
	distance := func(a, b Point) float64 {
		x, y, z := int(a[0]-b[0]), int(a[1]-b[1]), int(a[2]-b[2])
		return math.Sqrt(float64(x*x + y*y + z*z))
	}
	greatest := 1.0
	for i, a := range colors {
		for _, b := range colors[:i] {
			greatest = max(greatest, distance(a, b))
		}
	}
	d.count = len(colors)
	for i, a := range colors {
		for j, b := range colors[:i] {
			// Rounding up keeps the triangle inequality, on which the kernel rests.
			steps := uint16(max(math.Ceil(distance(a, b)/greatest*(maxDistance-1)), 1))
			d.table[i][j], d.table[j][i] = steps, steps
		}
	}
}

// window is a 3×3 neighborhood in reading order.
type window [9]uint8

// vectorMedian is the filter of Astola, Haavisto and Neuvo: the label in the
// window with the least summed distance to the others, each weighted by its
// alpha. A tie goes to the center, and otherwise to the first.
func (d *Distances) vectorMedian(labels, alpha *window) (median uint8) {
	const center = 4
	least := math.MaxInt
	for i, candidate := range labels {
		sum := 0
		for j, other := range labels {
			sum += int(alpha[j]) * int(d.table[candidate][other])
		}
		if alpha[i] > 0 && (sum < least || sum == least && i == center) {
			median, least = candidate, sum
		}
	}
	return median
}

// filter gives each pixel the vectorMedian of its window, repeating the pixels
// at the picture's edge.
func (s *Segmentation) filter(labels, alpha []uint8, d *Distances) []uint8 {
	stride := s.Width + 2
	size := stride * (s.Height + 2)
	s.padded = lists.Resized(s.padded, 2*size)
	s.filtered = lists.Resized(s.filtered, len(labels))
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
