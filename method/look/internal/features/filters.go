package features

import (
	"math"

	"github.com/huedex/huedex/method/internal/matrix"
)

// strip is a few rows of a plane, over which the texture filters sum their
// responses, column by column. A filter writes one run of Width sums for each
// of its outputs, end to end. Directions are in the order (1,0), (0,1), (1,1), (1,−1).
type strip struct {
	// Pixels starts one above and one left of the first pixel.
	Pixels []float32
	// Width is a multiple of matrix.FloatLanes.
	Width, Stride, Rows int
}

func (s strip) checked() []float32 {
	if s.Rows < 1 || s.Stride < 1 || s.Width%matrix.FloatLanes != 0 {
		panic("features: the strip is not a whole number of vectors")
	}
	return s.Pixels[:(s.Rows+1)*s.Stride+s.Width+2]
}

// Edges measures the gradient in four directions, times scale. A direction's
// response falls to zero where the gradient is 45° away from it.
func (s strip) Edges(dst []float32, scale float32) {
	sumEdges(dst[:4*s.Width], s.checked(), s.Width, s.Stride, s.Rows, scale)
}

// Lines measures the magnitude of the second difference in four directions, times scale.
func (s strip) Lines(dst []float32, scale float32) {
	sumLines(dst[:4*s.Width], s.checked(), s.Width, s.Stride, s.Rows, scale)
}

// Spots sums a pixel's differences from its eight neighbors, times scale. The
// first output has the positive sums, and the second the magnitude of the negative.
func (s strip) Spots(dst []float32, scale float32) {
	sumSpots(dst[:2*s.Width], s.checked(), s.Width, s.Stride, s.Rows, scale)
}

func magnitude32(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// ramp is max(x, 0), without a branch.
func ramp(x float32) float32 { return (x + magnitude32(x)) / 2 }

func sumEdgesPlain(dst, src []float32, width, stride, rows int, scale float32) {
	const diagonal = math.Sqrt2 / 2
	for x := range width {
		var across, down, falling, rising float32
		for y := range rows {
			i := (y+1)*stride + x + 1
			gx, gy := src[i+1]-src[i-1], src[i+stride]-src[i-stride]
			threshold := diagonal * float32(math.Sqrt(float64(gx*gx+gy*gy)))
			across += ramp(magnitude32(gx) - threshold)
			down += ramp(magnitude32(gy) - threshold)
			falling += ramp(diagonal*magnitude32(gx+gy) - threshold)
			rising += ramp(diagonal*magnitude32(gx-gy) - threshold)
		}
		dst[x], dst[width+x] = scale*across, scale*down
		dst[2*width+x], dst[3*width+x] = scale*falling, scale*rising
	}
}

// bend is the negated second difference at i, along a step.
func bend(src []float32, i, step int) float32 { return 2*src[i] - (src[i+step] + src[i-step]) }

func sumLinesPlain(dst, src []float32, width, stride, rows int, scale float32) {
	for direction, step := range [4]int{1, stride, stride + 1, stride - 1} {
		for x := range width {
			var sum float32
			for y := range rows {
				sum += magnitude32(bend(src, (y+1)*stride+x+1, step))
			}
			dst[direction*width+x] = scale * sum
		}
	}
}

func sumSpotsPlain(dst, src []float32, width, stride, rows int, scale float32) {
	for x := range width {
		var above, below float32
		for y := range rows {
			i := (y+1)*stride + x + 1
			sum := bend(src, i, 1) + bend(src, i, stride) + bend(src, i, stride+1) + bend(src, i, stride-1)
			above += ramp(sum)
			below += ramp(-sum)
		}
		dst[x], dst[width+x] = scale*above, scale*below
	}
}
