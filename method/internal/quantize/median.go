package quantize

import (
	"math"

	"github.com/huedex/huedex/internal/kernel"
	"github.com/huedex/huedex/method"
)

// MedianOption is the option that switches the vector median filter. Its first
// choice is the default.
func MedianOption(choices ...string) method.Option {
	return method.Option{Name: "median", Summary: "3×3 vector median filter on the quantized picture", Choices: choices}
}

// Distances holds the Euclidean distances between the colors that stand for
// labels. They are in fixed point, so that ties are the same on every machine.
type Distances [MaxColors][MaxColors]uint32

// Set measures the distances between colors, given as coordinates within ±2048.
func (d *Distances) Set(colors []kernel.Point) {
	for i, a := range colors {
		for j, b := range colors[:i+1] {
			x, y, z := int(a[0]-b[0]), int(a[1]-b[1]), int(a[2]-b[2])
			// Rounding up keeps the triangle inequality, on which the fast path rests.
			d[i][j] = uint32(math.Ceil(1024 * math.Sqrt(float64(x*x+y*y+z*z))))
			if i != j {
				d[i][j] = max(d[i][j], 1)
			}
			d[j][i] = d[i][j]
		}
	}
}

// window is a 3×3 neighborhood in reading order.
type window [9]uint8

// vectorMedian is the filter of Astola, Haavisto and Neuvo: the label in the
// window with the least summed distance to the others, each weighted by its
// alpha. A tie goes to the center, and otherwise to the lowest label.
func (d *Distances) vectorMedian(labels, alpha *window) uint8 {
	best := uint64(math.MaxUint64)
	for i, candidate := range labels {
		if alpha[i] == 0 {
			continue
		}
		var sum uint64
		for j, other := range labels {
			sum += uint64(alpha[j]) * uint64(d[candidate][other])
		}
		best = min(best, rank(sum, candidate, i == 4))
	}
	return uint8(best)
}

// rank orders the candidates for a median. Its low byte is the label.
func rank(sum uint64, label uint8, center bool) uint64 {
	var offCenter uint64
	if !center {
		offCenter = 1
	}
	return sum<<9 | offCenter<<8 | uint64(label)
}
