package method

import "github.com/huedex/huedex/internal/simd"

// Sifter is a scorer that bounds scattered rows in bulk, much faster than it scores each.
type Sifter interface {
	// Sift sets, for each picked row of a segment, a ceiling that its score does not exceed.
	Sift(segment Segment, picked []uint32, ceilings []float64)
}

// Sift is [Sifter.Sift] for any scorer. One that is no Sifter gives its scores.
func Sift(scorer Scorer, segment Segment, picked []uint32, ceilings []float64) {
	if sifter, ok := scorer.(Sifter); ok {
		sifter.Sift(segment, picked, ceilings)
		return
	}
	const rowsAhead = 8
	for i, row := range picked {
		if i+rowsAhead < len(picked) {
			simd.Prefetch(segment.Row(int(picked[i+rowsAhead])))
		}
		ceilings[i] = scorer.Score(segment.Row(int(row))).Value
	}
}
