package hist

import (
	"math"
	"sync"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/histogram"
	"github.com/huedex/huedex/method/internal/vector"
)

const quadraticScale vector.Scale = 0.16

// binCenters returns each bin's place in the HSV cylinder.
func binCenters(b histogram.Bins) [][3]float64 {
	centers := make([][3]float64, b.Len())
	for bin := range centers {
		h, s, v := b.Place(bin)
		middle := func(step, steps int) float64 { return (float64(step) + 0.5) / float64(steps) }
		sin, cos := math.Sincos(2 * math.Pi * middle(h, b.H))
		centers[bin] = [3]float64{middle(s, b.S) * cos, middle(s, b.S) * sin, middle(v, b.V)}
	}
	return centers
}

// similarity is an entry of A: 1 less the distance of two colors over the cylinder's diagonal.
func similarity(a, b [3]float64) float64 {
	x, y, z := a[0]-b[0], a[1]-b[1], a[2]-b[2]
	return 1 - math.Sqrt((x*x+y*y+z*z)/5)
}

// quadratic is Niblack's distance from one histogram I.
type quadratic struct {
	*form
	center shares
	// product is A·Iᵀ, and own is I·A·Iᵀ.
	product []int64
	own     int64
}

// newQuadratic takes I in words, and makes it a histogram again if feedback has taken some below 0.
func newQuadratic(f *form, center []float64) *quadratic {
	counts := make([]int64, len(center))
	total := int64(0)
	for i, word := range center {
		counts[i] = int64(max(word, 0) * 1024)
		total += counts[i]
	}
	descriptor := make([]byte, f.bins.Width())
	encode(descriptor, counts, max(total, 1))
	q := &quadratic{form: f, product: make([]int64, len(center))}
	q.center.read(descriptor)
	f.times(q.product, f.starts, &q.center)
	for bin, product := range q.product {
		q.own += product * int64(vector.Word(descriptor, bin))
	}
	return q
}

// workspace holds the bins that one histogram fills.
type workspace struct {
	shares
	bins     []int
	starts   []uint32
	products []int64
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// score is d_A = √((H−I)·A·(H−I)ᵀ), multiplied out so that only H's filled bins cost time.
func (q *quadratic) score(descriptor []byte) method.Score {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	w.read(descriptor)
	w.bins, w.starts, w.products = w.bins[:0], w.starts[:0], w.products[:0]
	for bin, word := range w.words {
		if word != 0 {
			w.bins = append(w.bins, bin)
			w.starts = append(w.starts, q.starts[bin])
			w.products = append(w.products, 0)
		}
	}
	q.times(w.products, w.starts, &w.shares)
	square := q.own
	for i, bin := range w.bins {
		square += int64(uint16(w.words[bin])) * (w.products[i] - 2*q.product[bin])
	}
	return quadraticScale.Score(math.Sqrt(float64(max(square, 0))/alike) / histogram.Whole)
}
