// Package projection is the fitted linear map from look's features to its axes,
// in the form that the fitting program writes and the method embeds.
//
// The layout, with n features, is:
//
//	2 × n × 64 int8    the matrix: each feature's first 64 axes, then each one's last 64
//	n float32          each feature's step, which its int8 values multiply
//	128 float32        what is added to each axis, which centers it
//
// The numbers are little-endian.
package projection

import (
	"encoding/binary"
	"math"
)

// Axes is the length of a projected vector.
const Axes = 2 * rowWidth

// rowWidth is as many sums as fit the vector registers.
const rowWidth = 64

// Projection is the map in the layout above.
type Projection []byte

// New rounds the map that takes x to (x − mean)·matrix. The matrix has a row for each feature.
func New(matrix [][Axes]float64, mean []float64) Projection {
	p := make(Projection, len(matrix)*Axes)
	var offsets [Axes]float64
	for feature, row := range matrix {
		var step float64
		for _, value := range row {
			step = max(step, math.Abs(value)/math.MaxInt8)
		}
		p = binary.LittleEndian.AppendUint32(p, math.Float32bits(float32(step)))
		for axis, value := range row {
			if value != 0 {
				steps := math.Round(value / step)
				p[(axis/rowWidth*len(matrix)+feature)*rowWidth+axis%rowWidth] = byte(int8(steps))
				offsets[axis] -= mean[feature] * steps * step
			}
		}
	}
	for _, offset := range offsets {
		p = binary.LittleEndian.AppendUint32(p, math.Float32bits(float32(offset)))
	}
	return p
}

// Features is the length of the vectors that the projection takes.
func (p Projection) Features() int { return (len(p) - 4*Axes) / (Axes + 4) }

// Apply projects features, which it overwrites.
func (p Projection) Apply(features []float32) (axes [Axes]float32) {
	n := p.Features()
	steps, offsets := p[n*Axes:], p[n*(Axes+4):]
	for i := range features {
		features[i] *= float32At(steps, i)
	}
	for i := range axes {
		axes[i] = float32At(offsets, i)
	}
	for first := 0; first < Axes; first += rowWidth {
		addRows((*[rowWidth]float32)(axes[first:]), p[first*n:][:n*rowWidth], features[:n])
	}
	return axes
}

// addRowsPlain adds to sums each row of signed bytes, times its weight.
func addRowsPlain(sums *[rowWidth]float32, rows []byte, weights []float32) {
	for i, weight := range weights {
		for j, value := range rows[i*rowWidth:][:rowWidth] {
			sums[j] += weight * float32(int8(value))
		}
	}
}

func float32At(data []byte, i int) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(data[4*i : 4*i+4]))
}
