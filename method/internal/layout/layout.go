// Package layout says how much of a color a picture has and where: the entries
// of a spatial chromatic histogram (Cinque and colleagues, 2001).
package layout

import (
	"math"

	"github.com/huedex/huedex/method/internal/quantize"
)

// Entry is the paper's (h, b, σ) for one color. Positions are pixel centers in
// the unit square, with y downward. A color that is absent has the zero Entry.
type Entry struct {
	// Share is h, the color's part of the picture.
	Share float64
	// X and Y are b, the barycenter of its pixels.
	X, Y float64
	// Spread is σ, their root mean square distance from the barycenter.
	Spread float64
}

// Place is (√2 − |b_k − b_u|) / √2.
func Place(k, u *Entry) float64 {
	x, y := k.X-u.X, k.Y-u.Y
	return 1 - math.Sqrt((x*x+y*y)/2)
}

// Spread is min(σ_k, σ_u) / max(σ_k, σ_u), and 1 when both are 0.
func Spread(k, u *Entry) float64 { return Ratio(k.Spread, u.Spread) }

// Ratio is the smaller of two sizes over the larger, and 1 when both are 0.
func Ratio(a, b float64) float64 {
	larger := Max(a, b)
	if larger == 0 {
		return 1
	}
	return Min(a, b) / larger
}

// Min is min for numbers that are not negative. Their bits order as they do,
// and comparing those spares the built-in's care for NaN.
func Min(a, b float64) float64 {
	return math.Float64frombits(min(math.Float64bits(a), math.Float64bits(b)))
}

// Max is max as [Min] is min.
func Max(a, b float64) float64 {
	return math.Float64frombits(max(math.Float64bits(a), math.Float64bits(b)))
}

// Measure fills in the entry of each label, weighting each pixel by its alpha.
func Measure(entries []Entry, s *quantize.Segmentation) {
	// Positions are in half pixels, so that at the working size these sums are
	// whole numbers, which do not depend on the order of the runs.
	type moments struct{ weight, x, y, xx3, yy float64 }
	var sums [quantize.MaxColors]moments
	for i := range s.Runs {
		run := &s.Runs[i]
		weight, length := float64(run.Weight()), float64(run.End-run.Start)
		x, y := float64(run.Start+run.End), float64(2*run.Y+1)
		sum := &sums[run.Label%quantize.MaxColors]
		sum.weight += weight
		sum.x += weight * x
		sum.y += weight * y
		sum.xx3 += weight * (3*x*x + length*length - 1)
		sum.yy += weight * y * y
	}
	total := 0.0
	width, height := float64(2*s.Width), float64(2*s.Height)
	for label := range entries {
		total += sums[label].weight
	}
	clear(entries)
	for label := range entries {
		if sum := sums[label]; sum.weight > 0 {
			x, y := sum.x/sum.weight/width, sum.y/sum.weight/height
			meanSquare := (sum.xx3/(3*width*width) + sum.yy/(height*height)) / sum.weight
			entries[label] = Entry{sum.weight / total, x, y, math.Sqrt(max(0, meanSquare-x*x-y*y))}
		}
	}
}

// Union is the entry that the pixels of two entries have together.
func Union(a, b Entry) Entry {
	if b.Share == 0 {
		return a
	}
	share := a.Share + b.Share
	p, q := a.Share/share, b.Share/share
	x, y := a.X-b.X, a.Y-b.Y
	spread := math.Sqrt(p*a.Spread*a.Spread + q*b.Spread*b.Spread + p*q*(x*x+y*y))
	return Entry{share, p*a.X + q*b.X, p*a.Y + q*b.Y, spread}
}

// Settle drops the digits of a similarity that the order of its terms can
// change, so that a copy scores exactly 1.
func Settle(similarity float64) float64 { return math.Floor(similarity*1e12+0.5) / 1e12 }
