package features

import (
	"math"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method/internal/matrix"
)

// scales is the number of levels that are filtered. A pixel of the last is a fine cell.
const scales = 3

// The filters. Edges and lines each have the four directions of [strip].
const (
	directions = 4

	edges      = 0
	lines      = edges + directions
	lightSpots = lines + directions // brighter, then darker than the neighbors
	colorSpots = lightSpots + 2     // unlike the neighbors in a, then in b
	filters    = colorSpots + 2
)

// labGains bring a and b to about the spread of L.
var labGains = [3]float32{1, 3, 3}

// grid is the cells of one size. Its slices run as [plane.span] does.
type grid struct {
	lab   *[3]plane
	edges [directions]plane
	// weight is the root of a cell's share in a pooled part, and 0 between the rows.
	weight []float32
	// down is a cell's height from the top, and out its distance from the vertical midline.
	down, out []float32
	// placed is the size that the three above were made for.
	placed [2]int
}

// measure builds the levels and filters them.
func (w *workspace) measure() {
	for level := 1; level < len(w.levels); level++ {
		for c := range w.levels[level] {
			w.levels[level][c].halve(&w.levels[level-1][c])
		}
	}
	w.fine.place(&w.levels[scales-1])
	w.coarse.place(&w.levels[scales])
	for scale := range scales {
		w.filter(scale)
	}
	for d := range directions {
		w.fine.edges[d] = w.responses[0][edges+d]
		w.coarse.edges[d].halve(&w.responses[1][edges+d])
	}
}

func (w *workspace) filter(scale int) {
	cells, responses := &w.fine.lab[0], &w.responses[scale]
	side := cellSide >> scale
	columns := roundUp(cells.width, matrix.FloatLanes)
	for f := range responses {
		responses[f].reset(cells.width, cells.height)
	}
	// The spots of a and b come with a sign, in two more rows.
	sums := w.channels.reset(filters+2, side*columns)
	for y := range cells.height {
		stripOf := func(c int) strip {
			p := &w.levels[scale][c]
			return strip{Pixels: p.from(-1, y*side-1), Width: sums.length, Stride: p.stride(), Rows: side}
		}
		mean := 1 / float32(side)
		stripOf(0).Edges(sums.part(edges, lines).values, 3.3*mean)
		stripOf(0).Lines(sums.part(lines, lightSpots).values, 0.5*mean)
		stripOf(0).Spots(sums.part(lightSpots, colorSpots).values, mean/9)
		for c := 1; c < len(labGains); c++ {
			signed := sums.part(filters, filters+2)
			stripOf(c).Spots(signed.values, labGains[c]*mean/9)
			matrix.Mix(sums.row(colorSpots+c-1), signed.row(0), signed.row(1), 1, 1)
		}
		pooled := sums.part(0, filters).values
		for len(pooled) > filters*columns {
			halveRows(pooled[:len(pooled)/2], pooled, pooled)
			pooled = pooled[:len(pooled)/2]
		}
		for f := range responses {
			copy(responses[f].from(0, y), pooled[f*columns:][:cells.width])
		}
	}
	for f := range responses {
		responses[f].finish()
	}
}

// place weights the cells by a Gaussian around the picture's center.
func (g *grid) place(lab *[3]plane) {
	const sigma = 0.28
	cells := &lab[0]
	g.lab = lab
	if g.placed == [2]int{cells.width, cells.height} {
		return
	}
	g.placed = [2]int{cells.width, cells.height}
	for _, values := range []*[]float32{&g.weight, &g.down, &g.out} {
		*values = lists.Resized(*values, cells.span())
		clear(*values)
	}
	bell := func(n int) []float32 {
		weights := make([]float32, n)
		for i := range weights {
			weights[i] = float32(math.Exp(-math.Pow(float64(center(i, n)-0.5)/(2*sigma), 2)))
		}
		normalize(weights)
		return weights
	}
	across := bell(cells.width)
	for y, rowWeight := range bell(cells.height) {
		for x, columnWeight := range across {
			i, offset := y*cells.stride()+x, center(x, cells.width)-0.5
			g.weight[i], g.down[i], g.out[i] = rowWeight*columnWeight, center(y, cells.height), max(offset, -offset)
		}
	}
}

// basicChannels is the number of rows that [grid.fillBasics] fills.
const basicChannels = 6

// fillBasics fills a table's first rows with a constant, each cell's color and its
// place. The constant puts each channel's mean among the second moments.
func (g *grid) fillBasics(t table) {
	copy(t.row(0), g.weight)
	for c, gain := range labGains {
		g.fillMix(t.row(1+c), g.lab[c].from(0, 0), g.weight, 1.5*gain, 0)
	}
	g.fillMix(t.row(4), g.down, g.weight, 0.4, 0)
	g.fillMix(t.row(5), g.out, g.weight, 0.6, 0)
}

// fillSlopes fills three rows with how L, a and b change from top to bottom.
func (g *grid) fillSlopes(t table) {
	for c, gain := range labGains {
		g.fillMix(t.row(c), g.lab[c].from(0, 1), g.lab[c].from(0, -1), gain/2, -gain/2)
	}
}

// fillMix sets a row to the weighted values of p×a + q×b.
func (g *grid) fillMix(row, a, b []float32, p, q float32) {
	matrix.Mix(row, a, b, p, q)
	matrix.Multiply(row, row, g.weight)
}
