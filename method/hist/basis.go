package hist

import (
	"math"

	"github.com/huedex/huedex/method/internal/boxtree"
	"github.com/huedex/huedex/method/internal/histogram"
	"github.com/huedex/huedex/method/internal/matrix"
	"github.com/huedex/huedex/method/internal/vector"
)

// basis projects histograms on a few directions that are orthonormal under A.
// By Bessel's inequality, the Euclidean distance between two projections is at
// most the quadratic distance. The directions span the regions of a coarse grid.
type basis struct {
	// directions holds, from each of starts on, what a whole picture in each bin projects to.
	directions []int16
	starts     []uint32
}

// A projection lies in [-1, 1], since no histogram's norm under A exceeds 1.
const wordsPerUnit = math.MaxInt16

func newBasis(f *form) *basis {
	b := f.bins
	grid := histogram.Bins{H: min(max(b.H/2, 1), 8), S: min(b.S, 4), V: min(b.V, 4)}
	regions := make([][]int, grid.Len())
	for bin := range b.Len() {
		h, s, v := b.Place(bin)
		region := grid.Index(h*grid.H/b.H, s*grid.S/b.S, v*grid.V/b.V)
		regions[region] = append(regions[region], bin)
	}
	p := new(basis)
	for _, direction := range orthonormalImages(f, regions) {
		p.starts = append(p.starts, uint32(len(p.directions)))
		for _, part := range direction {
			p.directions = append(p.directions, int16(math.Round(part*wordsPerUnit)))
		}
	}
	p.directions = append(p.directions, make([]int16, matrix.WindowStep)...)
	return p
}

// orthonormalImages is Gram-Schmidt under A on the regions' indicators g. It returns each A·gᵀ.
func orthonormalImages(f *form, regions [][]int) (images [][]float64) {
	for _, region := range regions {
		overlap := func(image []float64) (sum float64) {
			for _, bin := range region {
				sum += image[bin]
			}
			return sum
		}
		image := make([]float64, len(f.starts))
		for bin, start := range f.starts {
			for _, other := range region {
				at := int(start) + other
				image[bin] += float64(int32(f.high[at])<<partBits|int32(f.low[at])) / alike
			}
		}
		for _, earlier := range images {
			along := overlap(earlier)
			for bin := range image {
				image[bin] -= along * earlier[bin]
			}
		}
		norm := math.Sqrt(overlap(image))
		for bin := range image {
			image[bin] /= norm
		}
		images = append(images, image)
	}
	return images
}

func (p *basis) axes() int { return len(p.starts) }

func (p *basis) project(x *shares, projected []uint16) {
	for axis, product := range x.dot(p.directions, p.starts) {
		projected[axis] = vector.NearestWord(float64(product)*(1.0/histogram.Whole) + wordsPerUnit)
	}
}

// query bounds the distance in a box tree of projections.
func (q *quadratic) query() boxtree.Query {
	p := q.basis()
	projected := make([]uint16, p.axes())
	p.project(&q.center, projected)
	// Query and row are each off by half a word in the directions, and half a word in the result.
	bound := boxtree.Query{Metric: boxtree.L2, Slack: 3, Radius: quadraticScale.Radius}
	for _, word := range projected {
		bound.Center = append(bound.Center, float64(word))
		bound.Weights = append(bound.Weights, 1.0/wordsPerUnit)
	}
	return bound
}
