package hist

import (
	"math"
	"sync"

	"github.com/huedex/huedex/method"
	"github.com/huedex/huedex/method/internal/histogram"
	"github.com/huedex/huedex/method/internal/vector"
)

const (
	// alike stands for a similarity of 1. Whole numbers keep the form exact.
	alike                       = 1 << 28
	quadraticScale vector.Scale = 0.2
)

// similarity is an entry of Niblack's matrix A: 1 − the distance in the HSV
// cylinder over its diagonal, for the centers of two bins.
func similarity(b histogram.Bins, hueSteps, s1, s2, valueSteps int) float64 {
	r1, r2 := (float64(s1)+0.5)/float64(b.S), (float64(s2)+0.5)/float64(b.S)
	sin, cos := math.Sincos(2 * math.Pi * float64(hueSteps) / float64(b.H))
	x, y, z := r1-r2*cos, r2*sin, float64(valueSteps)/float64(b.V)
	return 1 - math.Sqrt((x*x+y*y+z*z)/5)
}

// form is the matrix A. An entry depends on two saturations and on differences of
// hue and value, so a small table holds them all: A[i][j] is table[from[i]+to[j]].
type form struct {
	bins     histogram.Bins
	table    []int32
	from, to []int32
	basis    func() *basis
}

func newForm(b histogram.Bins) *form {
	f := &form{bins: b}
	f.basis = sync.OnceValue(func() *basis { return newBasis(f) })
	steps := histogram.Bins{H: 2*b.H - 1, S: b.S, V: 2*b.V - 1}
	for s1 := range b.S {
		for i := range steps.Len() {
			h, s2, v := steps.Place(i)
			// One order of the saturations keeps A exactly symmetric.
			entry := similarity(b, max(h-b.H+1, b.H-1-h), min(s1, s2), max(s1, s2), v-b.V+1)
			f.table = append(f.table, int32(math.Round(entry*alike)))
		}
	}
	for i := range b.Len() {
		h, s, v := b.Place(i)
		f.from = append(f.from, int32(s*steps.Len()+steps.Index(b.H-1-h, 0, b.V-1-v)))
		f.to = append(f.to, int32(steps.Index(h, s, v)))
	}
	return f
}

// entry is a bin of a sparse vector.
type entry struct{ from, to, value int32 }

func (f *form) entry(bin int, value int32) entry { return entry{f.from[bin], f.to[bin], value} }

// times returns one row of A times a sparse vector.
func (f *form) times(from int32, z []entry) (sum int64) {
	row := f.table[from:]
	for _, e := range z {
		sum += int64(row[e.to]) * int64(e.value)
	}
	return sum
}

// square returns z·A·zᵀ.
func (f *form) square(z []entry) (sum int64) {
	for i, e := range z {
		sum += int64(e.value) * (alike*int64(e.value) + 2*f.times(e.from, z[:i]))
	}
	return sum
}

// quadratic is Niblack's distance from one histogram I.
type quadratic struct {
	*form
	// center is I as a descriptor, pull is A·Iᵀ, and own is I·A·Iᵀ.
	center []byte
	pull   []int64
	own    int64
}

// newQuadratic takes I in words. Feedback may have made some negative.
func newQuadratic(f *form, center []float64) *quadratic {
	total := 0.0
	for _, word := range center {
		total += max(word, 0)
	}
	q := &quadratic{form: f, center: make([]byte, f.bins.Width())}
	for i, word := range center {
		vector.PutWord(q.center, i, vector.NearestWord(word*(histogram.Whole/total)))
	}
	filled := f.filled(nil, q.center)
	for _, from := range f.from {
		q.pull = append(q.pull, f.times(from, filled))
	}
	q.own = f.square(filled)
	return q
}

// filled appends the bins of a descriptor that are not empty.
func (f *form) filled(z []entry, descriptor []byte) []entry {
	for bin := range f.from {
		if word := vector.Word(descriptor, bin); word != 0 {
			z = append(z, f.entry(bin, int32(word)))
		}
	}
	return z
}

// score is d_A = √((H−I)·A·(H−I)ᵀ), multiplied out so that only H's filled bins cost time.
func (q *quadratic) score(descriptor []byte) method.Score {
	square := q.own + q.square(q.filled(make([]entry, 0, 256), descriptor))
	for bin, pull := range q.pull {
		square -= 2 * pull * int64(vector.Word(descriptor, bin))
	}
	return quadraticScale.Score(math.Sqrt(float64(max(square, 0))/alike) / histogram.Whole)
}
