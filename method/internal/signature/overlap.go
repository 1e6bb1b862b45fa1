package signature

import (
	"math"

	"github.com/huedex/huedex/internal/simd"
)

// These kernels bound the intersection of histograms, one color of many pictures
// at a time. A picture's share of the color is given by its root, a byte r that
// stands for r²/2. The sums are a multiple of Lanes long and saturate,
// and weights are fractions of 2¹⁵.

// AddOverlaps adds weight × min(share, the picture's share) to each picture's
// sum. The picture's share is its total over one or more planes of roots.
func AddOverlaps(sums []int16, roots [][]uint8, share, weight int16) {
	_ = roots[0]
	for _, plane := range roots {
		_ = plane[lastLane(sums)]
	}
	addOverlaps(sums, roots, share, weight)
}

func addOverlapsPlain(sums []int16, roots [][]uint8, share, weight int16) {
	for i, sum := range sums {
		total := 0
		for _, plane := range roots {
			total += int(plane[i]) * int(plane[i]) / 2
		}
		sums[i] = addSaturating(sum, simd.MulQ15(int16(min(total, int(share))), weight))
	}
}

// Placed is one color of many pictures: its roots, and the planes of the
// features PlaceX, PlaceY and EntrySpread.
type Placed struct{ Roots, X, Y, Spread []uint8 }

const (
	// layoutRounding is the most that rounding the features adds to their loss.
	layoutRounding = 4
	// layoutStep is what each step of that loss takes off a factor of 2¹⁵.
	layoutStep = 69
)

// AddPlacedOverlaps is [AddOverlaps] with each overlap scaled down by the loss
// between the picture's features and x, y and spread.
func AddPlacedOverlaps(sums []int16, p Placed, share, weight int16, x, y, spread uint8) {
	last := lastLane(sums)
	_, _, _, _ = p.Roots[last], p.X[last], p.Y[last], p.Spread[last]
	addPlacedOverlaps(sums, &p, share, weight, x, y, spread)
}

func addPlacedOverlapsPlain(sums []int16, p *Placed, share, weight int16, x, y, spread uint8) {
	for i, sum := range sums {
		loss := min(roughLength(byteGap(p.X[i], x), byteGap(p.Y[i], y))+spreadLoss(byteGap(p.Spread[i], spread)), 255)
		factor := int16(math.MaxInt16 - layoutStep*max(loss-layoutRounding, 0))
		overlap := min(int16(int(p.Roots[i])*int(p.Roots[i])/2), share)
		sums[i] = addSaturating(sum, simd.MulQ15(simd.MulQ15(overlap, weight), factor))
	}
}

// FirstAtLeast returns where the first block of Lanes sums starts that
// has one of at least least, or else the number of sums.
func FirstAtLeast(sums []int16, least int16) int {
	_ = sums[lastLane(sums)]
	return firstAtLeast(sums, least)
}

func firstAtLeastPlain(sums []int16, least int16) (first int) {
	for i, sum := range sums {
		if sum >= least {
			return i - i%Lanes
		}
	}
	return len(sums)
}

// lastLane is the last index of the sums, and out of range unless they are whole blocks.
func lastLane(sums []int16) int {
	if len(sums)%Lanes != 0 {
		return -1
	}
	return len(sums) - 1
}

func addSaturating(a, b int16) int16 { return int16(min(int32(a)+int32(b), math.MaxInt16)) }
