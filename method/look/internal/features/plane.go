package features

import (
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/method/internal/matrix"
)

// plane is a rectangle of values inside a border of one value, which repeats the
// edge. Kernels work in whole vectors, so they read and write past the end of a
// row: fill the rows from the top down, then call finish.
type plane struct {
	width, height int
	values        []float32
}

// slack is room for the farthest that a kernel goes past the last row.
const slack = 8 * matrix.FloatLanes

func (p *plane) reset(width, height int) {
	p.width, p.height, p.values = width, height, lists.Resized(p.values, (width+2)*(height+2)+slack)
}

func (p *plane) stride() int { return p.width + 2 }

// from returns the values from a position on. The border is at -1.
func (p *plane) from(x, y int) []float32 { return p.values[(y+1)*p.stride()+x+1:] }

// span is the length, in whole vectors, of a run from (0, 0) that covers the rectangle.
func (p *plane) span() int { return roundUp(p.height*p.stride()-2, matrix.FloatLanes) }

func (p *plane) finish() {
	stride, values := p.stride(), p.values
	end := (p.height + 1) * stride
	for start := stride; start < end; start += stride {
		values[start], values[start+stride-1] = values[start+1], values[start+stride-2]
	}
	copy(values[:stride], values[stride:])
	copy(values[end:], values[end-stride:end])
	clear(values[end+stride:])
}

// halve fills the plane with the means of another's 2×2 blocks.
func (p *plane) halve(src *plane) {
	p.reset(src.width/2, src.height/2)
	for y := range p.height {
		halveRows(p.from(0, y)[:roundUp(p.width, matrix.FloatLanes)], src.from(0, 2*y), src.from(0, 2*y+1))
	}
	p.finish()
}

// halveRows sets dst, whose length is a whole number of vectors, to the means of
// the 2×2 blocks in two rows. It may start where they do.
func halveRows(dst, top, bottom []float32) { blockMeans(dst, top[:2*len(dst)], bottom[:2*len(dst)]) }

func blockMeansPlain(dst, top, bottom []float32) {
	for i := range dst {
		dst[i] = ((top[2*i] + bottom[2*i]) + (top[2*i+1] + bottom[2*i+1])) / 4
	}
}
