package hist

import (
	"math"
	"slices"
	"sync"

	"github.com/huedex/huedex/method/internal/histogram"
	"github.com/huedex/huedex/method/internal/matrix"
	"github.com/huedex/huedex/method/internal/vector"
)

const (
	// An entry of the form is two parts of partBits, and alike stands for 1.
	// Whole numbers make every processor give the same distance.
	partBits = 14
	alike    = 1 << (2 * partBits)
)

// form is Niblack's matrix A. Turning both hues leaves an entry as it is, so each
// row is a window on a table that goes round the hues twice.
type form struct {
	bins      histogram.Bins
	high, low []int16
	// starts says where each bin's row begins.
	starts []uint32
	basis  func() *basis
}

func newForm(b histogram.Bins) *form {
	f := &form{bins: b}
	f.basis = sync.OnceValue(func() *basis { return newBasis(f) })
	plane := b.S * b.V
	centers := binCenters(b)
	length := 2*b.Len() - plane
	size := plane*length + matrix.WindowStep
	f.high, f.low = make([]int16, size), make([]int16, size)
	for i := range plane * length {
		entry := int32(math.Round(alike * similarity(centers[i/length], centers[(i%length+plane)%b.Len()])))
		f.high[i], f.low[i] = int16(entry>>partBits), int16(entry&(1<<partBits-1))
	}
	for bin := range b.Len() {
		f.starts = append(f.starts, uint32(bin%plane*length+(b.H-1-bin/plane)*plane))
	}
	return f
}

// times sets each product to one row of A times the shares, in words × alike.
func (f *form) times(products []int64, starts []uint32, x *shares) {
	for i, part := range x.dot(f.high, starts) {
		products[i] = int64(part) << partBits
	}
	for i, part := range x.dot(f.low, starts) {
		products[i] += int64(part)
	}
}

// shares are a descriptor as the kernel takes it, with room for the results.
type shares struct {
	// words are signed, so that the one share that can be over a half, at
	// largest, is 2¹⁶ too low.
	words    []int16
	largest  int
	products []int32
}

func (x *shares) read(descriptor []byte) {
	n := len(descriptor) / vector.WordSize
	x.words = append(x.words[:0], make([]int16, n+-n&(matrix.WindowStep-1))...)
	vector.ReadWords(x.words[:n], descriptor)
	x.largest = slices.IndexFunc(x.words, func(word int16) bool { return word < 0 })
}

// dot returns the products with windows on a table, valid until the next call.
func (x *shares) dot(table []int16, starts []uint32) []int32 {
	x.products = append(x.products[:0], make([]int32, len(starts))...)
	matrix.DotWindows(x.products, table, starts, x.words)
	if x.largest >= 0 {
		for i, start := range starts {
			x.products[i] += int32(table[int(start)+x.largest]) << 16
		}
	}
	return x.products
}
