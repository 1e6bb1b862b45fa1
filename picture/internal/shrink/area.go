package shrink

import (
	"github.com/huedex/huedex/internal/lists"
	"github.com/huedex/huedex/internal/simd"
)

// The kernels of area averaging. Products are converted to float32 so that no
// compiler fuses them with a sum: every processor gives the same pixels.

// AddPremultiplied is [simd.AddSamples] for pixels of four samples, of which the
// first three are multiplied by the fourth's share of 255.
func AddPremultiplied(sums []float32, row []uint8, weight float32) {
	addPremultiplied(sums, row, weight/255)
}

func addPremultipliedPlain(sums []float32, row []uint8, weight float32) {
	for i := 0; i+4 <= len(sums); i += 4 {
		sum, pixel := sums[i:i+4], row[i:i+4]
		share := weight * float32(pixel[3])
		sum[0] += float32(share * float32(pixel[0]))
		sum[1] += float32(share * float32(pixel[1]))
		sum[2] += float32(share * float32(pixel[2]))
		sum[3] += float32(share * 255)
	}
}

// RowFilter makes each output a weighted sum of a run of inputs.
type RowFilter struct {
	starts []int32
	// weights has, for each 8 outputs and each 4 taps, the taps of outputs 0, 4, 1, 5, 2, 6, 3 and 7.
	weights []float32
	quads   int
	reach   int
}

// Reset makes room for outputs of at most taps inputs each, with all weights zero.
func (f *RowFilter) Reset(outputs, taps int) {
	outputs = (outputs + 7) &^ 7
	f.quads = max(1, (taps+3)/4)
	f.reach = 4 * f.quads
	f.starts = lists.Resized(f.starts, outputs)
	f.weights = lists.Resized(f.weights, outputs*f.reach)
	clear(f.starts)
	clear(f.weights)
}

// Set gives an output its first input, and the weights from there on.
func (f *RowFilter) Set(output int, start uint32, weights []float32) {
	f.starts[output] = int32(start)
	f.reach = max(f.reach, int(start)+4*f.quads)
	own := f.weights[firstWeight(output, f.quads):]
	for tap, weight := range weights {
		own[tap/4*32+tap%4] = weight
	}
}

func firstWeight(output, quads int) int { return output/8*quads*32 + output%4*8 + output&4 }

// Inputs is the length of the source that Apply needs. It includes padding, which must be finite.
func (f *RowFilter) Inputs() int { return f.reach }

// Outputs is the length of the destination that Apply needs. It includes padding.
func (f *RowFilter) Outputs() int { return len(f.starts) }

// Apply filters one row.
func (f *RowFilter) Apply(dst, src []float32) {
	filterRow(dst[:len(f.starts)], src[:f.reach], f.starts, f.weights, f.quads)
}

func filterRowPlain(dst, src []float32, starts []int32, weights []float32, quads int) {
	for i, start := range starts {
		var a, b, c, d float32
		own, inputs := weights[firstWeight(i, quads):], src[start:]
		for quad := range quads {
			w, x := (*[4]float32)(own[32*quad:]), (*[4]float32)(inputs[4*quad:])
			a, b = a+float32(w[0]*x[0]), b+float32(w[1]*x[1])
			c, d = c+float32(w[2]*x[2]), d+float32(w[3]*x[3])
		}
		dst[i] = (a + b) + (c + d)
	}
}

// mixSamplesPlain sets dst[i] to the byte nearest to mix[0]×a[i] + mix[1]×b[i] + mix[2]×c[i] + mix[3].
func mixSamplesPlain(dst []uint8, a, b, c []float32, mix *[4]float32) {
	for i := range dst {
		dst[i] = simd.RoundToByte(float32(mix[0]*a[i]) + float32(mix[1]*b[i]) + float32(mix[2]*c[i]) + mix[3])
	}
}
