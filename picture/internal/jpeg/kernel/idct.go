package kernel

import (
	"math"

	"github.com/huedex/huedex/internal/simd"
)

// The inverse DCT of Arai, Agui and Nakajima, for 1, 2, 4 or 8 points. Taking
// fewer points than a block has gives the block at a reduced size.

// DCTScales returns the factors for [BlockLayout.InverseDCT], from a quantization table in zigzag order.
func (l *BlockLayout) DCTScales(quantizer *[64]uint16) (scales [64]float32) {
	factors := [8]float64{1}
	for u := 1; u < l.size; u++ {
		factors[u] = math.Sqrt2 * math.Cos(float64(u)*math.Pi/float64(2*l.size))
	}
	for k, at := range zigzag {
		if row, column := int(at/8), int(at%8); row < l.size && column < l.size {
			scales[row*l.size+column] = float32(float64(quantizer[k]) * factors[row] * factors[column] / 8)
		}
	}
	return scales
}

// InverseDCT turns a row of blocks into rows of samples, which divide Len evenly.
func (l *BlockLayout) InverseDCT(samples []uint8, coefficients []int16, scales *[64]float32) {
	inverseDCT(samples[:l.Len()], coefficients[:l.Len()], scales, l.size, l.stride)
}

func inverseDCTPlain(samples []uint8, coefficients []int16, scales *[64]float32, size, stride int) {
	if size == 1 {
		for block, term := range coefficients {
			samples[block] = simd.RoundToByte(float32(float32(term)*scales[0]) + 128)
		}
		return
	}
	var rows [8][8]float32
	var column [8]float32
	for block := range stride {
		for u := range size {
			// Most columns have nothing below their first term, and are then the same all the way down.
			var below int16
			for i, down := (size+u)*stride+block, size*stride; i < len(coefficients); i += down {
				below |= coefficients[i]
			}
			column[0] = float32(float32(coefficients[u*stride+block]) * scales[u&7])
			if below == 0 {
				for y := range size {
					rows[y&7][u&7] = column[0]
				}
				continue
			}
			for v := 1; v < size; v++ {
				column[v&7] = float32(float32(coefficients[(v*size+u)*stride+block]) * scales[(v*size+u)&63])
			}
			inverseDCT1D(&column, size)
			for y := range size {
				rows[y&7][u&7] = column[y&7]
			}
		}
		for y := range size {
			row, out := &rows[y&7], samples[(y*stride+block)*size:][:size]
			row[0] += 128
			inverseDCT1D(row, size)
			for x := range out {
				out[x] = simd.RoundToByte(row[x&7])
			}
		}
	}
}

func inverseDCT1D(c *[8]float32, size int) {
	switch size {
	case 2:
		c[0], c[1] = c[0]+c[1], c[0]-c[1]
	case 4:
		c[0], c[1], c[2], c[3] = inverseDCT4(c[0], c[1], c[2], c[3])
	case 8:
		e0, e1, e2, e3 := inverseDCT4(c[0], c[2], c[4], c[6])
		sum17, diff17, sum53, diff53 := c[1]+c[7], c[1]-c[7], c[5]+c[3], c[5]-c[3]
		rotated := float32((diff53 + diff17) * 1.847759065)
		o0 := sum17 + sum53
		o1 := rotated - float32(diff53*2.613125930) - o0
		o2 := float32((sum17-sum53)*math.Sqrt2) - o1
		o3 := rotated - float32(diff17*1.082392200) - o2
		c[0], c[1], c[2], c[3] = e0+o0, e1+o1, e2+o2, e3+o3
		c[7], c[6], c[5], c[4] = e0-o0, e1-o1, e2-o2, e3-o3
	}
}

func inverseDCT4(c0, c1, c2, c3 float32) (_, _, _, _ float32) {
	e0, e1, o0 := c0+c2, c0-c2, c1+c3
	o1 := float32((c1-c3)*math.Sqrt2) - o0
	return e0 + o0, e1 + o1, e1 - o1, e0 - o0
}
