// Package features measures a picture's colors and textures, as the long vector
// that look projects to its descriptor.
//
// The picture is cut into cells of 4×4 pixels. Each cell gets its color and the
// responses of small filters at three scales, and the parts pool the cells.
package features

import (
	"math"
	"sync"

	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/picture"
)

// Part is a run of features that share a scale.
type Part struct {
	Name string
	Len  int
}

// Parts lists the runs that make up the vector, in order.
func Parts() []Part {
	return []Part{
		{"color by contrast", colorBins * toneBins},
		{"color by height", colorBins * toneBins},
		{"texture", len(textureEntries())},
		{"fine shape", len(shapeEntries())},
		{"coarse shape", len(shapeEntries())},
		{"layout", layoutLen},
	}
}

// Len is the length of the vector.
func Len() (n int) {
	for _, part := range Parts() {
		n += part.Len
	}
	return n
}

// Append appends a picture's features to dst.
func Append(dst []float32, p *picture.Picture) []float32 {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	return w.append(dst, p)
}

func (w *workspace) append(dst []float32, p *picture.Picture) []float32 {
	w.load(p)
	w.measure()
	dst = w.appendColors(dst)
	dst = w.appendTexture(dst)
	dst = w.appendShape(dst, &w.fine)
	dst = w.appendShape(dst, &w.coarse)
	return w.appendLayout(dst)
}

// workspace is the memory of one extraction.
type workspace struct {
	// These come first, where they are aligned for the kernels.
	moments square
	swept   [len(shifts)]square
	// levels hold L, a and b at the working size, then at a half, a quarter and an eighth of it.
	levels [scales + 1][3]plane
	// responses are the filters' mean outputs in each of the fine cells, at each scale.
	responses    [scales][filters]plane
	fine, coarse grid
	// channels are the rows that a part multiplies, with a value for each cell.
	channels, scratch table
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// table is rows of equal length, for a product.
type table struct {
	values []float32
	length int
}

func (t table) row(i int) []float32 { return t.values[i*t.length:][:t.length] }

func (t table) part(from, to int) table {
	return table{t.values[from*t.length : to*t.length], t.length}
}

// reset gives the table another size, in the same memory if that is enough.
func (t *table) reset(rows, length int) table {
	*t = table{lists.Resized(t.values, rows*length), length}
	return *t
}

func normalize(values []float32) {
	var squares float32
	for _, value := range values {
		squares += value * value
	}
	if squares > 0 {
		scale := 1 / root(squares)
		for i := range values {
			values[i] *= scale
		}
	}
}

func root(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }
