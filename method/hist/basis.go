package hist

import (
	"math"
	"slices"

	"github.com/huedex/huedex/internal/boxtree"
	"github.com/huedex/huedex/method/internal/histogram"
	"github.com/huedex/huedex/method/internal/vector"
)

// basis projects histograms on a few directions that are orthonormal under A.
// By Bessel's inequality, the Euclidean distance between two projections is at
// most the quadratic distance. The directions span the regions of a coarse grid.
type basis struct {
	axes int
	// columns holds, for each bin, what a whole picture in it projects to.
	columns []float64
}

// A projection lies in [-1, 1], since no histogram's norm under A exceeds 1.
const wordsPerUnit = math.MaxUint16 / 2

func newBasis(f *form) *basis {
	b := f.bins
	grid := histogram.Bins{H: min(max(b.H/2, 1), 8), S: min(b.S, 2), V: min(b.V, 2)}
	regions := make([][]entry, grid.Len())
	members := make([][]int, grid.Len())
	for bin := range b.Len() {
		h, s, v := b.Place(bin)
		region := grid.Index(h*grid.H/b.H, s*grid.S/b.S, v*grid.V/b.V)
		regions[region], members[region] = append(regions[region], f.entry(bin, 1)), append(members[region], bin)
	}
	// This is Gram-Schmidt under A, on the images A·gᵀ of the regions' indicators g.
	axes := grid.Len()
	p := &basis{axes, make([]float64, b.Len()*axes)}
	overlap := func(region, axis int) (sum float64) {
		for _, bin := range members[region] {
			sum += p.columns[bin*axes+axis]
		}
		return sum
	}
	for axis, region := range regions {
		for bin, from := range f.from {
			p.columns[bin*axes+axis] = float64(f.times(from, region)) / alike
		}
		for earlier := range axis {
			along := overlap(axis, earlier)
			for column := range slices.Chunk(p.columns, axes) {
				column[axis] -= along * column[earlier]
			}
		}
		norm := math.Sqrt(overlap(axis, axis))
		for column := range slices.Chunk(p.columns, axes) {
			column[axis] /= norm
		}
	}
	return p
}

func (p *basis) project(descriptor []byte, projected []uint16) {
	var sums [32]float64
	for bin := range len(descriptor) / vector.WordSize {
		if word := float64(vector.Word(descriptor, bin)); word != 0 {
			for axis, part := range p.columns[bin*p.axes:][:p.axes] {
				sums[axis&31] += word * part
			}
		}
	}
	for axis := range projected {
		projected[axis] = vector.NearestWord((sums[axis]/histogram.Whole + 1) * wordsPerUnit)
	}
}

// query bounds the distance in a box tree of projections.
func (q *quadratic) query() boxtree.Query {
	p := q.basis()
	projected := make([]uint16, p.axes)
	p.project(q.center, projected)
	// Both the query and the row are rounded.
	bound := boxtree.Query{Metric: boxtree.L2, Slack: 2, Radius: quadraticScale.Radius}
	for _, word := range projected {
		bound.Center, bound.Weights = append(bound.Center, float64(word)), append(bound.Weights, 1.0/wordsPerUnit)
	}
	return bound
}
