package shrink

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/huedex/huedex/internal/simd"
)

// WorkingSide is the long side of the results that get [Planes.Unaveraged].
const WorkingSide = 128

// IsWorkingSize reports whether a result is the working picture of a larger source.
func IsWorkingSize(width, height, sourceWidth, sourceHeight int) bool {
	return max(width, height) == WorkingSide && max(sourceWidth, sourceHeight) > WorkingSide
}

// Picker takes one real pixel from the part of a source that each pixel of a result covers, as the
// source's rows go by. Its position in that part follows the golden ratio, so that thin lines and
// stripes are picked as often as their area deserves. The nil Picker takes nothing.
//
// In a very large source, a real pixel is the mean of a small square, since nobody sees finer detail.
type Picker struct {
	area          Area
	width, height int
	// planes receive the samples at some offsets into each pixel of the source, which is step samples long.
	planes  [][]uint8
	offsets []int
	step    int
	square  int
	// order has the result's columns by the depth at which they are picked.
	order []int
	// next is the position in order, over all rows, that each line of the square has come to.
	next [maxSquare]int
}

const maxSquare = 4

// goldenFractions are spread evenly from 0 to 1, however many are taken.
var goldenFractions = sync.OnceValue(func() *[WorkingSide]float64 {
	var fractions [WorkingSide]float64
	for i := range fractions {
		_, fractions[i] = math.Modf(float64(i+1) * math.Phi)
	}
	return &fractions
})

// goldenOrder has the indexes of goldenFractions, the smallest fraction first.
var goldenOrder = sync.OnceValue(func() []int {
	fractions := goldenFractions()
	order := make([]int, len(fractions))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(fractions[a], fractions[b]) })
	return order
})

// NewPicker picks from an area into some planes of a result. Each plane has an offset.
func NewPicker(area Area, result *Planes, planes [][]uint8, step int, offsets ...int) *Picker {
	p := &Picker{area: area, width: result.Width, height: result.Height, planes: planes, offsets: offsets, step: step}
	// The side is even, so that a dither pattern averages out, and less than a pixel of a picture shown at 600.
	p.square = 1
	long, short := max(area.Right, area.Bottom), min(area.Right, area.Bottom)
	for p.square < maxSquare && long >= float64(1800*p.square) && short >= float64(4*p.square) {
		p.square *= 2
	}
	p.order = make([]int, 0, p.width)
	for _, x := range goldenOrder() {
		if x < p.width {
			p.order = append(p.order, x)
		}
	}
	return p
}

// Watch returns a function that reads rows as row does, and picks from them.
func (p *Picker) Watch(row func(y int) []uint8) func(y int) []uint8 {
	if p == nil {
		return row
	}
	return func(y int) []uint8 {
		samples := row(y)
		p.Take(samples, y)
		return samples
	}
}

// Take picks from a row of the source. Rows come from the top down, and may come twice.
func (p *Picker) Take(row []uint8, sourceY int) {
	if p == nil {
		return
	}
	fractions := goldenFractions()
	down := (p.area.Bottom - p.area.Top) / float64(p.height)
	lastY := int(math.Ceil(p.area.Bottom)) - p.square
	for line := range p.square {
		for p.next[line] < p.width*p.height {
			y, first := p.next[line]/p.width, p.next[line]%p.width
			due := sort.Search(p.width-first, func(i int) bool {
				return min(int(p.area.Top+(float64(y)+fractions[p.order[first+i]])*down), lastY)+line > sourceY
			})
			if due == 0 {
				break
			}
			p.pick(row, p.order[first:][:due], y, line)
			p.next[line] += due
		}
	}
}

// pick takes one line of the squares of some columns in row y of the result.
func (p *Picker) pick(row []uint8, columns []int, y, line int) {
	across := (p.area.Right - p.area.Left) / float64(p.width)
	left := p.area.Left + goldenFractions()[y]*across
	lastX := int(math.Ceil(p.area.Right)) - p.square
	step, square := p.step, p.square
	for i, offset := range p.offsets {
		picked, samples := p.planes[i][y*p.width:], row[offset:]
		if square == 1 {
			for _, x := range columns {
				picked[x] = samples[min(int(left+float64(x)*across), lastX)*step]
			}
			continue
		}
		// The line joins the mean of the square's earlier lines.
		count := (line + 1) * square
		for _, x := range columns {
			first := min(int(left+float64(x)*across), lastX)
			sum := int(picked[x]) * line * square
			for sourceX := first; sourceX < first+square; sourceX++ {
				sum += int(samples[sourceX*step])
			}
			picked[x] = uint8((sum + count/2) / count)
		}
	}
}

// Convert applies a matrix to the planes, in place.
func (p *Planes) Convert(toRGB *Matrix) {
	if *toRGB == Identity {
		return
	}
	planes := [][]uint8{p.R, p.G, p.B}
	var rows [4][]float32
	for i := range planes {
		rows[i] = make([]float32, p.Width)
	}
	for y := range p.Height {
		for i, plane := range planes {
			clear(rows[i])
			simd.AddSamples(rows[i], plane[y*p.Width:], 1)
		}
		toRGB.Store(planes, y, &rows)
	}
}

// unaveraged returns blank planes for the job to pick into, or nil unless it makes a working picture.
func (j Job) unaveraged(alpha bool) *Planes {
	width, height := Fit(j.Width, j.Height, j.Side)
	if !IsWorkingSize(width, height, j.Width, j.Height) {
		return nil
	}
	return New(width, height, alpha)
}

// RGBA averages a source whose pixels are three samples and alpha. A row may be nil after an error.
func (j Job) RGBA(rowAt func(y int) []uint8, premultiplied bool) *Planes {
	addRow := AddPremultiplied
	if premultiplied {
		addRow = simd.AddSamples
	}
	var picker *Picker
	u := j.unaveraged(true)
	if u != nil {
		picker = NewPicker(Whole(j.Width, j.Height), u, [][]uint8{u.R, u.G, u.B, u.A}, 4, 0, 1, 2, 3)
	}
	p := j.Pixels(func(sums []float32, y int, weight float32) {
		if row := rowAt(y); row != nil {
			picker.Take(row, y)
			addRow(sums, row, weight)
		}
	})
	if u != nil {
		picker.settleAlpha(premultiplied)
		u.Convert(j.ToRGB)
		p.Unaveraged = u
	}
	return p
}

// settleAlpha makes the colors of partly transparent pixels true.
func (p *Picker) settleAlpha(premultiplied bool) {
	for at, alpha := range p.planes[3] {
		switch {
		case alpha == 0 || alpha == 255:
		case premultiplied:
			for _, plane := range p.planes[:3] {
				plane[at] = uint8(min(255, (255*int(plane[at])+int(alpha)/2)/int(alpha)))
			}
		case p.square > 1:
			// The color of what is transparent has gone into the mean.
			p.planes[3][at] = 0
		}
	}
}
