// Package shrink resizes by area averaging: each new pixel is the mean of the
// part of the source that it covers. It works a row at a time, down the columns
// first, so it never holds more than a row of the source.
package shrink

import (
	"math"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/simd"
)

// Area is a rectangle in units of source samples. Its edges may cut through
// samples, as a picture's edges do in a subsampled plane.
type Area struct{ Left, Top, Right, Bottom float64 }

// Whole is the area of a plane of the given size.
func Whole(width, height int) Area { return Area{Right: float64(width), Bottom: float64(height)} }

// axis divides the stretch from start to end into equal cells.
type axis struct {
	start, end float64
	cells      int
}

// cover returns the first sample that a cell touches, and appends the share of the cell that each sample fills.
func (a axis) cover(cell int, shares []float32) (int, []float32) {
	length, cells := a.end-a.start, float64(a.cells)
	from := a.start + length*float64(cell)/cells
	to := min(a.end, a.start+length*float64(cell+1)/cells)
	first := int(from)
	scale := cells / length
	for edge := float64(first + 1); edge < to; edge++ {
		shares = append(shares, float32((edge-from)*scale))
		from = edge
	}
	return first, append(shares, float32((to-from)*scale))
}

// Reducer averages an area down to rows of pixels. Its buffers are reused after [Reducer.Reset].
type Reducer struct {
	across, down axis
	filter       RowFilter
	// samples is how much of each source row the area touches.
	samples int

	// The cover of the latest row is kept, as several planes may ask for it.
	row, firstSource int
	shares           []float32

	columns, interleaved []float32
}

// Reset prepares to average an area to width×height pixels.
func (r *Reducer) Reset(area Area, width, height int) {
	r.down = axis{area.Top, area.Bottom, height}
	r.row = -1
	across := axis{area.Left, area.Right, width}
	if across == r.across {
		return
	}
	r.across = across
	r.samples = int(math.Ceil(area.Right))
	r.filter.Reset(width, int((area.Right-area.Left)/float64(width))+2)
	for x := range width {
		var first int
		first, r.shares = across.cover(x, r.shares[:0])
		r.filter.Set(x, uint32(first), r.shares)
	}
	r.columns = lists.Resized(r.columns, max(r.samples, r.filter.Inputs()))
}

// Plane returns row y of the result, in dst's memory if that is enough. It asks
// source for rows from the top down; neighboring results may share one.
func (r *Reducer) Plane(dst []float32, y int, source func(y int) []uint8) []float32 {
	r.seek(y)
	sums := r.columns[:r.samples]
	clear(sums)
	for i, share := range r.shares {
		simd.AddSamples(sums, source(r.firstSource+i), share)
	}
	return r.averageAcross(dst)
}

// AddPixels adds weight times row y of a source to sums. A pixel is four samples
// from 0 to 255: three that are premultiplied, then alpha.
type AddPixels func(sums []float32, y int, weight float32)

// Pixels sets dst to row y of the result: three colors that are no longer premultiplied, then alpha.
func (r *Reducer) Pixels(dst *[4][]float32, y int, add AddPixels) {
	r.Interleaved(dst[:], y, 4, add)
	Unpremultiply(dst[3], dst[:3]...)
}

// Interleaved sets dst to row y of the result, for the first channels of a source whose pixels are step samples long.
func (r *Reducer) Interleaved(dst [][]float32, y, step int, add AddPixels) {
	r.seek(y)
	r.interleaved = lists.Resized(r.interleaved, step*r.samples)
	clear(r.interleaved)
	for i, share := range r.shares {
		add(r.interleaved, r.firstSource+i, share)
	}
	for channel := range dst {
		columns, samples := r.columns[:r.samples], r.interleaved[channel:]
		for x := range columns {
			columns[x] = samples[step*x]
		}
		dst[channel] = r.averageAcross(dst[channel])
	}
}

// Unpremultiply divides rows by alpha's share of 255.
func Unpremultiply(alpha []float32, rows ...[]float32) {
	for x, a := range alpha {
		if a > 0 {
			for _, row := range rows {
				row[x] *= 255 / a
			}
		}
	}
}

func (r *Reducer) seek(y int) {
	if y != r.row {
		r.row = y
		r.firstSource, r.shares = r.down.cover(y, r.shares[:0])
	}
}

func (r *Reducer) averageAcross(dst []float32) []float32 {
	dst = lists.Resized(dst, r.filter.Outputs())
	r.filter.Apply(dst, r.columns)
	return dst[:r.across.cells]
}
